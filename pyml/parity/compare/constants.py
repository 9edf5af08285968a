"""Tests whether a constant would pass in the port's place, although the original's answers vary.

If so, the tolerance or the comparison function is too wide for a pass to show anything. A part is
one output, or one field of it. A slot is a position among the values that a side returns.
"""

import collections
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from pyml.parity.compare.closeness import finite, gaps
from pyml.parity.compare.custom import OwnComparison
from pyml.parity.compare.judge import Judge
from pyml.parity.compare.rounding.measure import Baseline
from pyml.parity.compare.rounding.probes import STAGES, Purpose
from pyml.parity.compare.rounding.sensitivity import CLEARLY, Sensitivity
from pyml.parity.compare.values import Leaf, match
from pyml.parity.core.errors import ParityError, log_tolerated
from pyml.parity.core.model import Trial
from pyml.parity.core.spec import Output
from pyml.parity.core.values import Array, fingerprint

_PROBED_CASES = 12  # on which variation is told from noise
_TRIED_ANSWERS = 3  # of the port, each tried as its answer to every input
_PROBES = [probe for stage in STAGES[:2] for probe in stage if probe.purpose is not Purpose.SMALLER]
_SUBSCRIPTS = re.compile(r"\([\d,]*\)|\{[\d,]*\}")


class _PartNumbers(NamedTuple):
    """The numbers of one part in one case, on both sides."""

    trial: Trial
    original: Array
    port: Array


def too_wide(judge: Judge, agreed: Sequence[Trial]) -> str:
    """Returns why a pass on these cases shows nothing, and what to do; "" if it is sound."""
    if judge.comparison:
        return _function_too_wide(judge, judge.comparison, agreed) if agreed else ""
    if not any(output.rtol or output.atol for output in judge.outputs):
        return ""
    for (number, path), answers in _by_part(judge.outputs, agreed).items():
        output = judge.outputs[number]
        if not (output.rtol or output.atol):
            continue
        for by_place in (False, True):
            if _constant_passes(output, answers, by_place) and _varies(
                judge, (number, path), answers, by_place
            ):
                return _advice(output, path, answers)
    return ""


def _advice(output: Output, path: str, answers: Sequence[_PartNumbers]) -> str:
    """Returns the message for a part whose tolerance lets a constant pass."""
    sizes = finite(abs(np.concatenate([answer.original for answer in answers])))
    said = (("rtol", output.rtol), ("atol", output.atol))
    tolerance = " ".join(f"{name} {number:g}" for name, number in said if number)
    return (
        f"with {tolerance}, a constant would pass for {path.removesuffix(', number ')}, which "
        f"varies and is at most {sizes.max():.3g} in size. Narrow its tolerance, give inputs on "
        "which it varies more, or leave it out of the outputs"
    )


def _part(leaf: Leaf) -> tuple[int, str]:
    """Returns the output and path of a leaf's part. The items of a cell or struct array are one."""
    return leaf.output, _SUBSCRIPTS.sub("", leaf.path)


def _by_part(
    outputs: Sequence[Output], trials: Sequence[Trial], with_port: bool = True
) -> dict[tuple[int, str], list[_PartNumbers]]:
    """Returns the numbers of each part in every trial.

    Without `with_port`, the original's numbers also stand for the port's, which may have any form.
    """
    found = collections.defaultdict(list)
    for trial in trials:
        other = trial.port if with_port else trial.original
        leaves = collections.defaultdict(list)
        for leaf in match(outputs, trial.original.values, other.values, with_port).leaves:
            leaves[_part(leaf)].append((1.0 * leaf.original, leaf.other))
        for part, own in leaves.items():
            found[part].append(_PartNumbers(trial, *map(np.concatenate, zip(*own, strict=True))))
    return found


def _places(answers: Sequence[_PartNumbers], by_place: bool) -> list[Array]:
    """Returns, for each element of each answer, which constant it is compared with.

    There is one constant for all elements or, if `by_place`, one for each place in the array.
    """
    return [np.arange(len(answer.original)) * by_place for answer in answers]


@np.errstate(all="ignore")
def _constant_passes(output: Output, answers: Sequence[_PartNumbers], by_place: bool) -> bool:
    """Returns whether some constant is within the tolerance of all the original's answers."""
    numbers = np.concatenate([answer.original for answer in answers])
    places = np.concatenate(_places(answers, by_place))[np.isfinite(numbers)]
    numbers = numbers[np.isfinite(numbers)].astype(np.result_type(numbers, float))
    if not len(numbers):
        return False
    allowed = (output.rtol + CLEARLY * np.finfo(float).eps) * abs(numbers) + output.atol

    def middle(parts: Array) -> Array:
        """Returns the centre of the interval that every answer at a place allows."""
        low, high = (np.full(places.max() + 1, end) for end in (-np.inf, np.inf))
        np.maximum.at(low, places, parts - allowed)
        np.minimum.at(high, places, parts + allowed)
        return np.asarray((low + high)[places] / 2)

    constants = middle(numbers.real) + 1j * middle(numbers.imag), 0
    return any((abs(numbers - constant) <= allowed).all() for constant in constants)


