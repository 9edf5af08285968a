"""Arithmetic on sizes, held in postfix order so that no user text is ever run as code."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

CONSTANTS = {"pi": math.pi, "inf": math.inf, "Inf": math.inf}
FUNCTIONS: dict[str, np.ufunc] = {
    "min": np.minimum,
    "max": np.maximum,
    "floor": np.floor,
    "ceil": np.ceil,
}
OPERATORS: dict[str, np.ufunc] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
}


@dataclass(frozen=True)
class Formula:
    steps: tuple[int | float | str | np.ufunc, ...]

    @property
    def names(self) -> list[str]:
        return [step for step in self.steps if isinstance(step, str)]

    def __call__(self, sizes: Mapping[str, Any]) -> Any:
        """The value at these sizes, which may be arrays. A lone whole number stays exact."""
        if len(self.steps) == 1:
            only = self.steps[0]
            return sizes[only] if isinstance(only, str) else only
        stack: list[Any] = []
        with np.errstate(all="ignore"):
            for step in self.steps:
                if isinstance(step, np.ufunc):
                    stack[-step.nin :] = [step(*stack[-step.nin :], dtype=float)]
                else:
                    stack.append(sizes[step] if isinstance(step, str) else float(step))
        return stack[0]


def constant(number: float) -> Formula:
    return Formula((number,))
