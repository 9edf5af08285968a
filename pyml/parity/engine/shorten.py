"""Leaving out the calls that a difference in a sequence of calls does not need."""

from collections.abc import Iterable

from pyml.parity.compare.judge import Judge, Ruling
from pyml.parity.core import steps
from pyml.parity.core.spec import repeats
from pyml.parity.core.values.forms import is_played
from pyml.parity.inputs.mutate import Domain

_MOST_CUT = 40  # calls, among which each one is tried for leaving out


def shortest(found: Ruling, judge: Judge, domain: Domain | None) -> Ruling:
    """Returns the case with every call left out that is not needed for some difference to show.

    Shrinking keeps to one symptom, but a fault may show in a property before any result.
    """
    if not (domain and is_played(found.trial.case.forms)):
        return found
    for is_head in (True, False):
        # To try every cut of a long sequence would take the square of its length, so bisect.
        step = _calls_in(found, domain) // 2
        while step and (count := _calls_in(found, domain)) > repeats.USUAL_CALLS:
            span = (0, step) if is_head else (max(count - step, 0), count)
            found, step = _without(found, judge, domain, [span]) or found, step // 2
    while (count := _calls_in(found, domain)) <= _MOST_CUT:
        if not (shorter := _without(found, judge, domain, _spans(count))):
            break
        found = shorter
    return found


def _calls_in(found: Ruling, domain: Domain) -> int:
    sample = domain.sample(found.trial.case)
    return sample.sizes.get(repeats.CALLS, 0) if sample else 0


def _without(
    found: Ruling, judge: Judge, domain: Domain, spans: Iterable[tuple[int, int]]
) -> Ruling | None:
    """Returns the shortest sequence that still differs with one of these spans of calls
    left out.
    """
    sample, count = domain.sample(found.trial.case), _calls_in(found, domain)
    cuts = sorted(([*range(start), *range(end, count)] for start, end in spans), key=len)
    resized = (domain.resized(sample, {repeats.CALLS: kept}) for kept in cuts if sample)
    samples = [own for cut in resized if cut and (own := domain.admitted(cut))]
    cases = domain.cases(samples, [found.trial.case.stream] * len(samples))
    # Another fault must not hide this difference.
    with steps.attempt("shortening the sequence of calls", share=0.25):
        return judge.settle(judge.screen(cases)) if cases else None
    return None


def _spans(count: int) -> set[tuple[int, int]]:
    """Returns every head and tail of a sequence, and each call and pair of calls within it."""
    ends = [(0, at + 1) for at in range(count)] + [(at, count) for at in range(count)]
    return {*ends, *((at, min(at + length, count)) for at in range(count) for length in (1, 2))}
