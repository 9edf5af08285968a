"""The ruling on a suspect trial, as the results of its probes come in.

A suspect is a trial whose answers differ in a way that rounding may yet explain: by gaps between
floating-point numbers, or by exact differences, which are those of shape, text or whole numbers.
"""

import numpy as np

from pyml.parity.compare.rounding import jumps, noise, probes, rule
from pyml.parity.compare.rounding.measure import Baseline
from pyml.parity.compare.rounding.probes import SCATTER_STAGE, STAGES, Purpose
from pyml.parity.compare.rounding.sensitivity import CLEARLY, Sensitivity
from pyml.parity.compare.ruling import Excused, Ruling, Status, merged, worst
from pyml.parity.core.spec import Output
from pyml.parity.core.values import Array

_LAST_NARROW_STAGE = SCATTER_STAGE - 1


class Suspect:
    """Holds what the probes show of both sides, and writes the result into the trial's ruling."""

    def __init__(self, ruling: Ruling, outputs: tuple[Output, ...], limit: float) -> None:
        self.ruling, trial = ruling, ruling.trial
        self.case = case = Baseline(trial.case, trial.original.values, outputs)
        self.port = Sensitivity(case.laid_out(ruling.leaves, missing=case.numbers))
        self.original = Sensitivity(case.numbers, stand_in=self.port)
        self.wrong = np.ones(len(case.numbers), bool)  # numbers whose gap is not yet explained
        self._limit = limit

    @property
    def is_open(self) -> bool:
        """Whether the probes so far have left the ruling unsettled."""
        return self.ruling.status is Status.SUSPECT

    def review(self, stage: int, with_port: bool) -> None:
        """Settles the ruling, if the probes up to this stage are enough to do so."""
        if with_port and stage == len(STAGES) - 1:
            return self._decide()
        may_differ = with_port and stage in (_LAST_NARROW_STAGE, SCATTER_STAGE)
        if self.ruling.differences and not may_differ:
            return None
        weighed = self._weigh()
        if not (self.ruling.differences or self.wrong.any()):
            # The first probes are too few to tell lost digits from rounding around zero.
            if stage >= _LAST_NARROW_STAGE or not weighed.ill_conditioned.any():
                self._excuse(weighed)
        elif may_differ:
            self._report_if_gross(weighed)
        return None

    @np.errstate(all="ignore")
    def _report_if_gross(self, weighed: rule.Weighed) -> None:
        """Rules that the sides differ, before the costly last stage, if that could not excuse them.

        It cannot excuse a gap that is far larger than any movement that the probes have shown, nor
        an exact difference in an output that no nudge has altered.
        """
        case, original, port = self.case, self.original, self.port
        shows_steps = original.track(probes.CAST) or original.track(probes.WIDEST_SCATTER)
        shows_jumps = original.track(probes.SLOPE_FORWARD) and original.track(probes.SLOPE_BACK)
        if not (shows_steps and shows_jumps):
            return
        movements = [
            original.moved_by_rounding_probes(),
            port.moved_by_rounding_probes(),
            CLEARLY * original.scatter(Purpose.SCATTER),
            port.scatter(Purpose.SCATTER),
        ]
        size = abs(original.numbers)
        in_leading_digits = case.largest_in_leaf(size) * case.eps**0.25
        bound = np.maximum(CLEARLY**2 * original.largest(movements), in_leading_digits)
        gross = self.wrong & np.isfinite(weighed.gap) & (weighed.gap > bound)
        # A zero may be a sum that swallowed the answer, which the last stage shows by a cast.
        gross &= (size > 0) | (original.track(probes.CAST) is None)
        tracks = original.tracks_for(Purpose.SLOPE, Purpose.CAST)
        altered = {output for *_, track in tracks for point in track.altered for output in point}
        exact = [d for d in self.ruling.differences if d.output not in altered]
        if len(exact) == len(self.ruling.differences) and (exact or gross.any()):
            self._report(Status.DIFFERS, weighed, gross)

    def _decide(self) -> None:
        """Settles the ruling once every probe has been run."""
        case, original, ruling = self.case, self.original, self.ruling
        weighed = self._weigh()
        jumping = jumps.outputs_that_jump(original, self.port)
        exact = [d for d in ruling.differences if d.output not in jumping]
        if not exact and not self.wrong.any():
            return self._excuse(weighed)
        ruling.differences = exact
        may_be_noise = np.maximum(
            noise.unmeasured(case, original, self._limit),
            noise.unrecorded(case, original, self._limit),
        )
        certain = self.wrong & (weighed.gap > may_be_noise)
        if exact or certain.any():
            return self._report(Status.DIFFERS, weighed, certain)
        return self._report(Status.UNDECIDED, weighed, self.wrong)

    def _weigh(self) -> rule.Weighed:
        """Returns what the rounding rule says of each gap so far, and updates `wrong`."""
        weighed = rule.weigh(self.case, self.original, self.port, self._limit)
        self.wrong = weighed.gap > weighed.allowed
        if self.ruling.trial.port.overflowed and not np.isfinite(self.case.numbers).all():
            # Both overflowed, and where that leaves Inf or NaN is an accident of order.
            excused = self.wrong & np.isinf(weighed.gap)
            self.wrong &= ~excused
            return weighed._replace(ill_conditioned=weighed.ill_conditioned | excused)
        return weighed

    def _report(self, status: Status, weighed: rule.Weighed, shown: Array) -> None:
        """Gives the ruling this status, and adds the worst of the `shown` gaps as differences."""
        ruling = self.ruling
        paired = {leaf[:2]: leaf for leaf in ruling.leaves}
        leaves = [paired.get(leaf[:2], leaf) for leaf in self.case.leaves]
        numeric = worst(self.case.outputs, leaves, weighed.gap, weighed.allowed, shown)
        ruling.status, ruling.limit = status, self._limit
        ruling.differences = merged(ruling.differences, numeric)

    def _excuse(self, weighed: rule.Weighed) -> None:
        """Rules that rounding explains every gap, and every exact difference that is left.

        The case then agrees. It is ill-conditioned instead, and so no evidence, if rounding decides
        an exact value or half of the numbers of an output.
        """
        ruling, leaves, lost = self.ruling, self.case.leaves, weighed.ill_conditioned
        excused = [Excused(d.where, d.count or 1, d.total or 1) for d in ruling.differences]
        is_no_evidence = bool(excused)
        if lost.any():
            counts = np.bincount(self.case.each(range(len(leaves))), lost).astype(int).tolist()
            pairs = zip(leaves, counts, strict=True)
            excused += [Excused(leaf.path, n, len(leaf.original)) for leaf, n in pairs if n]
            outputs = self.case.each([leaf.output for leaf in leaves])
            is_half_lost = 2 * np.bincount(outputs, lost) >= np.bincount(outputs).clip(1)
            is_no_evidence |= bool(is_half_lost.any())
        compared = np.where(lost, 0, weighed.gap)
        ruling.gap = ruling.allowed = 0.0
        if compared.any():
            place = np.argmax(compared / np.where(compared, weighed.allowed, 1))
            ruling.gap, ruling.allowed = float(compared[place]), float(weighed.allowed[place])
        ruling.differences, ruling.excused = (), excused
        ruling.is_noisy = bool(self.port.tracks)
        ruling.status = Status.ILL_CONDITIONED if is_no_evidence else Status.AGREES
        if ruling.opaque:
            ruling.status = Status.OPAQUE
