"""Rules on trials: it screens a whole batch at once, then probes those that are left suspect.

A trial is a case with the outcomes of both sides. It is suspect if they differ in a way that
rounding may explain. Probes run the sides on nearby inputs, to measure how much it can.
"""

import copy
import dataclasses
from collections.abc import Callable, Collection, Sequence

import numpy as np

from pyml.parity.compare.closeness import finite, gaps, ulp
from pyml.parity.compare.custom import OwnComparison
from pyml.parity.compare.printed import Texts
from pyml.parity.compare.rounding import rule
from pyml.parity.compare.rounding.measure import Baseline, ProbeRunner, Tracks
from pyml.parity.compare.rounding.nudges import is_whole
from pyml.parity.compare.rounding.probes import (
    ALWAYS_ON_THE_PORT,
    SCATTER_STAGE,
    STAGES,
    NoiseProbe,
)
from pyml.parity.compare.ruling import Ruling, Status, merged, worst
from pyml.parity.compare.signature import part_of
from pyml.parity.compare.steps import FEWEST_STEPS, StepFinder
from pyml.parity.compare.suspect import Suspect
from pyml.parity.compare.values import Leaf, match, plain_leaves
from pyml.parity.core.model import Case, Difference, Trial
from pyml.parity.core.values import Array, count_elements
from pyml.parity.sides.bench import Bench
from pyml.parity.sides.side import Channel

__all__ = ["WITHOUT_ANSWER", "Judge", "Known", "Observer", "Ruling", "Status"]

_EPS = {dtype: float(np.finfo(dtype).eps) for dtype in map(np.dtype, "fdFD")}
_FIRST_CHUNK, _LARGEST_CHUNK = 2, 512  # suspects probed together
_CHUNK_ELEMENTS = 200_000  # the most numbers in a chunk, in and out
WITHOUT_ANSWER = ("raised", "unraised", "draws")
_CHEAP_STAGES = 2
_LARGEST_COSTLY_CHUNK = 32  # suspects that get the other stages together

# Gives the original's tracks along these probes, for each case. A recording may lack some.
Observer = Callable[[Sequence[Baseline], Sequence[NoiseProbe]], Sequence[Tracks]]
# Says whether a difference is to be set aside, so that the rest of its trial can be judged.
Known = Callable[[Trial, Difference], bool]


