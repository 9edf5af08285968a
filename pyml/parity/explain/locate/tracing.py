"""Choosing the cases to trace, and running both sides on them with their tracers."""

import math
from collections.abc import Sequence

import numpy as np

from pyml.parity.compare.rough import distance
from pyml.parity.core.errors import ParityError
from pyml.parity.core.model import Trial
from pyml.parity.core.values import flatten
from pyml.parity.explain.locate.matching import (
    Matching,
    TracedTrial,
)
from pyml.parity.explain.locate.original import OriginalTracer
from pyml.parity.explain.locate.port import PortTracer
from pyml.parity.explain.locate.trace import ValueTrace
from pyml.parity.explain.patch import Patch
from pyml.parity.explain.study import Study, size_of

_EPS = 2.0**-52
_ORDINARY = 3  # failing cases that are traced beside the witness
_PASSING = 2
_SLOW = 80_000  # operations in a case, past which fewer cases and values are traced


class Tracing:
    """The traces of both sides on the witness, a few other failing cases and a few passing ones."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.tracer = PortTracer(study.bench.port.loaded)
        self.tracer.watches_arguments = study.difference.kind == "mutated"
        is_slow = study.effort.per_case > _SLOW
        others = [trial for trial in study.failing[:40] if trial is not study.witness]
        ordinary = sorted(others, key=_risk_of_chance_matches)[: 1 if is_slow else _ORDINARY]
        passing = sorted(study.passing[:40], key=_risk_of_chance_matches)[
            : 0 if is_slow else _PASSING
        ]
        trials = [*ordinary, study.witness, *passing]
        traced = self._traced(trials, parts=not is_slow) or self._traced(trials, parts=False)
        traced = traced or self._traced(trials, parts=None)
        failing = [case for case in traced if case.trial.difference]
        self.passing = [case for case in traced if not case.trial.difference]
        self.matching = Matching(failing, self.passing)

    def with_patch(self, patch: Patch) -> Matching:
        """Returns the matching of the same cases, with the port traced as a patch leaves it."""
        tracer = PortTracer(self.study.bench.port.loaded, patch)
        cases = [*self.matching.failing, *self.passing]
        outcomes = self.study.sandbox.run([(patch.prepare, case.trial) for case in cases], tracer)
        again = [
            TracedTrial(case.trial, case.original, outcome.channels[tracer.name], case.ulps)
            for case, outcome in zip(cases, outcomes, strict=True)
        ]
        count = len(self.matching.failing)
        return Matching(again[:count], again[count:])

    def _traced(self, trials: Sequence[Trial], parts: bool | None) -> list[TracedTrial]:
        """Returns the traces of the cases that tracing does not disturb; none unless the witness is
        one.

        `parts` says whether the original's sub-expressions are recorded. With None it is not
        traced.
        """
        bench, cases = self.study.bench, [trial.case for trial in trials]
        original = OriginalTracer(self.study.files if parts is not None else (), bool(parts))
        if original.rewritings:
            try:
                again = bench.run(cases, original, self.tracer)
            except ParityError:  # the copy may not run, although the user's files do
                return []
        else:
            ports = bench.run_port(cases, self.tracer)
            again = [trial._replace(port=port) for trial, port in zip(trials, ports, strict=True)]
        traced = []
        for trial, new in zip(trials, again, strict=True):
            if self._is_repeat(trial, new):
                original_trace, port_trace = (
                    side.channels.get("trace") or ValueTrace() for side in (new.original, new.port)
                )
                traced.append(TracedTrial(trial, original_trace, port_trace, self._ulps(trial)))
        return traced if any(case.trial is self.study.witness for case in traced) else []

    def _is_repeat(self, trial: Trial, new: Trial) -> bool:
        """Whether the traced run of a case gave the same errors and the same gap as the
        plain one.
        """
        if new.port.error != trial.port.error or bool(new.original.error) != bool(
            trial.original.error
        ):
            return False
        outputs = [output for output in self.study.bench.outputs if not output.channel]
        before, after = (distance(outputs, each, each.port) for each in (trial, new))
        return math.isclose(before.gap, after.gap, rel_tol=0.01, abs_tol=1e-14 * before.scale)

    def _ulps(self, trial: Trial) -> float:
        """Returns the tolerance for matching values: halfway, in digits, between rounding and the
        gap.
        """
        outputs = [output for output in self.study.outputs if not output.channel]
        shown = trial if trial.difference else self.study.witness
        gap, scale, _ = distance(outputs, shown, shown.port)
        relative = min(gap / scale, 1) if gap and scale else 1
        noise = max([_EPS, *(max(output.rtol, output.atol) for output in outputs)])
        return max(math.sqrt(relative * noise) / _EPS, 4)


def _risk_of_chance_matches(trial: Trial) -> tuple[float, ...]:
    """Returns a sort key that is least for a case with many different numbers of ordinary size."""
    arrays = [abs(a.astype(complex)).ravel()[:500] for a in flatten(trial.case.values).arrays]
    numbers = np.unique(np.concatenate([[1.0], *arrays]))
    ordinary = (numbers > 1e-3) & (numbers < 1e4)
    is_extreme = bool((~ordinary & (numbers != 0)).any())
    fractions = int((numbers[ordinary] * 16 % 1 != 0).sum())
    return (
        -min(len(numbers), 5),
        is_extreme,
        -min(fractions, 6),
        -min(len(numbers), 16),
        size_of(trial),
    )
