"""The calls that a port makes of function handles with no twin, answered by Octave."""

import contextlib
import functools
import re
import tempfile
from collections.abc import Callable, Hashable, Iterator, Sequence

import numpy as np

from pyml.parity.core.spec.syntax import statements
from pyml.parity.core.target import Target
from pyml.parity.core.values import Handle, Unplayable, Value, cell, fingerprint
from pyml.parity.core.values.callables import HandleError, evaluator
from pyml.parity.sides.octave.session import Session, one_line

_MOST_KEPT = 20_000
_CALLED = re.compile(r"@(?:\([^)]*\)\s*)?([\w.]+)(?: ?\((.*)\))?")
_SEVERAL = re.compile(r"\[([^][=\n]*)\]\s*=\s*(\w+)")

Asked = tuple[Handle, tuple[Value, ...], Value]  # a call, and a cell of its outputs or its error


class Callbacks:
    """Answers the port's calls in an Octave of its own, as the pair's is busy while the
    port runs.
    """

    def __init__(self, target: Target, new_session: Callable[[], Session]) -> None:
        self.count = 0  # of the calls that it has answered
        self._target = target
        self._new_session = new_session
        self._session: Session | None = None
        self._asked: dict[Hashable, Asked] = {}
        self._temporary = tempfile.gettempdir()
        self._outer = evaluator.get()
        evaluator.set(self)

    @functools.cached_property
    def redefined(self) -> frozenset[str]:
        return _own_functions(self._target)

    @property
    def asked(self) -> list[Asked]:
        """For a recording to hand to `remembered`."""
        return list(self._asked.values())

    def evaluate(self, handle: Handle, arguments: Sequence[Value]) -> list[Value]:
        """Returns a handle's outputs for these arguments, from Octave or from an
        earlier such call.
        """
        # Shrinking and explaining run the port on the same cases many times.
        key = fingerprint((handle, arguments))
        self.count += 1
        if key not in self._asked:
            if len(self._asked) >= _MOST_KEPT:
                del self._asked[next(reversed(self._asked))]  # the first cases are the ones rerun
            call = cell([handle, np.full((1, 1), float(self._outputs(handle.code))), *arguments])
            self._asked[key] = handle, tuple(arguments), self._ask(call)
        return _values(self._asked[key])

    def _ask(self, call: Value) -> Value:
        # The port has a temporary folder of its own, which is emptied between its calls.
        ports, tempfile.tempdir = tempfile.tempdir, self._temporary
        try:
            self._session = self._session or self._new_session()
            return self._session.ask("evaluate", {"call": call})["answer"]
        finally:
            tempfile.tempdir = ports

    def close(self) -> None:
        evaluator.set(self._outer)
        if self._session:
            self._session.close(reusable=False)  # it was started among the port's settings

    def _outputs(self, code: str) -> int:
        """Returns how many outputs to ask a handle for.

        Octave gives fewer if its function has fewer.
        """
        called = _CALLED.fullmatch(code)
        if called and called[1] == "deal":
            return len(list(statements(called[2] or "", "inputs", ","))) or 1
        return self._most_taken

    @functools.cached_property
    def _most_taken(self) -> int:
        """The most outputs that the original's code takes from any handle that it calls."""
        counts = [1]
        for source in (self._target.source, *self._target.files.values()):
            held = {*source.parameters, *source.assigned, "feval", "eval"}
            taken = (listed for listed, name in _SEVERAL.findall(source.code) if name in held)
            counts += [len(re.findall(r"[\w.]+(?:\([^)]*\))?|~", listed)) for listed in taken]
        return max(counts)


class _Remembered:
    def __init__(self, asked: Sequence[Asked], redefined: frozenset[str]) -> None:
        self._asked = {fingerprint(call[:2]): call for call in asked}
        self.redefined = redefined

    def evaluate(self, handle: Handle, arguments: Sequence[Value]) -> list[Value]:
        if (call := self._asked.get(fingerprint((handle, arguments)))) is None:
            raise Unplayable(
                f"the port calls {handle.code} with arguments that were not recorded, and only "
                "Octave can evaluate it. Check it without --replay, or record it again"
            )
        return _values(call)


@contextlib.contextmanager
def remembered(asked: Sequence[Asked], target: Target) -> Iterator[None]:
    """Within this, handles answer the calls that were recorded, with no Octave."""
    token = evaluator.set(_Remembered(asked, _own_functions(target)))
    try:
        yield
    finally:
        evaluator.reset(token)


def _own_functions(target: Target) -> frozenset[str]:
    return frozenset(file.stem for folder in target.folders for file in folder.glob("*.m"))


def _values(call: Asked) -> list[Value]:
    """Returns the outputs of a remembered call, or raises the error that it ended in."""
    handle, _, answer = call
    if isinstance(answer, str):
        raise HandleError(f"{handle.code}: {one_line(answer)}")
    return list(answer.flat)
