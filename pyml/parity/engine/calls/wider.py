"""The phase that goes beyond the real calls, and says what no case has varied even then.

A widened case may be one that no caller passes. So only a silent wrong answer counts on it: both
sides answer, the original with finite numbers, and they are far apart.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyml.parity.compare.judge import Judge, Ruling
from pyml.parity.compare.signature import signature_of
from pyml.parity.core.model import Case, Difference, Trial
from pyml.parity.core.values import OMITTED, Value, count_elements, fingerprint, leaves_of
from pyml.parity.core.values.literals import brief
from pyml.parity.engine.findings import Findings
from pyml.parity.engine.phase import Check, Phase, Skip
from pyml.parity.inputs.arrays import is_whole
from pyml.parity.inputs.calls.widening import Widened

_LONGEST_SHOWN = 4  # elements of a value that is written out


def _widen(check: Check, findings: Findings) -> Findings | Skip:
    """Returns the findings with any silent wrong answer on a widened case, and what stays held."""
    judge, supply = check.ready.judge, check.ready.supply
    if supply.widened is None:
        return Skip("its inputs do not come from real calls")
    rulings = _answered(judge, supply.widened())
    gross = [ruling for ruling in rulings if any(map(_is_far, judge.apparent(ruling)))]
    if findings.groups and gross:
        findings.groups.sort(gross)
    searched = findings.searched
    widened = [ruling.trial for ruling in rulings]
    trials = [*searched.first, *searched.clear_cut, *widened]
    every = [*supply.examples, *(trial.case for trial in trials)]
    names = check.ready.bench.names
    held = [words for place, name in enumerate(names) for words in _held(name, place, every)]
    unpassed = (name for name in check.target.source.parameters if name not in (*names, "~"))
    held += [f"{name} is never passed" for name in unpassed if name != "varargin"]
    return replace(findings, held=held, widened=widened)


WIDEN = Phase("going beyond the real calls", _widen, share=0.25)


def is_silently_wrong(judge: Judge, ruling: Ruling) -> bool:
    """Returns whether both sides answer a widened case and their answers are far apart."""
    is_answered = _is_answered(ruling.trial, nan_refuses=False)
    return is_answered and any(map(_is_far, judge.apparent(ruling)))


def _answered(judge: Judge, widened: Sequence[Widened]) -> list[Ruling]:
    """Returns the rulings on the cases that both sides answer."""
    if not (cases := [each.case for each in widened]):
        return []
    pairs = zip(judge.rule(judge.bench.run(cases, may_hang=True)), widened, strict=True)
    return [ruling for ruling, each in pairs if _is_answered(ruling.trial, each.has_other_sign)]


def _is_answered(trial: Trial, nan_refuses: bool) -> bool:
    """Whether both sides answered, and the original with some numbers, all of them finite."""
    original, port = trial.original, trial.port
    if original.error or port.error or (nan_refuses and not _are_finite(port.values)):
        return False
    return _are_finite(original.values) and count_elements(original.values) > 0


def _are_finite(values: Sequence[Any]) -> bool:
    numbers = (leaf for leaf in leaves_of(values) if isinstance(leaf, float | complex | np.ndarray))
    return all(np.isfinite(each).all() for each in numbers if np.asarray(each).dtype.kind in "fc")


def _is_far(difference: Difference) -> bool:
    return difference.kind in ("value", "shape") and not signature_of(difference).is_small


def _held(name: str, place: int, cases: Sequence[Case]) -> Iterator[str]:
    """Yields in words what an argument had in all these cases: one value, or else one sign."""
    values: list[Value] = [c.values[place] for c in cases if c.values[place] is not OMITTED]
    if not values:
        yield f"{name} is never passed"
    elif len(set(map(fingerprint, values))) == 1:
        is_short = isinstance(values[0], str) or count_elements(values[:1]) <= _LONGEST_SHOWN
        yield f"{name} = {brief(values[0])}" if is_short else f"{name} has one value"
    elif all(map(_is_real, values)) and not all(map(is_whole, values)):
        for sign, word in ((1, "negative"), (-1, "positive")):
            if not any((sign * value < 0).any() for value in values):
                yield f"{name} is never {word}"


def _is_real(value: Value) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind == "f"
