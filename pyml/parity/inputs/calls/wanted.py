"""The real calls that a convention such as `mode = "only 'fast'"` leaves in."""

from collections.abc import Sequence

from pyml.parity.core.conventions import Conventions
from pyml.parity.core.model import Case
from pyml.parity.core.values import OMITTED, Value, paths
from pyml.parity.inputs.calls import leaves


def is_wanted(case: Case, names: Sequence[str], conventions: Conventions) -> bool:
    for name, argument in zip(names, case.values, strict=True) if conventions else ():
        for path, value in paths.walk(argument):
            only = conventions.rule(".".join([name, *(k for k in path if isinstance(k, str))])).only
            if only and value is not OMITTED and not _is_among(value, only):
                return False
    return True


def _is_among(value: Value, allowed: Sequence[str | float]) -> bool:
    if isinstance(value, str):
        return value in allowed
    return leaves.is_numbers(value) and value.shape == (1, 1) and value[0, 0] in allowed
