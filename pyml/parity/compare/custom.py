"""Runs a user's own comparison function in the place of pyml's comparison."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pyml.parity.core.errors import ParityError
from pyml.parity.core.model import Difference, Trial
from pyml.parity.core.values.forms import to_python
from pyml.parity.sides.port import Loaded
from pyml.parity.sides.port.guard import Overran, guarded
from pyml.parity.sides.port.loading import describe


class OwnComparison:
    """Called as `function(octave, python)`, with tuples where there are several outputs.

    The answers differ if it returns something false, other than None, or fails an assertion.
    """

    def __init__(self, loaded: Loaded, timeout: float) -> None:
        self.loaded = loaded
        self._timeout = timeout
        self.label = loaded.label

    def __call__(self, trial: Trial) -> Difference | None:
        """Returns the difference that the function finds in a trial, or None if it passes."""
        original = _bundle([to_python(value) for value in trial.original.values])
        try:
            with guarded(self._timeout), self.loaded.surroundings.visible():
                answer = self.loaded.function(original, _bundle(trial.port.values))
                if answer is None or np.all(answer):
                    return None
            return Difference("custom", detail=f"{self.label} says that they differ")
        except AssertionError as problem:
            return Difference("custom", detail=f"{self.label} raises {describe(problem)}")
        except (Exception, SystemExit, Overran) as problem:
            raise ParityError(f"{self.label} failed: {describe(problem)}") from None


def _bundle(values: Sequence[Any]) -> Any:
    """Returns a single output as it is, and several as a tuple."""
    return values[0] if len(values) == 1 else tuple(values)
