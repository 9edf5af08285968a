"""How much a difference matters, and which of its cases shows that best.

It is major if a real call or an ordinary input shows a gross one. It is an edge if only special
inputs do, or only ties that every nudge removes.
"""

import collections
from collections.abc import Callable, Sequence

from pyml.parity.compare.judge import Judge, Status
from pyml.parity.compare.rounding.nudges import Nudger, nudged_in_turn
from pyml.parity.compare.rounding.probes import Movement, NoiseProbe
from pyml.parity.compare.signature import signature_of
from pyml.parity.core.errors import ParityError, Stalled, tolerated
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
_MOVEMENTS: tuple[Movement, ...] = ("normwise", "zero arrays")


class Grader:
    """Finds the cases that make a difference major. `facts` is cached by its caller."""

    def __init__(self, trials: Sequence[Trial], facts: Callable[[Trial], Facts]) -> None:
        self._facts = facts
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

    def ordinary(self, members: Sequence[Member], are_guessed: bool) -> list[Member]:
        """Returns a few real calls among these, and then a few other cases with nothing special.

        An input that pyml made up is not ordinary if the port's own code refuses it.
        """

        def is_plain(trial: Trial) -> bool:
            is_made_up = are_guessed or trial.case.source == "varied"
            is_refused = is_made_up and trial.port.deliberate
            return not is_refused and self._facts(trial).special <= self._usual

        real = [member for member in members if member.trial.case.source == "real"]
        others = (m for m in members[:_CANDIDATES] if m.trial.case.source != "real")
        plain = [member for member in others if is_plain(member.trial)]
        real.sort(key=lambda member: count_elements(member.trial.case.values))
        return [*_spread(real), *_spread(plain)]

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
