"""A suspect, and the ruling on it as observations come in."""

import numpy as np

from pyml.parity.compare.rounding import jumps, noise, rule
from pyml.parity.compare.rounding.measure import LOOKS, NARROW, Baseline
from pyml.parity.compare.rounding.observed import CLEARLY, Observed
from pyml.parity.compare.ruling import Excused, Ruling, Status, merged, worst
from pyml.parity.core.spec import Output
from pyml.parity.core.values import Array

_UNKNOWN_NOISE = noise.unmeasured, noise.unrecorded


class Doubt:
    def __init__(self, ruling: Ruling, outputs: tuple[Output, ...], limit: float) -> None:
        self.ruling, trial = ruling, ruling.trial
        self.case = case = Baseline(trial.case, trial.original.values, outputs)
        self.port = Observed(case.laid_out(ruling.leaves, missing=case.numbers))
        self.original = Observed(case.numbers, stand_in=self.port)
        self.wrong = np.ones(len(case.numbers), bool)  # as far as the looks so far can tell
        self._limit = limit

    @property
    def is_open(self) -> bool:
        return self.ruling.status is Status.SUSPECT

    def review(self, look: int, with_port: bool) -> None:
        """Rule, if what has been seen after this look is enough."""
        if with_port and look == len(LOOKS) - 1:
            return self._decide()
        may_convict = with_port and look in (NARROW - 1, NARROW)
        if self.ruling.differences and not may_convict:
            return None
        weighed = self._weigh()
        if not (self.ruling.differences or self.wrong.any()):
            # The first lines are too few to tell lost digits from rounding around zero.
            if look >= NARROW - 1 or not weighed.ill_conditioned.any():
                self._clear(weighed)
        elif may_convict:
            self._convict_if_plain(weighed)
        return None

    @np.errstate(all="ignore")
    def _convict_if_plain(self, weighed: rule.Weighed) -> None:
        """The wide lines can excuse nothing that is far past all that the narrow ones move."""
        original, size = self.original, abs(self.original.numbers)
        has_steps = original.tracks.get("cast 1") or original.tracks.get("rough 39")
        if not (has_steps and all(map(original.tracks.get, ("slope 2", "slope 2 back")))):
            return
        reach = np.maximum(original.reach(), self.port.reach())
        reach = np.maximum(reach, CLEARLY * original.roughness("rough"))
        reach = np.maximum(reach, self.port.roughness("rough"))
        bound = np.maximum(
            CLEARLY**2 * reach, self.case.largest_in_leaf(size) * self.case.eps**0.25
        )
        plain = self.wrong & np.isfinite(weighed.gap) & (weighed.gap > bound)
        # A zero may be a sum that swallowed the answer, which only single precision can show.
        plain &= (size > 0) | (original.tracks.get("cast 1") is None)
        altered = {n for *_, t in original.lines("slope", "cast") for own in t.altered for n in own}
        exact = [d for d in self.ruling.differences if d.output not in altered]
        if len(exact) == len(self.ruling.differences) and (exact or plain.any()):
            self._convict(Status.DIFFERS, weighed, plain)

    def _decide(self) -> None:
        case, original, ruling = self.case, self.original, self.ruling
        weighed = self._weigh()
        jumping = jumps.outputs_that_jump(original, self.port)
        exact = [d for d in ruling.differences if d.output not in jumping]
        if not exact and not self.wrong.any():
            return self._clear(weighed)
        ruling.differences = exact
        unknown = (bound(case, original, self._limit) for bound in _UNKNOWN_NOISE)
        certain = self.wrong & (weighed.gap > np.maximum(*unknown))
        if exact or certain.any():
            return self._convict(Status.DIFFERS, weighed, certain)
        return self._convict(Status.UNDECIDED, weighed, self.wrong)

    def _weigh(self) -> rule.Weighed:
        weighed = rule.weigh(self.case, self.original, self.port, self._limit)
        self.wrong = weighed.gap > weighed.allowed
        if self.ruling.trial.port.overflowed and not np.isfinite(self.case.numbers).all():
            # Both overflowed, and where that leaves Inf or NaN is an accident of order.
            excused = self.wrong & np.isinf(weighed.gap)
            self.wrong &= ~excused
            return weighed._replace(ill_conditioned=weighed.ill_conditioned | excused)
        return weighed

    def _convict(self, status: Status, weighed: rule.Weighed, shown: Array) -> None:
        ruling = self.ruling
        paired = {leaf[:2]: leaf for leaf in ruling.leaves}
        leaves = [paired.get(leaf[:2], leaf) for leaf in self.case.leaves]
        numeric = worst(leaves, weighed.gap, weighed.allowed, shown)
        ruling.status, ruling.limit = status, self._limit
        ruling.differences = merged(ruling.differences, numeric)

    def _clear(self, weighed: rule.Weighed) -> None:
        """Any difference of shape or exact values that is left is one that rounding decides."""
        ruling, leaves, lost = self.ruling, self.case.leaves, weighed.ill_conditioned
        excused = [Excused(d.where, d.count or 1, d.total or 1) for d in ruling.differences]
        is_void = bool(excused)
        if lost.any():
            counts = np.bincount(self.case.each(range(len(leaves))), lost).astype(int).tolist()
            pairs = zip(leaves, counts, strict=True)
            excused += [Excused(leaf.path, n, len(leaf.original)) for leaf, n in pairs if n]
            outputs = self.case.each([leaf.output for leaf in leaves])
            is_void |= bool((2 * np.bincount(outputs, lost) >= np.bincount(outputs).clip(1)).any())
        telling = np.where(lost, 0, weighed.gap)
        ruling.gap = ruling.allowed = 0.0
        if telling.any():
            place = np.argmax(telling / np.where(telling, weighed.allowed, 1))
            ruling.gap, ruling.allowed = float(telling[place]), float(weighed.allowed[place])
        ruling.differences, ruling.excused = (), excused
        ruling.is_noisy = bool(self.port.tracks)
        ruling.status = Status.ILL_CONDITIONED if is_void else Status.AGREES
        if ruling.opaque:
            ruling.status = Status.OPAQUE
