"""The location of a difference: what the traces show, settled by an edit where one cures it.

Two cases are studied. The witness is the small one that the report shows. The ordinary case is a
failing one with many distinct numbers, which match by chance less often. An event is one value that
a side computed, and a slice holds the events that fed the wrong output of one case.
"""

import dataclasses
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from pyml.parity.core.location import Basis, Location, Place
from pyml.parity.core.model import Trial
from pyml.parity.explain.locate import calls, offsets
from pyml.parity.explain.locate.matching import Grade, Likeness, name_of, reads_alike, similarity
from pyml.parity.explain.locate.numbers import Numbers, same
from pyml.parity.explain.locate.places import place_of, place_of_line, shown_value
from pyml.parity.explain.locate.slicing import BackwardSlice
from pyml.parity.explain.locate.trace import Event, SiteKind, SourceStatement, plain
from pyml.parity.explain.locate.tracing import Tracing
from pyml.parity.explain.patch import Patch
from pyml.parity.explain.study import Study
from pyml.parity.idioms.rows import Row

_MOST_CANDIDATES = 5
_NEAR = 6  # statements at which every kind of edit is tried
_MOST_LACKING = 6


class Aim(NamedTuple):
    """A statement of the port at which edits are tried."""

    statement: SourceStatement
    is_near: bool  # the traces point at it
    counterpart: SourceStatement | None


