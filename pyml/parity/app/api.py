"""The Python interface."""

import contextlib
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

from pyml.parity.app.checking import checked
from pyml.parity.core.config import default_name
from pyml.parity.core.model import DEFAULT_TIMEOUT, DIALECTS, Dialect, Pair, Result, Settings
from pyml.parity.core.target import resolve
from pyml.parity.core.values import forms
from pyml.parity.sides.octave.original import Original
from pyml.parity.sides.port.guard import current_folder

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

StrPath = str | os.PathLike[str]


def check(
    original: StrPath,
    port: str | Callable[..., Any],
    inputs: "str | SearchStrategy[tuple[Any, ...]] | None" = None,
    outputs: str | None = None,
    *,
    examples: Iterable[Sequence[Any]] | StrPath | None = None,
    seed: int | None = None,
    cases: int | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    budget: float | None = None,
    path: Iterable[StrPath] | StrPath = (),
    packages: Iterable[str] | str = (),
    setup: str = "",
    compare: str | Callable[[Any, Any], Any] | None = None,
    errors: Literal["compare", "ignore"] = "compare",
    dialect: Dialect = "octave",
    name: str | None = None,
    cover: float | None = None,
    fresh: bool = False,
) -> Result:
    """Run an original in Octave beside its port, and say whether they agree.

    A pair that cannot run gives the verdict "error"; `print(result)` shows the report.
    """
    if (
        (cases is not None and cases < 1)
        or not min(timeout, budget or timeout) > 0
        or (seed is not None and seed < 0)
    ):
        raise ValueError("cases, timeout and budget must be above 0, and seed at least 0")
    if errors not in ("compare", "ignore"):
        raise ValueError(f'errors is "compare" or "ignore", not {errors!r}')
    if dialect not in DIALECTS:
        raise ValueError(f'dialect is "octave" or "matlab", not {dialect!r}')
    original = os.fspath(original)
    pair = Pair(
        name or default_name(original),
        original,
        port,
        inputs,
        outputs,
        current_folder(),
        path=tuple(map(str, [path] if isinstance(path, str | os.PathLike) else path)),
        packages=(packages,) if isinstance(packages, str) else tuple(packages),
        setup=setup,
        examples=os.fspath(examples)
        if isinstance(examples, str | os.PathLike)
        else list(() if examples is None else examples),
        compare=compare,
        errors=errors,
        dialect=dialect,
    )
    settings = Settings(cases, seed, timeout, recall=seed is None, cover=cover, budget=budget)
    return checked(pair, replace(settings, reuses=not fresh))


def assert_parity(original: StrPath, port: Any, *args: Any, **options: Any) -> Result:
    """`check`, raising AssertionError with the report unless the verdict is "agree"."""
    __tracebackhide__ = True
    result = check(original, port, *args, **options)
    if result.verdict != "agree":
        raise AssertionError(result.report)
    return result


def cases(spec: str) -> "SearchStrategy[tuple[Any, ...]]":
    """A Hypothesis strategy of argument tuples, as the port receives them.

    Only a spec with `let` or `where` needs Octave.
    """
    from hypothesis import strategies as st

    from pyml.parity.core.spec import parse_inputs
    from pyml.parity.inputs.generate.assemble import Assembler
    from pyml.parity.inputs.generate.strategies import samples

    inputs = parse_inputs(spec)
    assembler = Assembler(inputs, _derive)
    streams = st.integers(0, 2**31 - 1) if inputs.needs_octave else st.just(0)
    assembled = st.builds(lambda s, k: assembler.cases([s], [k]), samples(inputs), streams)
    return assembled.filter(bool).map(
        lambda c: tuple(map(forms.to_python, c[0].values, c[0].forms))
    )


def _derive(*request: Any) -> Any:
    pair = Pair("cases", "@() []", "")
    with contextlib.closing(Original(pair, resolve(pair), DEFAULT_TIMEOUT)) as octave:
        return octave.derive(*request)
