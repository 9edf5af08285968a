"""Working with Hypothesis: a spec as a strategy, and a user's strategy as a source of cases."""

import contextlib
import tempfile
from collections.abc import Callable, Iterator
from typing import Any

import hypothesis
import numpy as np
from hypothesis import configuration, statistics
from hypothesis import strategies as st
from hypothesis.errors import HypothesisException

from pyml.parity.core.errors import ParityError
from pyml.parity.core.model import Sample
from pyml.parity.core.spec import Inputs
from pyml.parity.core.values import Array, mirrored
from pyml.parity.inputs.generate import domain
from pyml.parity.inputs.generate.sampler import Sampler

_DIALS = 64  # how many a sample has; with more elements than this, they are used again


def samples(inputs: Inputs) -> st.SearchStrategy[Sample]:
    """Returns a strategy that draws a spec's samples, and that Hypothesis can shrink.

    Hypothesis picks the sizes, and a seed for the usual sampler. It also picks a *dial* for each
    element: a byte that leaves the element as drawn unless it is very low. Shrinking turns the
    dials down, which rounds the elements and then makes them 1 or 0.
    """
    sampler = Sampler(inputs)

    @st.composite
    def sample(draw: st.DrawFn) -> Sample:
        sizes: dict[str, int] = {}
        for size in inputs.sizes:
            low, high = size.bounds(sizes)
            hypothesis.assume(low <= high)
            small = draw(st.integers(0, 7)) < 7
            top = min(high, max(low + 4, 8)) if small else high
            sizes[size.name] = draw(st.integers(int(low), int(top)))
        rng = np.random.Generator(np.random.PCG64(draw(st.integers(0, 2**32))))
        dials = np.frombuffer(draw(st.binary(min_size=_DIALS, max_size=_DIALS)), np.uint8)
        drawn = sampler.one(rng, sizes)
        if drawn is None:
            hypothesis.reject()
        arrays = []
        for variable, array in zip(inputs.variables, drawn.arrays, strict=True):
            plainer = _turned_down(array, np.resize(dials, array.shape))
            if variable.words & {"symmetric", "spd"} and not variable.repeats:
                plainer = mirrored(plainer)
            options = (plainer, np.where(plainer == 0, 1, plainer).astype(array.dtype), array)
            arrays.append(next((a for a in options if domain.admits(variable, a, sizes)), array))
            dials = np.roll(dials, -array.size)
        return Sample(sizes, tuple(arrays))

    return sample()


def _turned_down(array: Array, dials: Array) -> Array:
    """Returns the array with elements made 0, 1, whole or short where their dials are 0 to 3."""
    rounded = [np.round(array, places) if array.dtype.kind in "fc" else array for places in (0, 1)]
    options = [np.zeros_like(array), np.ones_like(array), *rounded, array]
    return np.asarray(np.choose(np.minimum(dials, len(options) - 1), options))


class _Differs(Exception):
    """Tells Hypothesis that an example differs, so that it shrinks it."""


def draw_examples(strategy: Any, count: int, seed: int) -> tuple[list[tuple[Any, ...]], bool]:
    """Returns up to `count` examples of a strategy, and whether it has no others.

    Few examples do not show that, since a filter may give up early.
    """
    examples: list[tuple[Any, ...]] = []
    reports: list[Any] = []
    with statistics.collector.with_value(reports.append):  # type: ignore[arg-type]
        _explore(strategy, count, seed, examples.append)
    return examples, any(r.get("stopped-because") == "nothing left to do" for r in reports)


def smallest_example(
    strategy: Any, count: int, seed: int, differs: Callable[[tuple[Any, ...]], bool]
) -> tuple[Any, ...] | None:
    """Returns the smallest example that Hypothesis finds to differ; None if none does.

    It repeats the run of `draw_examples`, and shrinks the first example that differs.
    """
    found: list[tuple[Any, ...]] = []

    def visit(arguments: tuple[Any, ...]) -> None:
        if differs(arguments):
            found.append(arguments)
            raise _Differs

    with contextlib.suppress(_Differs):
        _explore(strategy, count, seed, visit)
    return found[-1] if found else None


def _explore(strategy: Any, count: int, seed: int, visit: Callable[[Any], None]) -> None:
    """Has Hypothesis call `visit` on examples of a strategy, and shrink one on which it raises."""
    if not isinstance(strategy, st.SearchStrategy):
        kind = type(strategy).__name__
        raise ParityError(f"inputs must be a spec or a Hypothesis strategy, not a {kind}")

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
        report_multiple_bugs=False,
    )
    @hypothesis.given(strategy)
    def run(arguments: Any) -> None:
        if not isinstance(arguments, tuple):
            raise ParityError(
                f"the inputs strategy gave a {type(arguments).__name__}, not a tuple of "
                "arguments: wrap it in st.tuples(...)"
            )
        visit(arguments)

    try:
        with _storage_outside_the_users_folder():
            run()
    except HypothesisException as problem:
        raise ParityError(f"the inputs strategy failed: {problem}") from None


@contextlib.contextmanager
def _storage_outside_the_users_folder() -> Iterator[None]:
    """Keeps Hypothesis from making its `.hypothesis` folder in the user's project."""
    before: Any = configuration.storage_directory(intent_to_write=False)
    with tempfile.TemporaryDirectory(prefix="pyml-") as folder:
        configuration.set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(getattr(before, "path", before))
