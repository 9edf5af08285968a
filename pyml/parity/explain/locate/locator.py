"""The location of a difference: what the traces show, settled by an edit where one cures it.

Two cases are studied. The witness is the small one that the report shows. The ordinary case is a
failing one with many distinct numbers, which match by chance less often. An event is one value that
a side computed, and a slice holds the events that fed the wrong output of one case.
"""

import dataclasses

from pyml.parity.core.location import Basis, Location
from pyml.parity.core.model import Trial
from pyml.parity.explain.locate.matching import Grade, Likeness, similarity
from pyml.parity.explain.locate.places import place_of, place_of_line, shown_value
from pyml.parity.explain.locate.slicing import BackwardSlice
from pyml.parity.explain.locate.trace import Event, SiteKind, SourceStatement
from pyml.parity.explain.locate.tracing import Tracing
from pyml.parity.explain.study import Aim, Study

_MOST_CANDIDATES = 5
_NEAR = 6  # statements at which every kind of edit is tried


class Locator:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._tracing = tracing = Tracing(study)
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
        cases = [] if self._study.cure else self._tracing.matching.failing[1:-1]
        slices = (self._ordinary, *(BackwardSlice(self._tracing, case) for case in cases))
        return [sliced.case.trial for sliced in slices if self._are_apart(sliced)]

    def _are_apart(self, other: BackwardSlice) -> bool:
        """Whether this slice and the witness's each prove a fault, at different statements."""
        witness = self._witness
        if not all(len(each.suspects) == 1 and each.is_proven for each in (witness, other)):
            return False
        return witness.is_right(other.suspects[0].statement)

    @property
    def aims(self) -> list[Aim]:
        """The statements at which the repair search is to try edits, the likeliest first."""
        sliced = self._chosen
        near = [e.statement for e in (*sliced.suspects[:_NEAR], *self._witness.suspects[:2])]
        statements = dict.fromkeys([*near, *sliced.statements, *self._witness.statements])
        near += [*statements][len(near) : _NEAR // 2]
        aims = []
        # A condition that is right is not edited: that could only skip the fault, not mend it.
        for statement in (s for s in statements if not self._is_right(s, SiteKind.TEST)):
            other = self._pair(sliced, statement)[1] if statement in near else None
            aims.append(
                Aim(statement.place, statement in near, other.statement.place.text if other else "")
            )
        return aims

    def _is_right(self, statement: SourceStatement, kind: SiteKind) -> bool:
        """Whether it is of this kind, reads like one of the original's, and gives the same."""
        slices, matching = {self._witness, self._ordinary}, self._tracing.matching
        sites = {site for p in slices for site in p.case.port.of if site.statement is statement}
        own = next((site for site in sites if site.kind is kind), None)
        partner = own and matching.partner(own)
        is_like = own and partner and similarity(own, partner) >= Likeness.ALIKE
        return bool(is_like) and all(sliced.is_right(statement) for sliced in slices)

    def location(self) -> Location:
        """Returns the wrong statement with its counterpart, or else a few candidates.

        Call this after the repair search, whose edits are evidence.
        """
        sliced, suspects = self._chosen, self._chosen.suspects
        if self._study.difference.kind == "unraised":
            return self._missing_check()
        fault = sliced.roots[0] if sliced.roots[0].site.kind is SiteKind.FAULT else None
        raised = (
            place_of(fault, None, True)
            if fault and self._study.difference.kind == "raised"
            else None
        )
        is_shown = sliced.is_proven or sliced.is_evident
        is_sure = len(suspects) == 1 and (self._agree or is_shown)
        statement = suspects[0].statement if is_sure else None
        basis: Basis = "substitution" if sliced.is_proven else "trace"
        if edited := self._edited(statement):
            statement, basis = edited, "edit"
        # A port that stops short leaves values unfinished, which then only seem to differ.
        elif fault and (sliced.first_wrong is fault or (is_sure and not is_shown)):
            statement, basis = fault.statement, "conduct"
        if statement is None:
            places = [place_of(event, None, True) for event in suspects[:_MOST_CANDIDATES]]
            original = place_of(sliced.original, sliced.first_wrong) if sliced.original else None
            candidates = tuple(filter(None, places))
            matched = self._matched(sliced, sliced.first_wrong)
            on_witness = sliced is self._witness
            return Location(
                original,
                candidates=candidates,
                matched=matched,
                raised=raised,
                on_witness=on_witness,
            )
        return dataclasses.replace(self._at(statement), basis=basis, raised=raised)

    def _at(self, statement: SourceStatement) -> Location:
        """Returns the location of this statement, with the values that each side had there.

        They are the witness's, unless the ordinary case shows the statement going wrong and it does
        not.
        """
        pairs = [(each, *self._pair(each, statement)) for each in (self._witness, self._ordinary)]
        sliced, event, other = max(
            ((each, event, other) for each, event, other in pairs if event),
            key=lambda pair: (pair[0].is_unmatched(pair[1]), pair[2] is not None),
        )
        other = other or sliced.original
        unported = self._unported(sliced, event, other) if other else None
        shown = unported or other
        return Location(
            original=place_of(shown, None if unported else event) if shown else None,
            port=place_of(event, other, python=True),
            matched=self._matched(sliced, event),
            library=self._library(sliced, event, other) if other else None,
            unported=bool(unported),
            on_witness=sliced is self._witness,
        )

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

    def _edited(self, traced: SourceStatement | None) -> SourceStatement | None:
        """Returns the statement whose edit cures the port; None if that only offsets an earlier
        fault.

        `traced` is the statement that the traces alone point to, if any.
        """
        ranked = [*dict.fromkeys([*self._chosen.statements, *self._witness.statements])]
        hit = [
            statement
            for statement in ranked
            if any(
                file == statement.place.file
                and statement.place.line <= line <= statement.place.last_line
                for file, line in self._study.edited
            )
        ]
        if traced in hit or not hit:
            return traced if hit else None
        sliced = self._chosen
        first = next((e for e in sliced.case.port.events if e.statement is hit[0]), None)
        is_after = first is not None and first.time > sliced.first_wrong.time
        # A value that the original holds too, if elsewhere, is no proof of an earlier fault.
        value = sliced.first_wrong.value
        is_after &= sliced.is_evident and not (value and any(sliced.case.in_original.find(value)))
        has_original = bool(sliced.case.original.events)
        only_returns = (
            sliced.first_wrong.site.kind is SiteKind.RESULT and not sliced.first_wrong.parts
        )
        is_confirmed = sliced.is_confirmed(hit[0]) and not only_returns
        if traced and sliced.is_proven and (is_after or is_confirmed):
            return None
        if has_original and not only_returns and self._is_right(hit[0], SiteKind.STORE):
            return None
        is_ambiguous = len({s.place.line for s in hit}) > 1 and not has_original
        return None if is_ambiguous else hit[0]

    @staticmethod
    def _pair(
        sliced: BackwardSlice, statement: SourceStatement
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
        if sliced.first_wrong in own and sliced.original:
            return sliced.first_wrong, sliced.original
        unmatched = (e for e in own if e.value and matching.grade(case, e) is not Grade.MATCHED)
        event = next(unmatched, own[0] if own else None)
        if event is None:
            return None, None
        other = matching.counterpart(case, event)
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

    def _library(self, sliced: BackwardSlice, event: Event, other: Event) -> tuple[str, str] | None:
        """Returns the names of two library functions that gave other answers for the same inputs.

        They are each side's first unmatched call in these statements, as `std` and `np.std`.
        """
        case, grade = sliced.case, sliced.matching.grade
        if any(s.value and grade(case, s) is not Grade.MATCHED for s in event.sources):
            return None
        own = (e for e in (*event.parts, event) if grade(case, e) is not Grade.MATCHED)
        others = (e for e in (*other.parts, other) if e.value and not case.is_ported(e))
        calls = [next(others, None), next(own, None)]
        for call in calls:
            if not (call and call.site.call and call.value):
                return None
            is_variable = call.site.call in call.frame.writers
            if is_variable or any(s.site.kind is SiteKind.EXIT for s in call.sources):
                return None
        original, port = (call.site.call for call in calls if call)
        return original, port
