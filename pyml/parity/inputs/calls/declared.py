"""What `[arguments]` says of the arguments of real calls, which their variations then explore."""

from collections.abc import Sequence

import numpy as np

from pyml.parity.core.conventions import Line
from pyml.parity.core.errors import ParityError
from pyml.parity.core.model import Case
from pyml.parity.core.spec import Variable, parse_inputs
from pyml.parity.core.values import OMITTED
from pyml.parity.core.values.paths import Path
from pyml.parity.inputs.limits import Limits

_CALLS_FOR_EACH_CHOICE = 6


class DeclaredArguments:
    """The lines of `[arguments]`, such as `S = "in 0..42"`, that name these arguments."""

    def __init__(self, arguments: Sequence[tuple[str, str]], names: Sequence[str]) -> None:
        self.lines: list[Line] = []  # the conventions that they imply
        self.limits: dict[Path, Limits] = {}
        self._choices: dict[int, Variable] = {}
        for name, declaration in arguments:
            root, *fields = name.split(".")
            if root in names and (variable := _variable(name, declaration)):
                self._add(variable, (names.index(root), *fields))

    def with_choices(self, cases: Sequence[Case]) -> list[Case]:
        """Returns the first few calls again, with each declared choice of an argument in turn."""
        return [
            case._replace(
                values=(*case.values[:place], _value(choice), *case.values[place + 1 :]),
                source="varied",
                draws=None,
            )
            for place, variable in self._choices.items()
            for case in cases[:_CALLS_FOR_EACH_CHOICE]
            for choice in variable.choices
            if case.values[place] is not OMITTED and isinstance(choice, str | int | float)
        ]

    def _add(self, variable: Variable, path: Path) -> None:
        """Notes what one declaration says of the value at this path: its choices, or its limits."""
        self.lines += [(variable.name, w) for w in ("integer", "index") if w in variable.words]
        if variable.choices and not variable.shape and len(path) == 1:
            self._choices[int(path[0])] = variable
        elif variable.interval and not any(end.names for end in variable.interval):
            low, high = variable.bounds({})
            self.limits[path] = Limits(float(low), float(high), variable.whole)
            if not variable.whole and not variable.shape:
                self.lines.append((variable.name, "float"))


def _variable(name: str, declaration: str) -> Variable | None:
    """Returns the variable that a line declares; None if its range depends on another argument."""
    space = "" if declaration.startswith("(") else " "
    try:
        return next(iter(parse_inputs(f"{name}{space}{declaration}").variables), None)
    except ParityError as problem:
        if "is not a size" in str(problem):  # it names a size: the calls show that bound
            return None
        raise ParityError(str(problem).replace("in inputs", "in [arguments]", 1)) from None


def _value(choice: str | float) -> object:
    """Returns a declared choice as Octave's value."""
    if isinstance(choice, str):
        return choice
    return np.full((1, 1), choice, bool if isinstance(choice, bool) else float)
