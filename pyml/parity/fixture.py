"""The `octave` fixture: single calls, for tests that bring their own inputs."""

import functools
import os
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import hypothesis

from pyml.parity.compare.judge import Judge, Status
from pyml.parity.core.config import default_name
from pyml.parity.core.errors import ParityError
from pyml.parity.core.model import Case, Pair, Settings
from pyml.parity.core.spec import Output
from pyml.parity.core.target import resolve
from pyml.parity.core.values import flatten
from pyml.parity.core.values.forms import to_python
from pyml.parity.engine.prepared import judge_for
from pyml.parity.engine.report.text import render
from pyml.parity.engine.subjects import subject_of
from pyml.parity.engine.verify import verify
from pyml.parity.inputs import feeds
from pyml.parity.sides.bench import Bench
from pyml.parity.sides.octave.original import Original
from pyml.parity.sides.port import Port, load
from pyml.parity.sides.port.call import Binding
from pyml.parity.sides.side import Request


class OctaveError(Exception):
    """The original raised an error."""


class Octave:
    """Arguments follow the inputs language: a 1-D array is a column, an int is a double."""

    def __init__(self, shared: Pair, timeout: float) -> None:
        self._shared = shared
        self._timeout = timeout
        self._open: tuple[object, Original] | None = None
        self._judge: Judge | None = None
        self._is_settled = self._omits = False

    def addpath(self, *folders: str | os.PathLike[str]) -> None:
        added = [str(Path(folder).resolve()) for folder in folders]
        self._shared = replace(
            self._shared, path=tuple(dict.fromkeys([*added, *self._shared.path]))
        )

    def feval(self, original: str | os.PathLike[str], *args: Any, nout: int = 1) -> Any:
        """Call a function. A 1x1 comes back as a scalar, a vector as 1-D, several as a tuple."""
        octave = self._original(os.fspath(original), None)
        count = 0 if octave.target.is_script else nout
        request = Request((), tuple(Output(f"out{k}", k, k) for k in range(count)), nout)
        (outcome,) = octave.run([_case(args)], request)
        if outcome.error:
            raise OctaveError(outcome.error)
        values = tuple(map(to_python, outcome.values))
        return values[0] if len(values) == 1 else values or None

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        return functools.partial(self.feval, name)

    def assert_agrees(
        self,
        original: str | os.PathLike[str],
        port: Callable[..., Any],
        *args: Any,
        outputs: str | None = None,
        stream: int | None = None,
    ) -> None:
        """Run both on these arguments and compare them under pyml's rounding rule.

        Under `@given`, an input that gives no evidence is discarded, as by `assume(False)`.
        `stream` seeds Octave's random draws.
        """
        __tracebackhide__ = True
        case = _case(args, stream)
        judge = self._judge_for(os.fspath(original), port, outputs, case)
        folders = judge.bench.port.loaded.surroundings.folder.folders
        judge.bench.port.loaded = load(port, self._shared.folder, self._timeout, folders)
        (ruling,) = judge.screen([case])
        judge.settle([ruling])
        agrees = ruling.status in (Status.AGREES, Status.EMPTY) and judge.outputs
        if (agrees and not self._omits) or ruling.status is Status.BOTH_RAISED:
            return
        useless = ruling.status in (Status.REJECTED, Status.NONFINITE, Status.ILL_CONDITIONED)
        if useless and hypothesis.currently_in_test_context():
            hypothesis.reject()
        name = default_name(os.fspath(original))
        pair = replace(self._shared, name=name, original=os.fspath(original), port=port)
        self.close()
        pair = replace(pair, outputs=outputs, examples=[case])
        result = verify(pair, Settings(cases=1, seed=0, timeout=self._timeout))
        raise AssertionError(render(replace(result, notes=[], rerun="")))

    def close(self) -> None:
        if self._open:
            self._open[1].close()
        self._open = self._judge = None

    def _original(self, original: str, purpose: object) -> Original:
        """The same Octave set-up serves call after call, until the original or its file changes."""
        pair = replace(self._shared, original=original)
        file = pair.folder / original
        key = (
            pair,
            purpose,
            file.read_bytes() if original.endswith(".m") and file.is_file() else 0,
        )
        if self._open is None or self._open[0] != key:
            self.close()
            octave = Original(pair, resolve(pair), self._timeout)
            try:
                octave.open()
            except ParityError:
                octave.close()
                raise
            self._open = key, octave
        return self._open[1]

    def _judge_for(self, original: str, port: Any, declared: str | None, case: Case) -> Judge:
        purpose = (getattr(port, "__code__", port), declared, len(case.values))
        octave = self._original(original, purpose)
        if self._judge is None or not self._is_settled:
            loaded = load(port, self._shared.folder, self._timeout, octave.target.folders)
            runner = Port(loaded, self._timeout)
            subject = subject_of(octave.target)
            names = subject.argument_names(None, octave, loaded, [case])
            Binding(loaded, names).check()
            chosen = subject.choose_outputs(declared, names, octave, runner, [case])
            self._omits = bool(chosen.omissions)
            bench = Bench(octave, runner, chosen.request)
            # A port that raised has not shown how many outputs it has.
            self._is_settled = (
                declared is not None or not bench.run_port([case])[0].error or octave.draws
            )
            self._judge = judge_for(self._shared, bench, False, self._timeout)
        return self._judge


def _case(args: tuple[Any, ...], stream: int | None = None) -> Case:
    case = feeds.case_of(args)
    if stream is None:  # Hypothesis needs the same arguments to give the same outcome
        stream = zlib.crc32(b"".join(array.tobytes() for array in flatten(case.values).arrays))
    return case._replace(stream=stream % 2**31)
