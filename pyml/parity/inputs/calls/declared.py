"""What `[arguments]` says of the arguments of real calls, which their variations then explore."""

from collections.abc import Sequence

import numpy as np

from pyml.parity.core.conventions import Line
from pyml.parity.core.errors import ParityError
from pyml.parity.core.model import Case
from pyml.parity.core.spec import Variable, parse_inputs
from pyml.parity.core.values import OMITTED
from pyml.parity.core.values.paths import Path
from pyml.parity.inputs.calls.parts import Bounds

_MOST_MODELS = 6


class DeclaredArguments:
    def __init__(self, arguments: Sequence[tuple[str, str]], names: Sequence[str]) -> None:
        self.lines: list[Line] = []
        self.bounds: dict[Path, Bounds] = {}
        self._choices: dict[int, Variable] = {}
        for name, declaration in arguments:
            root, *fields = name.split(".")
            if root in names and (variable := _variable(name, declaration)):
                self._add(variable, (names.index(root), *fields))

    def with_choices(self, cases: Sequence[Case]) -> list[Case]:
        """The calls again, with each declared choice in turn."""
        return [
            case._replace(
                values=(*case.values[:place], _value(choice), *case.values[place + 1 :]),
                source="varied",
                draws=None,
            )
            for place, variable in self._choices.items()
            for case in cases[:_MOST_MODELS]
            for choice in variable.choices
            if case.values[place] is not OMITTED and isinstance(choice, str | int | float)
        ]

    def _add(self, variable: Variable, path: Path) -> None:
        self.lines += [(variable.name, w) for w in ("integer", "index") if w in variable.words]
        if variable.choices and not variable.shape and len(path) == 1:
            self._choices[int(path[0])] = variable
        elif variable.interval and not any(end.names for end in variable.interval):
            low, high = variable.bounds({})
            self.bounds[path] = float(low), float(high), variable.whole
            if not variable.whole and not variable.shape:
                self.lines.append((variable.name, "float"))


def _variable(name: str, declaration: str) -> Variable | None:
    space = "" if declaration.startswith("(") else " "
    try:
        return next(iter(parse_inputs(f"{name}{space}{declaration}").variables), None)
    except ParityError as problem:
        if "is not a size" in str(problem):  # of another argument: the calls show that bound
            return None
        raise ParityError(str(problem).replace("in inputs", "in [arguments]", 1)) from None


def _value(choice: str | float) -> object:
    if isinstance(choice, str):
        return choice
    return np.full((1, 1), choice, bool if isinstance(choice, bool) else float)
