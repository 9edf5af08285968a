"""How much a difference matters, and which of its cases shows that best.

It is major if a real call or an ordinary input shows a gross one. It is an edge if only special
inputs do, or only ties that every nudge removes, or only made-up inputs that may be invalid.
"""

import collections
from collections.abc import Callable, Sequence

from pyml.parity.compare.judge import Judge, Status
from pyml.parity.compare.rounding.nudges import Nudger, nudged_in_turn
from pyml.parity.compare.rounding.probes import Movement, NoiseProbe
from pyml.parity.compare.signature import signature_of
from pyml.parity.core.errors import FAULTS_OF_CODE, ParityError, Stalled, tolerated
from pyml.parity.core.model import Case, Trial
from pyml.parity.core.values import count_elements
from pyml.parity.engine.differences.groups import Member
from pyml.parity.engine.differences.traits import Facts
from pyml.parity.inputs.arrays import is_numbers, is_whole

_SAMPLED = 40  # cases, from which the usual traits are learnt
_USUAL = 0.75  # a trait of this share of them is not special
_CANDIDATES = 200  # failing cases, among which an ordinary one is looked for
_NUDGED = 6  # failing cases of each source
_DIRECTIONS = 6
_FEWEST_ANSWERED = 4  # nudges, for their agreement to show a tie
# In rounding errors. A port that checks its input, as for a rotation, may take only the second.
_STEPS = (2.0**24, 4.0)
_PATIENCE = 2.0  # seconds, after which a nudged call is taken to hang
_LOUD = ("raised", "shape", "type")  # the kinds of difference that are no silent wrong answer
_MOVEMENTS: tuple[Movement, ...] = ("normwise", "zero arrays")


class Grader:
    """Finds the cases that make a difference major. `facts` is cached by its caller."""

    def __init__(
        self, trials: Sequence[Trial], facts: Callable[[Trial], Facts], are_guessed: bool
    ) -> None:
        self._facts, self._are_guessed = facts, are_guessed
        real = [trial for trial in trials if trial.case.source == "real"]
        sample = trials[:: len(trials) // _SAMPLED + 1]
        counts = collections.Counter(trait for t in sample for trait in facts(t).special)
        self._usual = {trait for trait, count in counts.items() if count > _USUAL * len(sample)}
        self._usual.update(trait for trial in real for trait in facts(trial).special)
        self._fractional = {
            place
            for trial in real
            for place, value in enumerate(trial.case.values)
            if is_numbers(value) and not is_whole(value)
        }

    def ordinary(self, members: Sequence[Member], is_universal: bool) -> list[Member]:
        """Returns a few real calls among these, and then a few other cases with nothing special.

        `is_universal` says that no case is without this difference.
        """

        def is_plain(member: Member) -> bool:
            if self._may_be_invalid(member, is_universal):
                return False
            return self._facts(member.trial).special <= self._usual

        real = [member for member in members if member.trial.case.source == "real"]
        others = (m for m in members[:_CANDIDATES] if m.trial.case.source != "real")
        plain = [member for member in others if is_plain(member)]
        real.sort(key=lambda member: count_elements(member.trial.case.values))
        return [*_spread(real), *_spread(plain)]

    def _may_be_invalid(self, member: Member, is_universal: bool) -> bool:
        """Returns whether a case may only show that pyml made up an input which no caller passes.

        Octave answers almost anything. So an exception, or an answer of another form, tells as
        much against such an input as against the port, unless it would come on any input.
        """
        port = member.trial.port
        if not (self._are_guessed or member.trial.case.source == "varied"):
            return False
        if port.deliberate:
            return True
        is_loud = member.difference.kind in _LOUD and not port.error.startswith(FAULTS_OF_CODE)
        return is_loud and not (is_universal and self._are_guessed)

    def is_tie(self, member: Member, judge: Judge) -> bool:
        """Returns whether every nudge of a case removes its difference, which `judge` looks for."""
        case = self._with_real_roles(member.trial.case)
        for step in _STEPS:
            nudged = [near for way in range(_DIRECTIONS) for near in _nudged(case, way, step)]
            if not nudged:
                break
            with tolerated(ParityError, Stalled):
                judge.bench.screen(nudged, judge.bench.patience(_PATIENCE))
                rulings = judge.screen(nudged)
                unanswered = (Status.REJECTED, Status.UNANSWERED, Status.BOTH_RAISED)
                answered = [ruling for ruling in rulings if ruling.status not in unanswered]
                if len(answered) >= _FEWEST_ANSWERED:
                    gaps = (each for ruling in answered for each in judge.apparent(ruling))
                    return all(signature_of(each).is_small for each in gaps)
        return False

    def _with_real_roles(self, case: Case) -> Case:
        """Returns a case whose whole numbers may be nudged, where other calls pass fractions."""
        forms = (
            form._replace(role="real")
            if at in self._fractional and form.role == "unknown"
            else form
            for at, form in enumerate(case.forms)
        )
        return case._replace(forms=tuple(forms))


def _spread(members: Sequence[Member]) -> Sequence[Member]:
    return members[:: len(members) // _NUDGED + 1]


def _nudged(case: Case, direction: int, step: float) -> list[Case]:
    """Returns the case with all its real numbers moved, zeros too; nothing if it has none."""
    probes = (NoiseProbe(f"tie {direction}", movement, (step,)) for movement in _MOVEMENTS)
    return nudged_in_turn(Nudger(case), probes)