@np.errstate(all="ignore")
def _deviations(arrays: Sequence[Array], places: Sequence[Array]) -> list[Array]:
    """Returns how far each number is from the median at its place; 0 for NaN and Inf."""
    numbers, at = np.concatenate(arrays), np.concatenate(places)
    counts = np.bincount(at)
    order = np.lexsort((numbers.real, at))
    medians = numbers[order[np.cumsum(counts) - counts + (counts - 1) // 2]]
    return [finite(gaps(1.0 * own, medians[k])) for own, k in zip(arrays, places, strict=True)]


@np.errstate(all="ignore")
def _varies(
    judge: Judge, part: tuple[int, str], answers: list[_PartNumbers], by_place: bool
) -> bool:
    """Returns whether the original's answers mostly differ by clearly more than their noise.

    What a solver leaves over, such as a residual, is far above rounding, but no larger than the
    change from a run in single precision. That counts as noise if the port's answers vary too.
    """
    places = _places(answers, by_place)
    deviations = _deviations([answer.original for answer in answers], places)
    port_varies = any(own.any() for own in _deviations([a.port for a in answers], places))
    pairs = zip(answers, deviations, strict=True)
    sample = [(answer.trial, own) for answer, own in pairs if own.any()][:_PROBED_CASES]
    cases = [Baseline(trial.case, trial.original.values, judge.outputs) for trial, _ in sample]
    varying = 0
    for case, tracks, (_, deviation) in zip(
        cases, judge.observe(cases, _PROBES), sample, strict=True
    ):
        seen = Sensitivity(case.numbers, tracks)
        per_step = seen.slope(Purpose.SLOPE, Purpose.NORMWISE) * case.eps / case.nudger.eps
        noises = [case.ulp, per_step, seen.scatter(Purpose.SCATTER, step=2**7)]
        for *_, track in seen.tracks_for(Purpose.CAST):
            error = finite(gaps(case.numbers, track.numbers[0]))
            error *= (track.numbers[0] != 0) | (abs(case.numbers) > np.finfo(np.float32).tiny)
            noises.append(error if port_varies else error * case.eps / np.finfo(np.float32).eps)
        is_own = case.each([_part(leaf) == part for leaf in case.leaves])
        varying += bool((deviation > CLEARLY**2 * seen.largest(noises)[is_own].max()).any())
    return 2 * varying > len(sample)


def _function_too_wide(judge: Judge, comparison: OwnComparison, agreed: Sequence[Trial]) -> str:
    """Returns a message if the user's comparison function accepts a constant, else ""."""
    slots = sorted({output.slot for output in judge.outputs})
    if _accepts(comparison, agreed, dict.fromkeys(slots, lambda _: None)):
        return (
            "the comparison function accepts anything, even None. Make it return False, "
            "or fail an assertion, where the answers differ"
        )
    passing = {
        slot: constant
        for slot in slots
        for constant in _constant_makers(agreed, slot)
        if _accepts(comparison, agreed, {slot: constant})
    }
    varying = [slot for slot in passing if _slot_varies(judge, agreed, slot)]
    for slot in varying:
        # An output that the function does not look at is left out on purpose, if another counts.
        is_ignored = _accepts(comparison, agreed, {slot: lambda _: None})
        if not is_ignored or len(passing) == len(slots):
            name = next(output.root for output in judge.outputs if output.slot == slot)
            return (
                f"with the comparison function, a constant would pass for {name}, which varies. "
                "Make the function stricter, or give inputs on which it varies more"
            )
    return ""


def _accepts(comparison: OwnComparison, trials: Sequence[Trial], changes: dict[int, Any]) -> bool:
    """Returns whether every case passes once these functions have changed the port's slots."""

    def changed(trial: Trial) -> Trial:
        values = (changes[k](v) if k in changes else v for k, v in enumerate(trial.port.values))
        return trial._replace(port=trial.port._replace(values=tuple(values)))

    try:
        return not any(comparison(changed(trial)) for trial in trials)
    except ParityError:  # it raises on such an answer, which is no pass
        log_tolerated()
        return False


def _constant_makers(trials: Sequence[Trial], slot: int) -> Iterator[Any]:
    """Yields functions that replace an answer with a constant.

    The constant is the answer to another case, or the answer's own shape filled with one number.
    """
    answers = [trial.port.values[slot] for trial in trials]
    for other in answers[:_TRIED_ANSWERS]:
        yield lambda _, other=other: other
    numbers: list[Array] = [np.zeros(0)]
    _mapped(answers, lambda array: numbers.append(array.real.ravel()))
    joined = np.concatenate(numbers)
    if len(joined := joined[np.isfinite(joined)]):
        for number in {0.0, joined.min(), joined.max(), joined.min() / 2 + joined.max() / 2}:
            yield lambda own, number=number: _mapped(own, lambda a: _filled(a, number))


@np.errstate(all="ignore")
def _filled(array: Array, number: float) -> Array:
    """Returns the array with this number in the place of each finite element."""
    return np.where(np.isfinite(array), np.array(number).astype(array.dtype), array)[()]


def _mapped(value: Any, change: Any) -> Any:
    """Returns a port's value with `change` applied to each number or array of numbers in it."""
    if isinstance(value, dict):
        return {name: _mapped(item, change) for name, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_mapped(item, change) for item in value)
    is_numeric = isinstance(value, int | float | complex | np.generic | np.ndarray)
    if is_numeric and (array := np.asarray(value)).dtype.kind in "biufc":
        return change(array)
    return value


def _slot_varies(judge: Judge, trials: Sequence[Trial], slot: int) -> bool:
    """Returns whether the original's value in a slot varies by more than noise, of any type."""
    if len({fingerprint(trial.original.values[slot]) for trial in trials}) < 2:
        return False
    parts = _by_part(judge.outputs, trials, with_port=False)
    own = {part: answers for part, answers in parts.items() if judge.outputs[part[0]].slot == slot}
    if len({fingerprint(trial.port.values[slot]) for trial in trials}) < 2:
        own = {part: [a._replace(port=0 * finite(a.port)) for a in own[part]] for part in own}
    ways = [(part, by_place) for part in own for by_place in (False, True)]
    return not own or any(_varies(judge, part, own[part], by_place) for part, by_place in ways)
