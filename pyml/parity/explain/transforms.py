"""Changes to the port's answer, or to its input, after which it agrees with Octave.

Each row of `TRANSFORMS` names the cause that its change would reveal. If Octave's answer is always
the port's plus 1, for example, the cause is the index base.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyml.parity.core.model import Outcome, Trial
from pyml.parity.core.values import Array
from pyml.parity.explain.answers import Answers, is_whole
from pyml.parity.explain.arguments import Argument, changed
from pyml.parity.explain.causes import Cause, Finding, Strength, is_reached, tally
from pyml.parity.explain.study import Study

SEVERAL = 3  # cases, since one tiny witness may fit by chance
_MOST_ARGUMENTS = 4
_KEPT_PASSING_CASES = 8  # that a change must leave passing


class OfAnswer(NamedTuple):
    """A change to the port's answer, such as transposing it."""

    cause: Cause
    words: str
    candidates: Callable[[Answers], Sequence[Array]]  # one of which is Octave's answer

    def findings(self, study: Study, earlier: Sequence[Finding]) -> Iterator[Finding]:
        """Yields the cause if the change gives Octave's answer in nearly all failing cases."""
        if cases := study.holds(lambda a: any(map(a.equals, self.candidates(a))), SEVERAL):
            evidence = f"Octave's answer is the port's {self.words} in {cases}."
            yield Finding(self.cause, Strength.RELATION, evidence)


class OfInput(NamedTuple):
    """A change to the arguments that the port is given, such as transposing a matrix."""

    cause: Cause
    words: str
    change: Callable[[Argument], Array | None]  # None leaves an argument as it is
    remedy: str = ""
    when: Callable[[Study], object] = bool  # whether it is worth trying

    def findings(self, study: Study, earlier: Sequence[Finding]) -> Iterator[Finding]:
        """Yields the cause if the change cures nearly all failing cases and breaks no passing one.

        It is tried on each argument alone, and then on all together.
        """
        is_worth_it = (
            study.can_compare and not is_reached(Strength.MEND, earlier) and self.when(study)
        )
        if not is_worth_it or len(study.sample) < SEVERAL:
            return
        names = [a.name for a in study.arguments(study.witness) if self.change(a) is not None]
        names = [name for name in names if _variety(study, name) >= SEVERAL]
        for chosen in [[name] for name in names[:_MOST_ARGUMENTS]] + [names] * (len(names) > 1):
            if not study.cured(self._run_changed(study, study.sample[:1], chosen))[0]:
                continue
            kept = study.passing[:_KEPT_PASSING_CASES]
            cases = tally(study.cured(self._run_changed(study, study.sample, chosen)))
            if cases and all(map(study.keeps, kept, self._run_changed(study, kept, chosen))):
                evidence = f"With {' and '.join(chosen)} {self.words}, the port agrees in {cases}."
                yield Finding(self.cause, Strength.RELATION, evidence, self.remedy)
                return

    def _run_changed(
        self, study: Study, trials: Sequence[Trial], chosen: list[str]
    ) -> list[Outcome]:
        """Returns the port's outcomes on these trials, with the chosen arguments changed."""
        cases = []
        for trial in trials:
            arrays = ((a.name, self.change(a)) for a in study.arguments(trial) if a.name in chosen)
            made = {name: array for name, array in arrays if array is not None}
            cases.append(changed(trial.case, study.arguments(trial), made))
        return study.bench.run_port(cases)


def _variety(study: Study, name: str) -> int:
    """Returns how many values an argument has in the sample. A change of one value is no rule."""
    given = (a for trial in study.sample for a in study.arguments(trial) if a.name == name)
    return len({argument.array.tobytes() for argument in given})


def _by_column(a: Answers) -> list[Array]:
    """Returns what the port's answer would be had it read or filled an array by column."""
    shapes = {b.array.shape for b in a.arguments if b.array.size == a.port.size}
    flat = [a.port.reshape(shape).ravel("F") for shape in {a.port.shape, *shapes}]
    flat += [a.port.reshape(shape, order="F").ravel() for shape in shapes]
    return [a.port.reshape(a.port.shape[::-1]).T, *(f.reshape(a.port.shape) for f in flat)]