class Judge:
    """Says whether the two sides of a bench agree: call `screen`, then `settle`."""

    def __init__(
        self,
        bench: Bench,
        comparison: OwnComparison | None = None,
        observe: Observer | None = None,
        errors_count_on: Collection[str] = (),
    ) -> None:
        """`observe` stands in for probing the original, which a recording cannot do.

        On the sources in `errors_count_on`, the port must raise where the original means to.
        """
        self._errors_count_on = errors_count_on
        self.bench = bench
        self.observe: Observer = observe or ProbeRunner(bench.probe_original, ported=False).observe
        self._observe_port = ProbeRunner(bench.probe_port, ported=True).observe
        self._step_finder = StepFinder(bench)
        self.is_replay = observe is not None
        self.undecided = 0  # of all the cases that it has probed, in whichever phase
        self.outputs = bench.outputs
        self.limit: float = rule.ANY_CASE
        self.comparison = comparison
        self.known: Known | None = None
        self._chunk = _FIRST_CHUNK

    def with_limit(self, limit: float) -> "Judge":
        """Returns a judge that holds every case to this limit, in units of noise."""
        judge = copy.copy(self)
        judge.limit = limit
        return judge

    def knowing(self, known: Known | None) -> "Judge":
        """Returns a judge that sets these differences aside, and no others."""
        judge = copy.copy(self)
        judge.known = known
        return judge

    def with_port_in(self, channel: Channel) -> "Judge":
        """Returns a judge of the port as it runs in this channel, which may change it."""
        judge = copy.copy(self)
        judge.bench = dataclasses.replace(self.bench, port_channels=(channel,))
        judge._observe_port = ProbeRunner(judge.bench.probe_port, ported=True).observe
        judge._step_finder = StepFinder(judge.bench)
        return judge

    def screen(self, cases: Sequence[Case], *channels: Channel) -> list[Ruling]:
        """Runs cases, and returns a ruling on each. Those that need probing are SUSPECT."""
        return self.rule(self.bench.run(cases, *channels))

    def rule(self, trials: Sequence[Trial]) -> list[Ruling]:
        """Returns what `screen` does, for cases that have been run."""
        rulings = list(map(self._inspect, trials))
        if with_numbers := [ruling for ruling in rulings if ruling.leaves]:
            self._screen_numbers(with_numbers)
        for ruling in rulings if self.known else ():
            if ruling.status in (Status.SUSPECT, Status.DIFFERS):
                self._set_aside(ruling)
        return rulings

    def settle_each(self, rulings: Sequence[Ruling], stages: int | None = None) -> int:
        """Returns how many stages of probes it took to excuse those suspects that were excused.

        They are probed together, in all the stages or only the first few, and changed in place.
        """
        unsettled = (ruling for ruling in rulings if ruling.status is Status.SUSPECT)
        suspects = [Suspect(ruling, self.outputs, self.limit) for ruling in unsettled]
        needed = 0
        for stage in range(stages or len(STAGES)):
            suspects = [suspect for suspect in suspects if suspect.is_open]
            self.run_stage(suspects, stage)
            if any(suspect.ruling.is_excused for suspect in suspects):
                needed = stage + 1
        return needed

    def settle(self, rulings: Sequence[Ruling]) -> Ruling | None:
        """Returns the first ruling that differs, or None if none does.

        Suspects are probed in order until then, and their rulings are changed in place.
        """
        suspects = []
        for ruling in rulings:
            if ruling.status is Status.DIFFERS:
                break
            if ruling.status is Status.SUSPECT:
                suspects.append(ruling)
        start, most = 0, self._chunk
        while start < len(suspects):
            elements = np.cumsum([_elements(r) for r in suspects[start : start + most]])
            chunk = suspects[start : start + 1 + int((elements[1:] < _CHUNK_ELEMENTS).sum())]
            self._probe(chunk)
            self.undecided += sum(ruling.status is Status.UNDECIDED for ruling in chunk)
            if any(ruling.status is Status.DIFFERS for ruling in chunk):
                self._chunk = _FIRST_CHUNK
                break
            start += len(chunk)
            most = self._chunk = min(16 * most, _LARGEST_CHUNK)
        return next((ruling for ruling in rulings if ruling.status is Status.DIFFERS), None)

    def apparent(self, ruling: Ruling) -> list[Difference]:
        """Returns the differences that a trial would have if no probe excused any gap."""
        if ruling.status is not Status.SUSPECT or not ruling.has_gaps:
            return list(ruling.differences)
        if ruling.worst is None:
            gap, allowance = self.gaps(ruling.leaves)
            ruling.worst = worst(self.outputs, ruling.leaves, gap, allowance, gap > allowance)
        return merged(ruling.differences, ruling.worst)

    def _set_aside(self, ruling: Ruling) -> None:
        """Takes the known differences out of a ruling, which then says what is left to judge."""
        apparent = self.apparent(ruling)
        known = [each for each in apparent if self.known and self.known(ruling.trial, each)]
        if not known:
            return
        ruling.known = [*ruling.known, *known]
        ruling.differences = [d for d in ruling.differences if not any(d is k for k in known)]
        if parts := {each.part for each in known if each.gap is not None}:
            ruling.leaves = [
                leaf._replace(other=leaf.original)
                if part_of(self.outputs[leaf.output], leaf.path) in parts
                else leaf
                for leaf in ruling.leaves
            ]
            ruling.worst = [each for each in ruling.worst or () if each.part not in parts]
            ruling.has_gaps, ruling.gap, ruling.allowed = bool(ruling.worst), 0.0, 0.0
        if known[0].kind in WITHOUT_ANSWER:
            ruling.status = Status.UNANSWERED
        elif not (ruling.differences or ruling.has_gaps):
            ruling.status = Status.OPAQUE if ruling.opaque else Status.AGREES

    def _inspect(self, trial: Trial) -> Ruling:
        """Returns a ruling on all but the floating-point numbers, which are only paired up."""
        original, port = trial.original, trial.port
        if original.deliberate and trial.case.source in self._errors_count_on:
            if port.error:
                return Ruling(trial, Status.BOTH_RAISED)
            return Ruling(trial, Status.DIFFERS, [Difference("unraised", detail=original.error)])
        if original.error:
            return Ruling(trial, Status.REJECTED)
        if not (port.error or port.misdrawn or port.changed is not None):
            return self._inspect_answers(trial)
        fault = self._fault_of_port(trial)
        if fault.kind != "mutated" or not (self.known and self.known(trial, fault)):
            return Ruling(trial, Status.DIFFERS, [fault])
        ruling = self._inspect_answers(trial)
        ruling.known = [fault]
        return ruling

    def _inspect_answers(self, trial: Trial) -> Ruling:
        """Returns what `_inspect` does, for a case that both sides have answered."""
        original, port = trial.original, trial.port
        if self.comparison:
            found = self.comparison(trial)
            return Ruling(trial, Status.DIFFERS, [found]) if found else Ruling(trial, Status.AGREES)
        if leaves := plain_leaves(self.outputs, original.values, port.values):
            return Ruling(trial, Status.EMPTY, (), leaves)
        paired = match(self.outputs, original.values, port.values)
        status = Status.AGREES if paired.exact else Status.EMPTY
        if paired.opaque or paired.differences:
            status = Status.SUSPECT if paired.differences else Status.OPAQUE
        ruling = Ruling(trial, status, paired.differences, paired.leaves)
        ruling.opaque = paired.opaque
        if paired.printed and not paired.differences:
            self._judge_steps(ruling, paired.printed)
        return ruling

    def _judge_steps(self, ruling: Ruling, printed: Sequence[Texts]) -> None:
        """Rules that a trial differs if enough of its printed numbers are off in the last digit.

        Fewer such steps are kept in the ruling, to be added up over the whole run.
        """
        ruling.steps = self._step_finder.steps_of(ruling.trial, printed)
        fewest = FEWEST_STEPS if self.limit == rule.ANY_CASE else 1
        if wrong := ruling.steps.wrong_column(fewest):
            ruling.status, ruling.differences = Status.DIFFERS, [wrong[1]]
            ruling.limit, ruling.leaves = rule.MOST_CASES, ()

    def _fault_of_port(self, trial: Trial) -> Difference:
        """Returns the difference for a port that raised, drew wrongly or changed an argument."""
        port = trial.port
        if port.misdrawn:
            return Difference("draws", detail=port.misdrawn)
        if port.changed is None:
            return Difference("raised", detail=port.error)
        name = self.bench.names[port.changed]
        return Difference("mutated", 0, name, f"the port changes its argument {name}", part=name)

    @np.errstate(all="ignore")
    def gaps(self, leaves: Sequence[Leaf], places: Array | None = None) -> tuple[Array, Array]:
        """Returns the gap in each number, and what is allowed there without probing.

        With `places`, it does so only for those of the numbers, counted through all the leaves.
        """
        original, other = _end_to_end(leaves)
        places = np.arange(len(original)) if places is None else places
        ends = np.cumsum([len(leaf.original) for leaf in leaves])
        owners = np.searchsorted(ends, places, side="right")
        eps = np.array([_EPS[leaf.original.dtype] for leaf in leaves])[owners]
        original = original[places].astype(np.result_type(original, float), copy=False)
        other, last_place = other[places], ulp(original, eps)
        may_be_exact = is_whole(original) & is_whole(1.0 * other) & (last_place <= 1)
        allowance = last_place * np.where(may_be_exact, 0.5, self.limit)
        tolerances = np.array([(output.rtol, output.atol) for output in self.outputs])
        rtol, atol = tolerances[[leaf.output for leaf in leaves]][owners].T
        return gaps(original, other), allowance + rtol * finite(abs(original)) + atol

    def _screen_numbers(self, rulings: list[Ruling]) -> None:
        """Compares the floating-point numbers of a whole batch at once, and updates the rulings.

        A trial is suspect if it has a gap that is too large to be allowed without probing.
        """
        leaves = [leaf for ruling in rulings for leaf in ruling.leaves]
        original, other = _end_to_end(leaves)
        ends = np.cumsum([len(leaf.original) for leaf in leaves])
        ends = ends[np.cumsum([len(ruling.leaves) for ruling in rulings]) - 1]
        has_finite = np.logical_or.reduceat(np.isfinite(original), np.r_[0, ends[:-1]])
        for ruling, any_finite in zip(rulings, has_finite.tolist(), strict=True):
            if ruling.status is Status.EMPTY:
                ruling.status = Status.AGREES if any_finite else Status.NONFINITE
        places = np.flatnonzero(original != other)
        if not len(places):
            return
        gap, allowance = self.gaps(leaves, places)
        with np.errstate(over="ignore"):
            ratio = gap / allowance
        # For each trial that has gaps, find the one that is largest against its allowance.
        owners = np.searchsorted(ends, places, side="right")
        starts = np.flatnonzero(np.diff(owners, prepend=-1))
        most = np.repeat(np.maximum.reduceat(ratio, starts), np.diff(starts, append=len(ratio)))
        at = np.flatnonzero(ratio == most)
        at = at[np.searchsorted(at, starts)]
        columns = (column[at].tolist() for column in (owners, gap, allowance))
        for owner, largest, allowed in zip(*columns, strict=True):
            ruling = rulings[owner]
            ruling.gap, ruling.allowed = largest, allowed
            if largest > allowed:
                ruling.status, ruling.has_gaps = Status.SUSPECT, True

    def _probe(self, rulings: list[Ruling]) -> None:
        """Settles suspects by probing them, and stops early once one differs.

        All get the cheap stages together. The costly ones are run on a few suspects at a time.
        """
        suspects = [Suspect(ruling, self.outputs, self.limit) for ruling in rulings]
        for stage in range(_CHEAP_STAGES):
            self.run_stage(suspects, stage)
        suspects = [suspect for suspect in suspects if suspect.is_open]
        start, most = 0, 1
        while chunk := suspects[start : start + most]:
            for stage in range(_CHEAP_STAGES, len(STAGES)):
                self.run_stage(chunk, stage)
            if any(suspect.ruling.status is Status.DIFFERS for suspect in chunk):
                return
            start, most = start + most, min(4 * most, _LARGEST_COSTLY_CHUNK)

    def run_stage(self, suspects: Sequence[Suspect], stage: int) -> None:
        """Runs one stage of probes on the original, then on the port for suspects still open."""
        suspects = [suspect for suspect in suspects if suspect.is_open]
        if stage == SCATTER_STAGE:  # scatter does not bear on a difference of shape or exact values
            suspects = [suspect for suspect in suspects if suspect.ruling.has_gaps]
        if not suspects:
            return
        seen = self.observe([suspect.case for suspect in suspects], STAGES[stage])
        for suspect, tracks in zip(suspects, seen, strict=True):
            suspect.original.tracks |= tracks
            suspect.review(stage, with_port=False)
        suspects = [suspect for suspect in suspects if suspect.is_open]
        if stage == 0 or not suspects:
            return
        # The port also stands in for the original along the probes that a recording lacks.
        probes = [
            probe
            for probe in STAGES[stage]
            if probe.purpose in ALWAYS_ON_THE_PORT
            or not all(suspect.original.has_run(probe) for suspect in suspects)
        ]
        seen = self._observe_port([suspect.case for suspect in suspects], probes)
        for suspect, tracks in zip(suspects, seen, strict=True):
            suspect.port.tracks |= tracks
            suspect.review(stage, with_port=True)


def _end_to_end(leaves: Sequence[Leaf]) -> tuple[Array, Array]:
    """Returns all of the original's numbers in one array, and the other side's in another."""
    if len(leaves) == 1:
        return leaves[0].original, leaves[0].other
    _, _, _, originals, others = zip(*leaves, strict=True)
    return np.concatenate(originals), np.concatenate(others)


def _elements(ruling: Ruling) -> int:
    """Returns how many numbers a trial holds, in its inputs and its answer."""
    outputs = sum(len(leaf.original) for leaf in ruling.leaves)
    return count_elements(ruling.trial.case.values) + outputs
