"""Names that an edit may use, where NumPy has no single call for what Octave does."""

import importlib
from typing import Any

import numpy as np


def round_half_away(x: Any) -> Any:
    whole = np.trunc(x)
    return whole + np.sign(x) * (abs(x - whole) >= 0.5)


def saturate(x: Any, dtype: Any) -> Any:
    """Returns x in an integer type, held at that type's ends as Octave does, where NumPy wraps
    round.
    """
    return np.clip(x, np.iinfo(dtype).min, np.iinfo(dtype).max).astype(dtype)


class _Scipy:
    """Imported only if an edit that names it is run."""

    def __getattr__(self, name: str) -> Any:
        return importlib.import_module(f"scipy.{name}")


HELPERS = {"np": np, "scipy": _Scipy(), "round_half_away": round_half_away, "saturate": saturate}
