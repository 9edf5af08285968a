"""Explanations find the arrays of a case wherever they are held."""

import numpy as np

from pyml.parity import check
from pyml.parity.core.model import Case, Form
from pyml.parity.core.values import Dictionary, Handle, StructArray, cell
from pyml.parity.explain.arguments import arguments_of, changed


def number(value):
    return np.full((1, 1), float(value))


NAMES = ("c", "s", "m", "f", "opts")
INDEX = Form("scalar", "index")
CASE = Case(
    (
        cell([number(1), "ab"]),
        StructArray(("x",), cell([{"x": number(2)}, {"x": number(3)}])),
        Dictionary(cell(["char", "any", "key"]), cell([number(4)])),
        Handle("@(x) a * x", {"a": number(5)}),
        {"f": Handle("@(x) b * x", {"b": number(6)}), "k": number(7)},
    ),
    (Form(), Form(), Form(), Form(), Form("dict", parts=(("k", INDEX),))),
)


def test_arrays_are_found_in_cells_struct_arrays_and_maps():
    found = arguments_of(NAMES, CASE)
    assert [(a.name, a.array.ravel().tolist()) for a in found] == [
        ("opts.k", [7]),
        ("c{1}", [1]),
        ("c{2}", [97, 98]),
        ("s(1).x", [2]),
        ("s(2).x", [3]),
        ("m('key')", [4]),
    ]
    assert found[0].form == INDEX


def test_only_the_named_arrays_are_changed():
    arrays = {"s(2).x": number(9), "c{2}": np.array([[98, 97]]), "m('key')": number(8)}
    c, s, m, *_ = changed(CASE, arguments_of(NAMES, CASE), arrays).values
    assert (c.flat[0], c.flat[1]) == (1, "ba")
    assert [item["x"] for item in s.items.flat] == [2, 9]
    assert m.items() == {"key": 8}
    assert CASE.values[0].flat[1] == "ab"


def test_a_cause_is_found_in_the_items_of_a_cell():
    result = check("@(c) max(c{1})", lambda c: np.sort(c[0])[-1], "c{n}(k) nan", seed=1)
    assert any("c{1} holds NaN" in found.evidence for found in result.explanations), result
