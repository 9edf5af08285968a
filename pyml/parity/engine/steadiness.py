"""Whether the original agrees with itself. No port can match a clock or a memory of calls."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from pyml.parity.compare.closeness import close
from pyml.parity.compare.signature import without_subscripts
from pyml.parity.compare.values import match
from pyml.parity.core.model import Case, Outcome, Trial
from pyml.parity.core.values import SEQUENCE, count_elements
from pyml.parity.core.values.literals import assignments
from pyml.parity.sides.reference import LiveReference
from pyml.parity.sides.side import Request

_HUGE = 1_000_000  # numbers


def disagreement_with_itself(
    original: LiveReference, request: Request, trials: Sequence[Trial], differs: bool
) -> str:
    """Returns how the original contradicts itself when these cases run again; empty if it does not.

    Where nothing in its code suggests that it could, two cases will do, and none if they are huge.
    This also tests the answers that were reused from an earlier check.
    """
    request = replace(request, afresh=True)
    if not original.target.may_be_unsteady:
        trials = trials[:2]
        if count_elements([(t.case.values, t.original.values) for t in trials]) > _HUGE:
            return ""
    cases = [
        trial.case if trial.case.source == "real" else trial.case._replace(draws=None)
        for trial in trials
    ]
    reruns = [("gives another answer when run again", trials, original.run(cases, request))]
    in_sequences = any(form.keyword == SEQUENCE for case in cases for form in case.forms)
    if original.target.keeps_state and not (differs or in_sequences):
        again = original.run(cases * 2, replace(request, keep_state=True))
        reruns.append(("keeps state from one call to the next", [*trials, *trials], again))
    for problem, expected, outcomes in reruns:
        for trial, outcome in zip(expected, outcomes, strict=True):
            if (changed := _changed(request, trial.original, outcome)) is not None:
                original.distrust()
                given = assignments(request.names, trial.case.values)
                reason = f"the original disagrees with itself: it {problem}, for {given}"
                return reason + f". What changes is {', '.join(_parts(changed))}" * bool(changed)
    return ""


def unsteady_parts(original: LiveReference, request: Request, cases: Sequence[Case]) -> list[str]:
    """Returns the outputs and fields that change when these cases run again, as a timing does.

    It returns none if to ignore those would leave nothing to compare.
    """
    request = replace(request, afresh=True)
    runs = zip(original.run(cases, request), original.run(cases, request), strict=True)
    parts = _parts(
        path for first, second in runs for path in _changed(request, first, second) or ()
    )
    are_names = all(name.isidentifier() for part in parts for name in part.split("."))
    return parts if are_names and {output.name for output in request.outputs} - {*parts} else []


def _parts(paths: Iterable[str]) -> list[str]:
    return [*dict.fromkeys(map(without_subscripts, paths))]


def _changed(request: Request, first: Outcome, second: Outcome) -> list[str] | None:
    """Returns the parts of the answer that differ between two runs; None if it is the same."""
    if first.error or second.error:
        return None if first.error and second.error else []
    matching = match(request.outputs, first.values, second.values, ported=False)
    # Not bit for bit: BLAS and FFTW may sum in another order when memory is aligned otherwise.
    moved = (o for o in matching.leaves if not close(o.original, o.other, 256, normwise=True).all())
    return [*(found.where for found in matching.differences), *(o.path for o in moved)] or None
