"""The way to write a function handle in Python, as the code that reproduces a difference does."""

from typing import Any

from pyml.parity.core.values import Handle
from pyml.parity.core.values.forms import from_python, to_python


def handle(code: str, /, **captured: Any) -> Any:
    """Returns a callable with the values of an Octave handle, given the variables that it uses."""
    return to_python(Handle(code, {name: from_python(item)[0] for name, item in captured.items()}))