def _rescaled(ratio: Callable[[int], float]) -> Callable[[Answers], list[Array]]:
    """Returns a function that scales the port's answer by `ratio(n)`, its root or their inverses.

    Every length and size of an argument is tried as n.
    """

    def candidates(a: Answers) -> list[Array]:
        sizes = {n for b in a.arguments for n in (*b.array.shape, b.array.size) if n > 1}
        return [a.port * ratio(n) ** power for n in sizes for power in (1, -1, 0.5, -0.5)]

    return candidates


def _stepped(step: int) -> Callable[[Argument], Array | None]:
    """Returns a change that adds `step` to an index or to a whole scalar."""

    def change(a: Argument) -> Array | None:
        # One step past a count of 0 is negative, on which a loop may never end.
        counts = a.form.role in ("count", "integer") and a.form.layout == "scalar"
        fits = a.form.role == "index" or (counts and a.array.min() + step >= 0)
        return a.array + step if fits else None

    return change


def _closed(a: Argument) -> Array | None:
    """Returns a list with its first item repeated at the end, as for a closed polygon."""
    axis = int(a.form.layout == "vector" and len(a.array) == 1)
    is_list = a.form.layout != "scalar" and a.array.size
    return np.concatenate([a.array, a.array.take([0], axis)], axis) if is_list else None


def _multiplies(study: Study) -> bool:
    """Returns whether the port's source has a matrix product, a solve or an inverse."""
    return study.port_has(r"@|dot\(|solve|inv\(|matmul")


TRANSFORMS: tuple[OfAnswer | OfInput, ...] = (
    OfAnswer(Cause.CONJUGATE, "conjugate", lambda a: [a.port.conj()]),
    OfAnswer(Cause.TRANSPOSE, "transpose", lambda a: [a.port.T]),
    OfAnswer(Cause.ELEMENT_ORDER, "laid out by column", _by_column),
    OfAnswer(Cause.INDEX_BASE, "plus 1", lambda a: [a.port + 1] * is_whole(a.port)),
    OfAnswer(Cause.INDEX_BASE, "minus 1", lambda a: [a.port - 1] * is_whole(a.port)),
    OfAnswer(Cause.NORMALISATION, "with n-1 for a size n", _rescaled(lambda n: n / (n - 1))),
    OfAnswer(Cause.NORMALISATION, "scaled by a size or its root", _rescaled(float)),
    OfInput(
        Cause.TRANSPOSE, "transposed", lambda a: a.array.T if a.is_matrix else None, "", _multiplies
    ),
    OfInput(Cause.AXIS, "transposed", lambda a: a.array.T if a.is_matrix else None),
    OfInput(
        Cause.ELEMENT_ORDER,
        "laid out by column",
        lambda a: a.array.ravel("F").reshape(a.array.shape) if a.array.squeeze().ndim > 1 else None,
    ),
    OfInput(
        Cause.CONJUGATE, "conjugated", lambda a: a.array.conj() if a.array.imag.any() else None
    ),
    OfInput(Cause.INDEX_BASE, "1 greater", _stepped(1)),
    OfInput(Cause.INDEX_BASE, "1 less", _stepped(-1)),
    OfInput(
        Cause.TIE_ORDER,
        "sorted",
        lambda a: np.sort(a.array, None).reshape(a.array.shape) if 1 in a.array.shape else None,
        "Among equally frequent values, Octave's mode is the smallest.",
        lambda study: study.original_calls("mode"),
    ),
    OfInput(
        Cause.RANGE_END,
        "ending as it starts",
        _closed,
        "The original wraps around from the last item to the first: use np.roll.",
    ),
    OfInput(
        Cause.INTEGER_SATURATION,
        "widened to int64",
        lambda a: a.array.astype(np.int64) if a.array.dtype.char in "bBhHiI" else None,
    ),
)
