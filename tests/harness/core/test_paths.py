"""One walker finds every array, wherever a value holds it."""

import numpy as np

from pyml.parity.core.values import Dictionary, Handle, StructArray, cell, fingerprint, flatten
from pyml.parity.core.values.paths import replaced, walk


def nested(*numbers):
    a, b, c, d, e = (np.full((1, 1), float(number)) for number in numbers)
    return (
        cell([a]),
        Dictionary(cell(["char", "any", "key"]), cell([b])),
        StructArray(("f",), cell([{"f": c}])),
        {"g": d},
        Handle("@(x) k * x", {"k": e}),
    )


def test_paths_lead_to_the_arrays_that_flatten_finds():
    value = nested(1, 2, 3, 4, 5)
    found = {path: item for path, item in walk(value) if getattr(item, "dtype", "") == "f8"}
    assert list(found) == [(0, 0), (1, 0), (2, 0, "f"), (3, "g"), (4, "k")]
    assert fingerprint(list(found.values())) == fingerprint(flatten(value).arrays)


def test_a_replacement_changes_only_its_own_place():
    value, nine = nested(1, 2, 3, 4, 5), np.full((1, 1), 9.0)
    changed = replaced(value, {(1, 0): nine, (4, "k"): nine})
    assert fingerprint(changed) == fingerprint(nested(1, 9, 3, 4, 9))
    assert fingerprint(value) == fingerprint(nested(1, 2, 3, 4, 5))
    assert changed[3] is value[3]
