"""From the output that differs, back through the values that the original lacks, to the first."""

import collections
import math
import re
from collections.abc import Callable, Iterable
from functools import cached_property

from pyml.parity.core import budget
from pyml.parity.explain.locate.matching import (
    Grade,
    Traced,
    name_of,
    reads_alike,
    similarity,
)
from pyml.parity.explain.locate.probes import RESULT
from pyml.parity.explain.locate.swaps import Proof, first_proven
from pyml.parity.explain.locate.trace import Event, Frame, Kind, Statement
from pyml.parity.explain.locate.tracing import Tracing

_DEEPER = 2  # times that the search steps back past a value that seemed to match


class Parting:
    """Where the sides part in one case."""

    def __init__(self, tracing: Tracing, case: Traced) -> None:
        self.case, self.matching = case, tracing.matching
        self._study, self._passing = tracing.study, tracing.passing
        self._tracer = tracing.tracer
        self.roots = self._roots()
        cone = _ancestors(self.roots, self.is_open)
        differs = self._first_differing(cone)
        proof = self._first_proof(cone, differs)
        self.is_proven = proof is not None
        # By this event the port has gone wrong, and the original has the value that it lacks.
        self.bound = proof.port if proof else differs or self.roots[0]
        beside = self.matching.counterpart(case, self.bound) if proof or differs else None
        if proof and not (beside and reads_alike(self.bound.site, beside.site)):
            beside = proof.original
        self.original = beside or self._original_result()

    def _first_differing(self, cone: list[Event]) -> Event | None:
        """One of another size may only be held otherwise, unless it feeds one of the same size."""
        differing = [event for event in cone if self._differs(event)]
        sized = [*filter(self._has_its_size, differing)][:1]
        feeding = set(_ancestors(sized, self._may_lead_astray)) if sized else set(differing)
        return next((event for event in differing if event in feeding), None)

    def _first_proof(self, cone: list[Event], differs: Event | None) -> Proof | None:
        def proven(events: list[Event]) -> Proof | None:
            return first_proven(self._study, self._tracer, self.matching, self.case, events)

        # Between two statements that read alike, a difference needs no later proof.
        partner = differs and self.matching.partner(differs.site)
        if differs and partner and similarity(differs.site, partner) >= 0.4:
            cone = _ancestors([differs], self.is_open)
        proof = proven(cone)
        if proof and differs and differs.site is proof.port.site:
            proof = proof._replace(port=differs)
        # A value may match by chance, only when laid out otherwise, or for a branch not taken.
        for _ in range(_DEEPER):
            last = proof.port if proof else differs or self.roots[0]
            sources = {s for e in _ancestors([last], self.is_open) for s in e.sources}
            tests = {s for e in sources for s in e.sources if s.site.kind is Kind.TEST}
            doubted = _latest(filter(self._is_loose, sources)) + _latest(
                filter(self.is_open, tests)
            )
            earlier = proven(doubted)
            if not earlier or earlier.port.time >= last.time:
                break
            proof = earlier
        return proof

    @property
    def is_plain(self) -> bool:
        """Whether the bound differs from a statement of the original's that reads like it."""
        is_alike = self.original and similarity(self.bound.site, self.original.site) >= 0.5
        return bool(is_alike) and self._grade(self.bound) is Grade.DIFFERS

    @cached_property
    def suspects(self) -> list[Event]:
        """One event of each statement that may hold the fault, the likeliest first."""
        tops = self.roots if self.bound is self.roots[0] else [self.bound]
        cone = _ancestors(tops, self._may_lead_astray)
        kept = [e for e in cone if self._may_be_wrong(e, e in tops)] or tops[:1]
        kept.sort(key=lambda e: (self._grade(e) is Grade.UNKNOWN, self._passes(e), -e.time))
        first: dict[Statement, Event] = {}
        for event in kept + self._misread():
            first.setdefault(event.statement, event)
        return [*first.values()]

    def _misread(self) -> list[Event]:
        """What gave the bound an input unlike the one of that name which the original reads.

        Such a value may be one that the original had too, at another time or in a branch not taken.
        """
        given = {name_of(s.site): s for s in self.original.sources} if self.original else {}
        sources = self.bound.sources
        stale = [
            source
            for source in sources
            if source.site.kind is Kind.STORE and source.value and name_of(source.site)
            if (other := given.get(name_of(source.site))) and other.value
            if not self.case.alike(other, source) and not self._is_cleared(source)
        ]
        choices = [s for s in sources if s.site.kind in (Kind.TEST, Kind.LOOP) and self.is_open(s)]
        is_unfed = any(
            s.value and s.site.writes and not self.case.is_ported(s) for s in given.values()
        )
        return stale + (choices if stale or is_unfed else [])

    @cached_property
    def statements(self) -> list[Statement]:
        """All that the port ran: the suspects, what feeds them from near to far, then the rest."""
        queue, seen = collections.deque([*self.suspects, self.bound]), set()
        feeding = []
        while queue:
            if (event := queue.popleft()) not in seen:
                seen.add(event)
                feeding.append(event)
                queue += sorted(event.sources, key=self._is_cleared)
        rest = _ancestors(self.roots, self.is_open) + self.case.port.events
        return [*dict.fromkeys(event.statement for event in feeding + rest)]

    def is_cleared(self, statement: Statement) -> bool:
        """Whether all that it gave is the original's, in numbers that would not match by chance."""
        own = [e for e in self.case.port.events if e.statement is statement and e.site.writes]
        return bool(own) and all(map(self._is_cleared, own))

    def is_right(self, statement: Statement) -> bool:
        """Whether it did not run, or gave just what its counterpart did."""
        for event in self.case.port.events:
            if event.statement is statement and event.site.kind is not Kind.PART:
                other = self.matching.counterpart(self.case, event)
                is_same = (
                    other
                    and other.value
                    and event.value
                    and math.isclose(other.value.sums[0], event.value.sums[0])
                )
                if self.is_open(event) or not (is_same or self._is_cleared(event)):
                    return False
        return True

    def _may_lead_astray(self, event: Event) -> bool:
        """A condition that the original lacks is mostly about options, and so is what feeds it."""
        is_choice = event.site.kind in (Kind.TEST, Kind.LOOP) and bool(self.case.original.events)
        return self.is_open(event) and not (is_choice and self._grade(event) is Grade.UNKNOWN)

    def _is_loose(self, event: Event) -> bool:
        if self.is_open(event) or event.site.kind is not Kind.STORE or event.value is None:
            return False
        other = self.matching.counterpart(self.case, event)
        if other and reads_alike(event.site, other.site) and self.case.alike(other, event):
            return False
        equals = self.case.in_original.find(event.value)
        shapes = {each.value.array.shape for each in equals if each.value}
        is_laid_out_otherwise = bool(shapes) and event.value.array.shape not in shapes
        return is_laid_out_otherwise or not event.value.is_telling

    def _is_cleared(self, event: Event) -> bool:
        return bool(event.value and event.value.is_telling and not self.is_open(event))

    def _grade(self, event: Event) -> Grade:
        return self.matching.grade(self.case, event)

    def is_open(self, event: Event) -> bool:
        return self._grade(event) is not Grade.MATCHED

    def _passes(self, event: Event) -> bool:
        return any(event.site in case.port.of for case in self._passing)

    def _differs(self, event: Event) -> bool:
        return self._grade(event) is Grade.DIFFERS and not self._feeds_a_match(event)

    def _may_be_wrong(self, event: Event, is_top: bool) -> bool:
        site, value = event.site, event.value
        if event.statement.place.file.startswith("<") or self._is_copy(event):
            return False
        if site.kind is Kind.FAULT or (is_top and value):
            return True
        if self._grade(event) is not Grade.UNKNOWN:
            return self.is_open(event)
        if site.kind in (Kind.TEST, Kind.LOOP, Kind.EXIT) or site.starts_pass:
            return not self.case.original.events and site.kind is not Kind.EXIT
        if value is None:
            return any(part.value and self.is_open(part) for part in event.parts)
        is_filled = any(
            e.site.is_partial and e.site.writes == site.writes for e in self._readers[event]
        )
        is_blank = (
            value.is_constant and not event.parts[1:] and (is_filled or not value.array.any())
        )
        return not is_blank and not self._feeds_a_match(event)

    def _is_copy(self, event: Event) -> bool:
        """Whether it only passes on, or stores, a value that was already astray."""
        own = (event.parts[-1] if event.site.is_partial and event.parts else event).value
        returned = (
            s for source in event.sources if source.site.kind is Kind.EXIT for s in source.sources
        )
        return own is not None and any(
            source.value
            and source.site is not event.site
            and source.site.writes
            and self.is_open(source)
            and source.value.key == own.key
            and (own.is_telling or not event.parts)
            for source in (*event.sources, *returned)
        )

    def _feeds_a_match(self, event: Event) -> bool:
        """Then it is only the port's own way to a value of the original's."""
        readers = (e for e in self._readers[event] if e.site.writes != event.site.writes)
        return any(map(self._is_cleared, readers)) and not self._has_its_size(event)

    def _has_its_size(self, event: Event) -> bool:
        other = self.matching.counterpart(self.case, event)
        if not (other and other.value and event.value) or self._grade(event) is Grade.UNKNOWN:
            return False
        return other.value.array.size == event.value.array.size

    @cached_property
    def _readers(self) -> dict[Event, list[Event]]:
        readers = collections.defaultdict(list)
        for event in self.case.port.events:
            for source in event.sources:
                readers[source].append(event)
        return readers

    def _roots(self) -> list[Event]:
        events = self.case.port.events
        if faults := [event for event in events if event.site.kind is Kind.FAULT]:
            return faults[:1]
        (output, *_), roots = self._study.outputs, self._study.bench.request.roots
        frame = events[-1].frame
        is_returned = not (output.channel or self._study.bench.port.loaded.classdef)
        if not is_returned or self._study.difference.kind not in ("value", "shape", "type"):
            return [event for event in reversed(events) if event.site.kind is not Kind.PART]
        is_named = self._study.bench.request.by_name
        slot = [output.root] if is_named else [str(output.slot)] * (len(roots) > 1)
        results = self._writers(frame, (RESULT, *slot)) or [*frame.sources([(RESULT,)])]
        return results or events[-1:]

    def _original_result(self) -> Event | None:
        events, output = self.case.original.events, self._study.outputs[0]
        if not events or self.bound.site.kind is Kind.FAULT or output.channel:
            return None
        results = self._writers(events[-1].frame, (output.root,))
        return max((e for e in results if e.site.writes), key=lambda e: e.time, default=None)

    def _writers(self, frame: Frame, path: tuple[str, ...]) -> list[Event]:
        """Of the field that differs, if the difference names one."""
        fields = re.match(r"\w*((?:\.\w+)*)", self._study.difference.where)
        return [*frame.sources([(*path, *(fields[1] if fields else "").split(".")[1:])])]


def _latest(events: Iterable[Event]) -> list[Event]:
    return sorted(events, key=lambda event: -event.time)[:4]


def _ancestors(events: Iterable[Event], is_open: Callable[[Event], bool]) -> list[Event]:
    """These events and what feeds them, as far back as it is open, in the order of time."""
    found = set(waiting := list(events))
    while waiting:
        budget.check()
        fresh = [s for s in waiting.pop().sources if s not in found and is_open(s)]
        found.update(fresh)
        waiting += fresh
    return sorted(found, key=lambda event: event.time)
