"""Walking back from the output that differs, through unmatched values, to the first wrong one.

An event is one value that the port computed, and its sources are the events that it read. It is
matched if the original computed it too, and confirmed if that could not be by chance. A proof is an
event at which the original's value, put in its place, cures the port.
"""

import collections
import itertools
import math
import re
from collections.abc import Callable, Iterable
from functools import cached_property

from pyml.parity.compare.values import is_of_fields
from pyml.parity.core import budget
from pyml.parity.explain.locate.matching import (
    Grade,
    Likeness,
    TracedTrial,
    name_of,
    reads_alike,
    similarity,
)
from pyml.parity.explain.locate.probes import RESULT
from pyml.parity.explain.locate.swaps import Proof, first_proven
from pyml.parity.explain.locate.trace import Event, SiteKind, SourceStatement, TracedFrame, plain
from pyml.parity.explain.locate.tracing import Tracing

_LATEST = 4  # weak matches, and unmatched conditions, that are tried in each step back
_DEEPER = 2  # times that the search steps back past a value that seemed to match


class BackwardSlice:
    """The events that fed the wrong output of one case, and the statements to suspect
    among them.
    """

    def __init__(self, tracing: Tracing, case: TracedTrial) -> None:
        self.case, self.matching = case, tracing.matching
        self._study, self._passing = tracing.study, tracing.passing
        self._tracer = tracing.tracer
        self.roots = self._roots()
        self.lacks_fields = is_of_fields(self._study.difference)  # for which no value is to blame
        feeding = [] if self.lacks_fields else _ancestors(self.roots, self.is_unmatched)
        differs = self._first_differing(feeding)
        proof = self._first_proof(feeding, differs) if feeding else None
        self.is_proven = proof is not None
        # The port has gone wrong by `first_wrong`. `original` is the value that it should have had.
        self.first_wrong = proof.port if proof else differs or self.roots[0]
        beside = self.matching.counterpart(case, self.first_wrong) if proof or differs else None
        if proof and not (beside and reads_alike(self.first_wrong.site, beside.site)):
            beside = proof.original
        is_fault = self.first_wrong.site.kind is SiteKind.FAULT
        self.original = beside or (None if is_fault else self._original_output())

    def _first_differing(self, feeding: list[Event]) -> Event | None:
        """Returns the earliest of these events that differs from its counterpart.

        One of another size may only be stored otherwise, so it counts only if it feeds one that
        differs at the same size, or if there is none such.
        """
        differing = [event for event in feeding if self._differs(event)]
        sized = [*filter(self._has_its_size, differing)][:1]
        counted = set(_ancestors(sized, self._is_worth_following)) if sized else set(differing)
        return next((event for event in differing if event in counted), None)

    def _first_proof(self, feeding: list[Event], differs: Event | None) -> Proof | None:
        """Returns the earliest event at which the original's value cures the port, if any does."""

        def proven(events: list[Event]) -> Proof | None:
            return first_proven(self._study, self._tracer, self.matching, self.case, events)

        # Between two statements that read alike, a difference needs no later proof.
        partner = differs and self.matching.partner(differs.site)
        if differs and partner and similarity(differs.site, partner) >= Likeness.FAIR:
            feeding = _ancestors([differs], self.is_unmatched)
        proof = proven(feeding)
        if proof and differs and differs.site is proof.port.site:
            proof = proof._replace(port=differs)
        # A value may match by chance, only when laid out otherwise, or for a branch not taken.
        for _ in range(_DEEPER):
            last = proof.port if proof else differs or self.roots[0]
            sources = {s for e in _ancestors([last], self.is_unmatched) for s in e.sources}
            tests = {s for e in sources for s in e.sources if s.site.kind is SiteKind.TEST}
            doubted = _latest(filter(self._is_weak_match, sources)) + _latest(
                filter(self.is_unmatched, tests)
            )
            earlier = proven(doubted)
            if not earlier or earlier.port.time >= last.time:
                break
            proof = earlier
        return proof

    @property
    def is_evident(self) -> bool:
        """Whether the first wrong value differs at a statement of the original's that reads like
        its own.
        """
        is_alike = (
            self.original
            and similarity(self.first_wrong.site, self.original.site) >= Likeness.ALIKE
        )
        return bool(is_alike) and self._grade(self.first_wrong) is Grade.DIFFERS

    @cached_property
    def suspects(self) -> list[Event]:
        """One event of each statement that may hold the fault, the likeliest first."""
        tops = self.roots if self.first_wrong is self.roots[0] else [self.first_wrong]
        if self.lacks_fields:
            return tops[:1]
        feeding = _ancestors(tops, self._is_worth_following)
        kept = [e for e in feeding if self._may_be_wrong(e, e in tops)] or tops[:1]
        kept.sort(
            key=lambda e: (
                self._grade(e) is Grade.UNKNOWN,
                self._runs_in_a_passing_case(e),
                -e.time,
            )
        )
        first: dict[SourceStatement, Event] = {}
        for event in kept + self._stale_inputs():
            first.setdefault(event.statement, event)
        return [*first.values()]

    def _stale_inputs(self) -> list[Event]:
        """Returns the inputs of the first wrong value that are unlike the original's of the same
        name.

        They count as matched because the original had such a value too, but at another time: the
        old `x` where it reads the new one, say. The conditions that chose them are returned with
        them.
        """
        given = {name_of(s.site): s for s in self.original.sources} if self.original else {}
        sources = self.first_wrong.sources
        stale = [
            source
            for source in sources
            if source.site.kind is SiteKind.STORE and source.value and name_of(source.site)
            if (other := given.get(name_of(source.site))) and other.value
            if not self.case.alike(other, source) and not self._is_confirmed(source)
        ]
        choices = [
            s
            for s in sources
            if s.site.kind in (SiteKind.TEST, SiteKind.LOOP) and self.is_unmatched(s)
        ]
        is_unfed = any(
            s.value and s.site.writes and not self.case.is_ported(s) for s in given.values()
        )
        return stale + (choices if stale or is_unfed else [])

    @cached_property
    def statements(self) -> list[SourceStatement]:
        """All that the port ran: the suspects, what feeds them from near to far, then the rest."""
        queue, seen = collections.deque([*self.suspects, self.first_wrong]), set()
        feeding = []
        while queue:
            if (event := queue.popleft()) not in seen:
                seen.add(event)
                feeding.append(event)
                queue += sorted(event.sources, key=self._is_confirmed)
        rest = _ancestors(self.roots, self.is_unmatched) + self.case.port.events
        return [*dict.fromkeys(event.statement for event in feeding + rest)]

    def lacking(self) -> list[Event]:
        """Returns the original's steps that the port lacks, back from its first wrong value.

        Where the port raised, or no value is known to be wrong, they are the first that it lacks.
        """
        kinds = (SiteKind.STORE, SiteKind.TEST)

        def is_lacking(event: Event) -> bool:
            return event.site.kind in kinds and self.matching.lacks(self.case, event)

        def is_followed(event: Event) -> bool:
            return is_lacking(event) or event.site.kind is SiteKind.EXIT

        events = self.case.original.events
        if self.case.trial.original.error:
            return [event for event in events if event.site.kind is SiteKind.TEST][-1:]
        behind = _ancestors([self.original], is_followed)[::-1] if self.original else []
        if self.lacks_fields:  # the port may have their values all the same
            behind = self._stores_to_the_output()[::-1] + behind
        firsts = (own[0] for own in self.case.original.of.values())
        rest = itertools.islice(filter(is_lacking, firsts), _LATEST)
        return [event for event in (*behind, *rest) if event.site.kind in kinds]

    def is_right(self, statement: SourceStatement) -> bool:
        """Whether it did not run, or gave just what its counterpart did."""
        for event in self.case.port.events:
            if event.statement is statement and event.site.kind is not SiteKind.PART:
                other = self.matching.counterpart(self.case, event)
                is_same = (
                    other
                    and other.value
                    and event.value
                    and math.isclose(other.value.sums[0], event.value.sums[0])
                )
                if self.is_unmatched(event) or not (is_same or self._is_confirmed(event)):
                    return False
        return True

    def _is_worth_following(self, event: Event) -> bool:
        """Whether the walk back goes on through this event.

        It stops at a match, and at a condition that the original does not have. Such a condition is
        mostly the port's own handling of options, as `if weights is None` is.
        """
        is_choice = event.site.kind in (SiteKind.TEST, SiteKind.LOOP) and bool(
            self.case.original.events
        )
        return self.is_unmatched(event) and not (is_choice and self._grade(event) is Grade.UNKNOWN)

    def _is_weak_match(self, event: Event) -> bool:
        """Whether a stored value counts as matched only by chance, or only in another layout."""
        if self.is_unmatched(event) or event.site.kind is not SiteKind.STORE or event.value is None:
            return False
        other = self.matching.counterpart(self.case, event)
        if other and reads_alike(event.site, other.site) and self.case.alike(other, event):
            return False
        equals = self.case.in_original.find(event.value)
        shapes = {each.value.array.shape for each in equals if each.value}
        is_laid_out_otherwise = bool(shapes) and event.value.array.shape not in shapes
        return is_laid_out_otherwise or not event.value.is_distinctive

    def _is_confirmed(self, event: Event) -> bool:
        return bool(event.value and event.value.is_distinctive and not self.is_unmatched(event))

    def _grade(self, event: Event) -> Grade:
        return self.matching.grade(self.case, event)

    def is_unmatched(self, event: Event) -> bool:
        return self._grade(event) is not Grade.MATCHED

    def _runs_in_a_passing_case(self, event: Event) -> bool:
        return any(event.site in case.port.of for case in self._passing)

    def _differs(self, event: Event) -> bool:
        """Whether it differs from its counterpart, and is no mere step toward a value
        that matches.
        """
        return self._grade(event) is Grade.DIFFERS and not self._feeds_a_match(event)

    def _may_be_wrong(self, event: Event, is_top: bool) -> bool:
        """Whether this event's statement is to be a suspect. `is_top` marks where the walk began.

        A copy, a preallocation such as `np.zeros(n)` and a step toward a matching value are not.
        """
        site, value = event.site, event.value
        if event.statement.place.file.startswith("<") or self._is_copy(event):
            return False
        if site.kind is SiteKind.FAULT or (is_top and value):
            return True
        if self._grade(event) is not Grade.UNKNOWN:
            return self.is_unmatched(event)
        if site.kind in (SiteKind.TEST, SiteKind.LOOP, SiteKind.EXIT) or site.starts_pass:
            return not self.case.original.events and site.kind is not SiteKind.EXIT
        if value is None:
            return any(part.value and self.is_unmatched(part) for part in event.parts)
        is_filled = any(
            e.site.is_partial and e.site.writes == site.writes for e in self._readers[event]
        )
        is_blank = (
            value.is_constant and not event.parts[1:] and (is_filled or not value.array.any())
        )
        return not is_blank and not self._feeds_a_match(event)

    def _is_copy(self, event: Event) -> bool:
        """Whether it only passes on, or stores, a value that was already unmatched."""
        own = (event.parts[-1] if event.site.is_partial and event.parts else event).value
        returned = (
            s
            for source in event.sources
            if source.site.kind is SiteKind.EXIT
            for s in source.sources
        )
        return own is not None and any(
            source.value
            and source.site is not event.site
            and source.site.writes
            and self.is_unmatched(source)
            and source.value.key == own.key
            and (own.is_distinctive or not event.parts)
            for source in (*event.sources, *returned)
        )

    def _feeds_a_match(self, event: Event) -> bool:
        """Whether it is only the port's own intermediate step toward a value that is confirmed."""
        readers = (e for e in self._readers[event] if e.site.writes != event.site.writes)
        return any(map(self._is_confirmed, readers)) and not self._has_its_size(event)

    def _has_its_size(self, event: Event) -> bool:
        """Whether it has a counterpart with as many elements."""
        other = self.matching.counterpart(self.case, event)
        if not (other and other.value and event.value) or self._grade(event) is Grade.UNKNOWN:
            return False
        return other.value.array.size == event.value.array.size

    @cached_property
    def _readers(self) -> dict[Event, list[Event]]:
        """For each event, those that read it."""
        readers = collections.defaultdict(list)
        for event in self.case.port.events:
            for source in event.sources:
                readers[source].append(event)
        return readers

    def _roots(self) -> list[Event]:
        """Returns the events from which the walk starts: the crash, or those that gave the wrong
        output.
        """
        events = self.case.port.events
        if faults := [event for event in events if event.site.kind is SiteKind.FAULT]:
            return faults[:1]
        (output, *_), roots = self._study.outputs, self._study.bench.request.roots
        frame = events[-1].frame
        is_returned = not (output.channel or self._study.bench.port.loaded.classdef)
        if not is_returned or self._study.difference.kind not in ("value", "shape", "type"):
            return [event for event in reversed(events) if event.site.kind is not SiteKind.PART]
        is_named = self._study.bench.request.by_name
        slot = [output.root] if is_named else [str(output.slot)] * (len(roots) > 1)
        results = self._writers(frame, (RESULT, *slot)) or [*frame.sources([(RESULT,)])]
        return [self._behind_a_return(event) for event in results] or events[-1:]

    def _behind_a_return(self, result: Event) -> Event:
        """Returns the store of a variable that is returned as it is, unless another was meant."""
        field = result.site.reads[0] + self._fields() if result.site.reads else ()
        stores = [
            s for s in result.sources if (path := s.site.writes) and path == field[: len(path)]
        ]
        latest = max(stores, key=lambda store: store.time, default=result)
        wanted = self._original_output()
        is_meant = name_of(result.site) == plain(self._study.outputs[0].root)
        is_meant |= bool(wanted and wanted.value and not self.case.is_ported(wanted))
        is_variable = [(result.site.name,)] == [*result.site.reads] and not result.parts
        is_variable &= not (self._fields() and latest.site.writes != field)
        return latest if is_variable and is_meant and latest.site.kind is SiteKind.STORE else result

    def _original_output(self) -> Event | None:
        """Returns the original's last store to the output that differs."""
        return next(reversed(self._stores_to_the_output()), None)

    def _stores_to_the_output(self) -> list[Event]:
        """Returns the original's stores that the output which differs holds, oldest first."""
        events, output = self.case.original.events, self._study.outputs[0]
        if not events or output.channel:
            return []
        results = self._writers(events[-1].frame, (output.root,))
        return sorted((e for e in results if e.site.writes), key=lambda e: e.time)

    def _writers(self, frame: TracedFrame, path: tuple[str, ...]) -> list[Event]:
        """Returns the events that set this variable, or only its field that differs if one is
        named.
        """
        return [*frame.sources([(*path, *self._fields())])]

    def _fields(self) -> tuple[str, ...]:
        """Returns the fields of the output that lead to the difference."""
        fields = re.match(r"\w*((?:\.\w+)*)", self._study.difference.where)
        return tuple((fields[1] if fields else "").split(".")[1:])


def _latest(events: Iterable[Event]) -> list[Event]:
    return sorted(events, key=lambda event: -event.time)[:_LATEST]


def _ancestors(events: Iterable[Event], is_unmatched: Callable[[Event], bool]) -> list[Event]:
    """Returns these events and all that feed them through events that pass the test,
    oldest first.
    """
    found = set(waiting := list(events))
    while waiting:
        budget.check()
        fresh = [s for s in waiting.pop().sources if s not in found and is_unmatched(s)]
        found.update(fresh)
        waiting += fresh
    return sorted(found, key=lambda event: event.time)
