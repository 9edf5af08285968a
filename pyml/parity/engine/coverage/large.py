"""A few inputs of thousands of elements, since overflow and block handling have no branch.

Each size that nothing bounds is grown in steps, and the cost of one step predicts the next.
"""

import logging
import math
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyml.parity.compare.judge import Ruling
from pyml.parity.core import budget, steps
from pyml.parity.core.coverage import MOST_WORK, BranchTrace
from pyml.parity.core.errors import ParityError, Stalled
from pyml.parity.core.model import Case, Sample, Trial
from pyml.parity.core.values import count_elements
from pyml.parity.engine.coverage.branch_map import BranchMap
from pyml.parity.engine.coverage.meter import CoverageMeter
from pyml.parity.engine.findings import Findings
from pyml.parity.engine.ledger import CLEAR_CUT
from pyml.parity.engine.phase import Check, Phase, Skip
from pyml.parity.inputs.feeds import generator
from pyml.parity.inputs.mutate import Domain

_log = logging.getLogger(__name__)
_STEP = "trying large inputs"
_ELEMENTS = (130, 1103, 5003)  # elements: past the usual sizes of a block, and a multiple of none
_MOST_WAYS = 3
_MOST_NUMBERS = 300_000  # in and out
_MOST_SECONDS = 2.0  # of one call of both sides
_DRAWS = 3  # for a `where` to choose from


class _Cost(NamedTuple):
    size: float
    work: float
    numbers: float
    seconds: float


def _large_inputs(check: Check, findings: Findings) -> Findings | Skip:
    """Grows each free size of a middling case, and then all of them together."""
    ready, searched, meter = check.ready, findings.searched, findings.branches
    if not (meter and ready.reference.live) or searched.evidence.whole_domain:
        return Skip("there is no other input to run")
    answered = [
        t for t in searched.clear_cut[:8] if not t.original.error and ready.supply.domain(t.case)
    ]
    answered.sort(key=lambda trial: count_elements(trial.case.values))
    domain = ready.supply.domain(answered[len(answered) // 2].case) if answered else None
    if not domain or not (sample := domain.sample((trial := answered[len(answered) // 2]).case)):
        return Skip("no case can be edited")
    free = [name for name, (_, high) in domain.size_limits(sample).items() if high == math.inf]
    if free and searched.out_of_time:
        steps.skip(_STEP, "the pair is slow")
        return findings
    rng = generator(ready.seed, 0, 0)
    for names in [[name] for name in free[:_MOST_WAYS]] + [free] * (len(free) > 1):
        try:
            if found := _grow(meter, domain, trial, sample, names, rng):
                return findings.with_difference(found)
        except (Stalled, MemoryError):  # no fault of a pair that was never promised these sizes
            _log.debug("A large input was given up", exc_info=True)
            steps.skip(_STEP, "they take too much time or memory")
        except ParityError as problem:  # such as a crash, which a pass must not hide
            steps.skip(_STEP, steps.why(problem), is_needed=True)
    return findings


LARGE_INPUTS = Phase(_STEP, _large_inputs, share=0.5, seconds=30)


def _grow(
    meter: CoverageMeter,
    domain: Domain,
    small: Trial,
    sample: Sample,
    names: Sequence[str],
    rng: np.random.Generator,
) -> Ruling | None:
    """Returns the first difference as these sizes of a small case are grown, while that is
    affordable.
    """
    judge = meter.judge
    first = max(sample.sizes[name] for name in names)
    work = max((branch_map.work_of(small.case) for branch_map in meter.maps), default=0)
    costs = [_Cost(max(first, 1), work, _numbers(small), 0)]
    for size in _sizes(domain, sample, names):
        foreseen = _foreseen(costs, size)
        if foreseen.work > MOST_WORK or foreseen.numbers > _MOST_NUMBERS:
            break
        if foreseen.seconds > _MOST_SECONDS:
            steps.skip(_STEP, f"a size of {size:,} would take too long")
            break
        case = _case(domain, sample, dict.fromkeys(names, size), small.case.stream, rng)
        if case is None:
            break
        # The first step is traced for its work, and the later ones only if they may reach more.
        traces: dict[BranchMap, list[BranchTrace]] = {
            branch_map: meter.trace(branch_map, [case])
            if len(costs) == 1 or not branch_map.is_complete
            else []
            for branch_map in meter.maps
        }
        work = max((trace.work for own in traces.values() for trace in own), default=0)
        if work > MOST_WORK:
            if len(costs) == 1:
                steps.skip(_STEP, f"a size of {size:,} would take too long")
            break
        began = time.monotonic()
        with budget.spending(min(budget.left(), 4 * _MOST_SECONDS)):
            (ruling,) = rulings = judge.screen([case])
        seconds = time.monotonic() - began
        if judge.settle(rulings) and not ruling.trial.port.error.startswith("MemoryError"):
            return ruling
        if ruling.status not in CLEAR_CUT or ruling.trial.original.error:
            break
        meter.record([ruling.trial], "steered", traces)
        costs.append(_Cost(size, max(work, foreseen.work), _numbers(ruling.trial), seconds))
    return None


def _sizes(domain: Domain, sample: Sample, names: Sequence[str]) -> Iterator[int]:
    """Yields the sizes at which the largest array has about as many elements as each of
    `_ELEMENTS`.
    """

    def elements(size: int) -> int:
        resized = domain.resized(sample, {name: [0] * size for name in names})
        return max((array.size for array in resized.arrays), default=1) if resized else 1

    power = max(round(math.log2(max(elements(16), 1) / max(elements(8), 1))), 1)
    last = max(sample.sizes[name] for name in names)
    for step in _ELEMENTS:
        if (size := math.ceil(step ** (1 / power))) > last:
            yield size


def _foreseen(costs: Sequence[_Cost], size: int) -> _Cost:
    """Returns the predicted cost at this size.

    Each cost keeps growing by the power that it last did.
    """
    if len(costs) == 1:
        return _Cost(size, 0, 0, 0)
    before, last = costs[-2:]

    def grown(old: float, new: float) -> float:
        power = math.log(new / old, last.size / before.size) if new > old > 0 else 1
        return float(new * (size / last.size) ** max(math.ceil(power - 0.3), 1))

    # A short time is mostly overhead, so it says nothing of how time grows.
    seconds = grown(before.seconds, last.seconds) if last.seconds > 0.05 else 0
    return _Cost(size, grown(before.work, last.work), grown(before.numbers, last.numbers), seconds)


def _case(
    domain: Domain, sample: Sample, grown: dict[str, int], stream: int, rng: np.random.Generator
) -> Case | None:
    """Returns a freshly drawn case with these sizes; None if the domain has none."""
    resized = domain.resized(sample, {name: [0] * size for name, size in grown.items()})
    sizes = resized.sizes if resized else {**sample.sizes, **grown}
    for _ in range(_DRAWS):
        drawn = domain.redrawn(sizes, rng)
        if drawn and (cases := domain.cases([drawn], [stream])):
            return cases[0]
    return None


def _numbers(trial: Trial) -> int:
    return count_elements(trial.case.values) + count_elements(trial.original.values)