class Locator:
    def __init__(self, study: Study) -> None:
        self._study = study
        self.tracing = tracing = Tracing(study)
        self.has_original = any(case.original.events for case in tracing.matching.failing)
        failing = tracing.matching.failing
        witness = next(case for case in failing if case.trial is study.witness)
        self._witness = BackwardSlice(tracing, witness)
        self._ordinary = (
            self._witness if failing[0] is witness else BackwardSlice(tracing, failing[0])
        )
        ordinary, plain = (
            {event.statement for event in sliced.suspects}
            for sliced in (self._ordinary, self._witness)
        )
        # The witness has the values that are shown, but small numbers match by chance.
        is_enough = plain <= ordinary and (self._witness.is_proven or plain == ordinary)
        is_apart = self._are_apart(self._ordinary)
        self._chosen = self._witness if is_enough or is_apart else self._ordinary
        self._agree = is_apart or bool(plain & ordinary)

    def elsewhere(self) -> list[Trial]:
        """Returns the traced cases that fail at a statement which is right for the witness.

        They show a second fault.
        """
        cases = self.tracing.matching.failing[1:-1]
        slices = (self._ordinary, *(BackwardSlice(self.tracing, case) for case in cases))
        return [sliced.case.trial for sliced in slices if self._are_apart(sliced)]

    def _are_apart(self, other: BackwardSlice) -> bool:
        """Whether this slice and the witness's each prove a fault, at different statements."""
        witness = self._witness
        if not all(len(each.suspects) == 1 and each.is_proven for each in (witness, other)):
            return False
        return witness.is_right(other.suspects[0].statement)

    @cached_property
    def aims(self) -> list[Aim]:
        """The statements at which the repair search is to try edits, the likeliest first."""
        sliced = self._chosen
        near = [e.statement for e in (*sliced.suspects[:_NEAR], *self._witness.suspects[:2])]
        statements = dict.fromkeys([*near, *sliced.statements, *self._witness.statements])
        near += [*statements][len(near) : _NEAR // 2]
        pairs = ((s, self._pair(sliced, s)[1] if s in near else None) for s in statements)
        return [Aim(s, s in near, other.statement if other else None) for s, other in pairs]

    @cached_property
    def lacking(self) -> list[SourceStatement]:
        """The original's statements that lead to the wrong value, and that the port has not."""
        found = [e for sliced in (self._chosen, self._witness) for e in sliced.lacking()]
        return [*dict.fromkeys(event.site.statement for event in found)][:_MOST_LACKING]

    @cached_property
    def unported(self) -> list[SourceStatement]:
        """Those of `lacking` for which the port has no statement at all, not even a wrong one."""
        matching, case = self.tracing.matching, self._chosen.case
        stores = (e for e in case.port.events if e.site.kind is SiteKind.STORE and e.value)
        wrong = {e.site for e in stores if matching.grade(case, e) is Grade.DIFFERS}
        attempted = {partner.statement for site in wrong if (partner := matching.partner(site))}
        return [statement for statement in self.lacking if statement not in attempted]

    def calling(self, function: str) -> SourceStatement | None:
        """Returns the original's statement that calls this function, a lacking one if there is."""
        ran = (site.statement for site in self._chosen.case.original.of)
        return next((s for s in (*self.lacking, *ran) if plain(function) in s.words), None)

    def is_offset_by(self, patch: Patch) -> bool:
        """Whether a patch that cures the output only makes up for a fault that it leaves."""
        if not self.has_original or self._study.difference.kind == "unraised":
            return False
        return offsets.is_offset(self._chosen, self.tracing.with_patch(patch))

    def mended_at(self, patch: Patch, follows: SourceStatement | None) -> Location:
        """Returns the location of a mend, which may have been read off the original's `follows`."""
        if self._study.difference.kind in ("mutated", "unraised"):
            traced = self.location()
            if traced.port:
                return traced
        if statement := next(self._edited_by(patch), None):
            located = self._at(statement, follows)
            if patch.only_inserts and follows and located.port:
                port = dataclasses.replace(located.port, value="")
                located = dataclasses.replace(located, port=port, library=None, unported=True)
        else:  # it is a constant of the module, or a statement that did not run
            original = self.location().original
            located = Location(
                follows.place if follows else original,
                place_of_line(patch.routine.file, patch.lines[0]),
            )
        return dataclasses.replace(located, basis="edit", raised=self._raised())

    def _edited_by(self, patch: Patch) -> Iterator[SourceStatement]:
        """Yields the statements that ran and that a patch changes, the most suspected first."""
        for statement, *_ in self.aims:
            place = statement.place
            is_edited = any(place.line <= line <= place.last_line for line in patch.lines)
            if is_edited and place.file == patch.routine.file:
                yield statement

    def _raised(self) -> Place | None:
        """Returns where the port raised, if that is the difference."""
        root = self._chosen.roots[0]
        has_raised = root.site.kind is SiteKind.FAULT and self._study.difference.kind == "raised"
        return place_of(root, None, True) if has_raised else None

    def location(self, helped: Sequence[Patch] = ()) -> Location:
        """Returns the wrong statement by the traces, or else a few candidates.

        `helped` are edits that cure nearly all cases and yet are no mend. They choose a suspect.
        """
        sliced, suspects = self._chosen, self._chosen.suspects
        if self._study.difference.kind == "unraised":
            return self._missing_check()
        fault = sliced.roots[0] if sliced.roots[0].site.kind is SiteKind.FAULT else None
        is_shown = sliced.is_proven or sliced.is_evident
        is_sure = len(suspects) == 1 and (self._agree or is_shown)
        statement = suspects[0].statement if is_sure else None
        basis: Basis = "substitution" if sliced.is_proven else "trace"
        # A port that stops short leaves values unfinished, which then only seem to differ.
        if fault and (sliced.first_wrong is fault or (is_sure and not is_shown)):
            statement, basis = fault.statement, "conduct"
        edited = (s for patch in helped for s in self._edited_by(patch))
        if not statement and (
            chosen := next((s for s in edited if s in {e.statement for e in suspects}), None)
        ):
            statement, basis = chosen, "trace"
        if statement and (basis != "trace" or self._parts_at(statement)):
            return dataclasses.replace(self._at(statement), basis=basis, raised=self._raised())
        places = [place_of(event, None, True) for event in suspects[:_MOST_CANDIDATES]]
        return Location(
            place_of(sliced.original, sliced.first_wrong) if sliced.original else None,
            candidates=tuple(filter(None, places)),
            matched=self._matched(sliced, sliced.first_wrong),
            raised=self._raised(),
            on_witness=sliced is self._witness,
        )

    def _parts_at(self, statement: SourceStatement) -> bool:
        """Whether the statement is seen to give another value than the original's."""
        pairs = ((each, *self._pair(each, statement)) for each in (self._witness, self._ordinary))
        return any(event and not _are_equal(each, event, other) for each, event, other in pairs)

    def _at(self, statement: SourceStatement, follows: SourceStatement | None = None) -> Location:
        """Returns the location of this statement, with the values that each side had there.

        They are the witness's, unless the ordinary case shows the statement going wrong and it does
        not. Values that are equal are left out, since they would show no parting.
        """
        slices = (self._witness, self._ordinary)
        pairs = [(each, *self._pair(each, statement, follows)) for each in slices]
        sliced, event, other = max(
            ((each, event, other) for each, event, other in pairs if event),
            key=lambda pair: (not _are_equal(*pair), pair[0].is_unmatched(pair[1]), bool(pair[2])),
        )
        if not follows and (other is None or _are_equal(sliced, event, other)):
            other = self._instead_of(sliced, event, other)
        unported = self._unported(sliced, event, other) if other and not follows else None
        shown = unported or other
        if shown and shown.site.statement.is_function and event.site.kind is not SiteKind.PARAMETER:
            shown = None  # the original leaves its argument as it is, and so has no line to show
        original = place_of(shown, None if unported else event) if shown else None
        port = place_of(event, other, python=True)
        is_apart = not _are_equal(sliced, event, shown)
        if original and port and (not is_apart or _read_alike(original.value, port.value)):
            original, port = (dataclasses.replace(place, value="") for place in (original, port))
        call = (
            calls.lacking_call(sliced.matching, sliced.case, shown) if shown and is_apart else None
        )
        library = (
            calls.parting_calls(sliced.matching, sliced.case, shown, event)
            if shown and call
            else None
        )
        rows = calls.rows_for(call) if call else []
        return Location(
            original,
            port,
            matched=self._matched(sliced, event),
            library=library,
            guide=tuple(row.name for row in rows if library or not _has_form_of(row, statement)),
            unported=bool(unported),
            on_witness=sliced is self._witness,
        )

    @staticmethod
    def _instead_of(sliced: BackwardSlice, event: Event, other: Event | None) -> Event | None:
        """Returns a value that the port lacks, for an event with an equal counterpart, or none."""
        lacking = sliced.lacking()
        alike = (each for each in lacking if reads_alike(event.site, each.site))
        is_suspect = event.statement in {each.statement for each in sliced.suspects}
        return next(alike, None) or other or (sliced.original if is_suspect else None)

    def _missing_check(self) -> Location:
        """Returns the location for a port that did not raise where the original did.

        That is the original's `error`, and the port's condition that reads like the one guarding
        it.
        """
        matching, case = self._witness.matching, self._witness.case
        events = case.original.events
        guard = next((e for e in reversed(events) if e.site.kind is SiteKind.TEST), None)
        tests = (e for e in case.port.events if e.site.kind is SiteKind.TEST)
        own = next((e for e in tests if guard and matching.counterpart(case, e) is guard), None)
        is_like = own and guard and similarity(own.site, guard.site) >= Likeness.ALIKE
        file, function, line, _ = case.trial.original.stack[0]
        original = place_of_line(file, line, function, "it raises an error")
        port = place_of(own, None, True) if own and is_like else None
        return Location(original, port, "trace" if port else "")

    @staticmethod
    def _pair(
        sliced: BackwardSlice, statement: SourceStatement, follows: SourceStatement | None = None
    ) -> tuple[Event | None, Event | None]:
        """Returns the statement's first unmatched event, and the original's event that it should
        equal.
        """
        matching, case = sliced.matching, sliced.case
        own = [
            e
            for e in case.port.events
            if e.statement is statement and e.site.kind is not SiteKind.PART
        ]
        original = sliced.original
        if sliced.first_wrong in own and original and follows in (None, original.site.statement):
            return sliced.first_wrong, original
        unmatched = (e for e in own if e.value and matching.grade(case, e) is not Grade.MATCHED)
        event = next(unmatched, own[0] if own else None)
        if event is None:
            return None, None
        other = matching.counterpart(case, event)
        if follows and not (other and other.site.statement is follows):
            passes = [e for e in case.original.events if e.site.statement is follows]
            passes = [e for e in passes if e.site.kind is not SiteKind.PART]
            lacking = next((e for e in passes if matching.lacks(case, e)), [None, *passes][-1])
            named = (e for e in own if lacking and name_of(e.site) == name_of(lacking.site))
            return next(named, event), lacking
        if other is None and event.site.kind is SiteKind.FAULT:
            stores = (e for e in case.original.events if e.site.kind is not SiteKind.PART)
            other = max(stores, key=lambda e: similarity(event.site, e.site), default=None)
            return event, other if other and similarity(
                event.site, other.site
            ) >= Likeness.FAINT else None
        partner = matching.partner(event.site)
        others = case.original.of.get(partner, []) if partner else []
        return event, other or (others[-1] if others else None)

    @staticmethod
    def _unported(sliced: BackwardSlice, event: Event, other: Event) -> Event | None:
        """Returns a step of the original that the port left out, if that explains the difference.

        For example, the original has `x = abs(x)` before `y = sqrt(x)`, and the port only the
        latter.
        """
        if (
            similarity(event.site, other.site) < Likeness.CLOSE
            and event.site.kind is not SiteKind.RESULT
        ):
            return None
        case = sliced.case
        if any(
            sliced.matching.grade(case, s) is not Grade.MATCHED for s in event.sources if s.value
        ):
            return None
        ported = {sliced.matching.partner(source.site) for source in event.sources}
        steps = [s for s in other.sources if s.site.kind is SiteKind.STORE and s.site not in ported]
        missed = (s for s in steps if s.value and not case.is_ported(s))
        for step in missed:
            # Only one that changes a variable which the port reads too.
            earlier = (s for s in step.sources if s.site.writes == step.site.writes)
            if any(source.site in ported for source in earlier):
                return step
        return None

    @staticmethod
    def _matched(sliced: BackwardSlice, event: Event) -> str:
        """Returns the last variable before this event that still matched, as text for
        the report.
        """
        case, grade = sliced.case, sliced.matching.grade
        earlier = case.port.events[: event.time][::-1][:200]
        for source in (*sorted(event.sources, key=lambda e: -e.time), *earlier):
            is_named = source.site.kind is SiteKind.STORE and source.site.name and source.value
            if is_named and case.original.events and grade(case, source) is Grade.MATCHED:
                place = source.statement.place
                return f"{shown_value(source, None, True)} (line {place.line} of {place.function})"
        return ""


def _are_equal(sliced: BackwardSlice, event: Event, other: Event | None) -> bool:
    """Whether two events hold the same value, perhaps counted from 0 on the port's side."""
    if not (other and other.value and event.value):
        return False
    from_one = Numbers(event.value.array + 1)
    is_position = event is not sliced.first_wrong and same(other.value, from_one, 0)
    return is_position or same(other.value, event.value, sliced.case.ulps)


def _read_alike(original: str, port: str) -> bool:
    """Whether two values would be printed as the same, although they differ further down."""
    return original.partition(" = ")[2] == port.partition(" = ")[2] != ""


def _has_form_of(row: Row, statement: SourceStatement) -> bool:
    """Whether the port already calls every function that a row's Python does."""
    called = re.findall(r"(\w+)\(", row.python)
    return all(re.search(rf"\b{name}\(", statement.place.text) for name in called)
