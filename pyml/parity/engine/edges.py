"""A second look at cases that agreed only by the grace of rounding, and at the largest.

Another order of summation can tip `x > mean(x)` either way, which is nobody's bug. `a // b`
against `floor(a / b)` looks the same in an array, but still differs on two numbers alone, where
there is no order to blame. And a port that is noisier than its original may lose far more digits
where its numbers cancel further. An overflow may need the largest size and values at once.
"""

import heapq
import itertools
from collections.abc import Callable, Iterator

import numpy as np

from pyml.parity.compare.judge import Judge, Ruling
from pyml.parity.core.model import Case, Sample
from pyml.parity.core.values import count_elements
from pyml.parity.engine.findings import Findings
from pyml.parity.engine.ledger import Searched
from pyml.parity.engine.phase import Check, Phase
from pyml.parity.inputs import mutate
from pyml.parity.inputs.feeds import FIRST_BLOCK

_CUTS = 60
_SPREADS = (1e-6, 1e-8)  # as narrow as generated inputs get


def _second_look(check: Check, findings: Findings) -> Findings:
    found = difference_near(findings.searched, check.ready.judge, check.ready.supply.domain)
    return findings.with_difference(found)


SECOND_LOOK = Phase("looking near the doubtful cases", _second_look)


def difference_near(
    searched: Searched, judge: Judge, domain_of: Callable[[Case], mutate.Domain | None]
) -> Ruling | None:
    """Returns the first difference among edits of the doubtful cases and of the largest one."""
    near = []
    generated = [t.case for t in searched.clear_cut[:FIRST_BLOCK] if t.case.source == "generated"]
    largest = heapq.nlargest(1, generated, key=lambda case: count_elements(case.values))
    looks = (searched.ill_conditioned, _smallest_parts), (searched.noisy, _closer), (largest, _ends)
    for cases, edits in looks:
        for case in cases:
            if (domain := domain_of(case)) and (sample := domain.sample(case)):
                valid = list(filter(None, map(domain.admitted, edits(domain, sample))))
                near += domain.cases(valid, [case.stream] * len(valid)) if valid else []
    return judge.settle(judge.screen(near)) if near else None


def _smallest_parts(domain: mutate.Domain, sample: Sample) -> Iterator[Sample]:
    """Yields cuts of a sample with under five numbers, where no order of summation can
    be blamed.
    """
    most = min(5, count_elements(sample.arrays))
    cuts = itertools.islice(mutate.smaller(domain, sample), _CUTS)
    return (cut for cut in cuts if count_elements(cut.arrays) < most)


def _closer(domain: mutate.Domain, sample: Sample) -> Iterator[Sample]:
    """Yields the sample with its numbers drawn closer together, so that more digits cancel."""
    return filter(None, (mutate.closer(domain, sample, spread) for spread in _SPREADS))


def _ends(domain: mutate.Domain, sample: Sample) -> Iterator[Sample]:
    """Yields the sample with all whole numbers at the top of their range, and then at
    the bottom.
    """
    pairs = list(zip(domain.limits(sample), sample.arrays, strict=True))
    if not any(limits.whole and array.size > 1 for limits, array in pairs):
        return
    for end in ("high", "low"):
        with np.errstate(invalid="ignore"):  # a double cannot hold the ends of 64 bits
            arrays = [np.full_like(a, getattr(own, end)) if own.whole else a for own, a in pairs]
        yield Sample(sample.sizes, tuple(arrays))
