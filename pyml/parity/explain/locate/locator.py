"""The location of a difference: what the traces show, settled by an edit where one cures it.

Two cases are studied. The witness is the small one that the report shows. The ordinary case is a
failing one with many distinct numbers, which match by chance less often. An event is one value that
a side computed, and a slice holds the events that fed the wrong output of one case.
"""

import dataclasses
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from pyml.parity.core.location import Basis, Location, Place
from pyml.parity.core.model import Trial
from pyml.parity.explain.locate import parting, vouching
from pyml.parity.explain.locate.matching import (
    Grade,
    Likeness,
    likeness,
    similarity,
)
from pyml.parity.explain.locate.places import place_of, place_of_line
from pyml.parity.explain.locate.slicing import BackwardSlice
from pyml.parity.explain.locate.trace import SiteKind, SourceStatement, plain
from pyml.parity.explain.locate.tracing import Tracing
from pyml.parity.explain.patch import Patch
from pyml.parity.explain.study import Study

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
        roots = {sliced.roots[0].statement for sliced in (self._ordinary, self._witness)}
        is_apart |= study.difference.kind == "raised" and len(roots) > 1  # two `raise`s, say
        self._chosen = self._witness if is_enough or is_apart else self._ordinary
        self._slices = self._witness, self._ordinary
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
        pairs = ((s, parting.pair_at(sliced, s)[1] if s in near else None) for s in statements)
        return [Aim(s, s in near, other.statement if other else None) for s, other in pairs]

    @cached_property
    def lacking(self) -> list[SourceStatement]:
        """The original's statements that lead to the wrong value, and that the port has not."""
        found = [e for sliced in (self._chosen, self._witness) for e in sliced.lacking()]
        return [*dict.fromkeys(event.site.statement for event in found)][:_MOST_LACKING]

    @cached_property
    def unported(self) -> list[SourceStatement]:
        """Those of `lacking` for which the port has no statement: no wrong one, and none unrun."""
        matching, case = self.tracing.matching, self._chosen.case
        stores = (e for e in case.port.events if e.site.kind is SiteKind.STORE and e.value)
        wrong = {e.site for e in stores if matching.grade(case, e) is Grade.DIFFERS}
        attempted = {partner.statement for site in wrong if (partner := matching.partner(site))}
        unrun = {*self.tracing.tracer.statements} - {site.statement for site in case.port.of}
        return [
            statement
            for statement in self.lacking
            if statement not in attempted
            if all(likeness(statement, own) < Likeness.ALIKE for own in unrun)
        ]

    def calling(self, function: str) -> SourceStatement | None:
        """Returns the original's statement that calls this function, a lacking one if there is."""
        ran = (site.statement for site in self._chosen.case.original.of)
        return next((s for s in (*self.lacking, *ran) if plain(function) in s.words), None)

    def vouches_for(self, patch: Patch, is_guess: bool) -> bool:
        """Whether the traces show a patch, which cures the output, to mend the fault itself."""
        if not self.has_original or self._study.difference.kind == "unraised":
            return True
        after = self.tracing.with_patch(patch)
        if vouching.is_offset(self._chosen, after):
            return False
        if vouching.bypasses_a_value(self.tracing.matching, after):
            return False
        return not is_guess or vouching.is_tested(self.tracing, after, patch)

    def mended_at(self, patch: Patch, follows: SourceStatement | None) -> Location:
        """Returns the location of a mend, which may have been read off the original's `follows`."""
        # An added line has no place of its own: the traces know for want of what it was added.
        traced = self.location() if patch.only_inserts else None
        if traced and traced.port and not self._chosen.lacks_fields:
            return traced
        if statement := next(self._edited_by(patch), None):
            located = parting.location_of(self._slices, statement, follows)
        else:  # it is a constant of the module, or a statement that did not run
            original = follows.place if follows else self.location().original
            located = Location(original, place_of_line(patch.routine.file, patch.lines[0]))
        if patch.only_inserts and follows and located.port:
            port = dataclasses.replace(located.port, value="")
            located = dataclasses.replace(located, port=port, library=None, unported=True)
        return dataclasses.replace(located, basis="edit", raised=self._raised())

    def _edited_by(self, patch: Patch) -> Iterator[SourceStatement]:
        """Returns the statements that ran and that a patch changes, the most suspected first."""
        return (aim.statement for aim in self.aims if vouching.is_edited(aim.statement, patch))

    def _raised(self) -> Place | None:
        """Returns where the port raised, if that is the difference."""
        root = self._chosen.roots[0]
        has_raised = root.site.kind is SiteKind.FAULT and self._study.difference.kind == "raised"
        return place_of(root, None, True) if has_raised else None

    def location(self, helped: Sequence[Patch] = ()) -> Location:
        """Returns the wrong statement by the traces, or else a few candidates.

        `helped` are edits that cure nearly all cases and yet are no mend. They choose a suspect.
        """
        if self._study.difference.kind == "unraised":
            return self._missing_check()
        sliced, suspects = self._chosen, self._chosen.suspects
        statement, basis = self._wrong_statement()
        if statement is None:
            edited = (each for patch in helped for each in self._edited_by(patch))
            suspected = {event.statement for event in suspects}
            statement, basis = next((s for s in edited if s in suspected), None), "trace"
        if statement:
            located = parting.location_of(self._slices, statement, None)
            return dataclasses.replace(located, basis=basis, raised=self._raised())
        feeding = parting.strange_inputs(sliced, suspects[0])
        candidates = {event.statement: event for event in (*suspects, *feeding)}.values()
        places = [place_of(event, None, True) for event in candidates][:_MOST_CANDIDATES]
        return Location(
            place_of(sliced.original, sliced.first_wrong) if sliced.original else None,
            candidates=tuple(filter(None, places)),
            matched=parting.last_match(sliced, sliced.first_wrong),
            raised=self._raised(),
            on_witness=sliced is self._witness,
        )

    def _wrong_statement(self) -> tuple[SourceStatement | None, Basis]:
        """Returns the one statement that the traces blame, if there is one, and on what basis."""
        sliced, root = self._chosen, self._chosen.roots[0]
        is_shown = sliced.is_proven or sliced.is_evident
        is_sure = len(sliced.suspects) == 1 and (self._agree or is_shown)
        statement = sliced.suspects[0].statement
        parts_there = is_sure and parting.parts_at(self._slices, statement)
        # A port that stops short leaves values unfinished, which then only seem to differ.
        if root.site.kind is SiteKind.FAULT and (
            sliced.first_wrong is root or (is_sure and not (is_shown and parts_there))
        ):
            return self._refused_call() or root.statement, "conduct"
        if parts_there:
            return statement, "substitution" if sliced.is_proven else "trace"
        return None, ""

    def _refused_call(self) -> SourceStatement | None:
        """Returns the call that a helper of the port's own refused, as a check of sizes does.

        The helper only does its job. The statement that asks for it is what the original lacks.
        """
        case = self._chosen.case
        functions = {plain(site.statement.place.function) for site in case.original.of}
        faults = (
            event.statement for event in case.port.events if event.site.kind is SiteKind.FAULT
        )
        ported = (each for each in faults if plain(each.place.function) in functions)
        return next(ported, None) if case.trial.port.deliberate else None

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
