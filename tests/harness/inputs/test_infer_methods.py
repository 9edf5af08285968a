"""The calls that are inferred for a class, from its own methods and from probes of it."""

import contextlib

import pytest

from pyml.parity.core.matlab.classes import classdef
from pyml.parity.core.model import Pair
from pyml.parity.core.spec import parse_inputs
from pyml.parity.core.target import resolve
from pyml.parity.engine.subjects.classes import ClassSubject
from pyml.parity.inputs.methods import infer_calls
from pyml.parity.sides.octave.original import Original
from pyml.parity.sides.port import load

# Each row has the properties, the methods, the port's methods, the declared inputs and the spec.
# Only the methods that the port has are called.
CLASSES = {
    "a size that is shared through a property and a helper": (
        "w",
        ["o = C(w)\no.w = w;", "y = run(o, x)\ny = o.inner(x);", "y = inner(o, v)\ny = o.w' * v;"],
        {"__init__": "(s, w): s.w = w", "run": "(s, x): return s.w @ x"},
        "weights(p)",
        "weights(p); call run(x(p))",
    ),
    "a place in a list that a later method fills": (
        "v = [];",
        ["y = get(o, k)\ny = o.v(k);", "add(o, x)\no.v(end + 1) = x;"],
        {"get": "(s, k): return [0][k - 1]", "add": "(s, x): pass"},
        None,
        "call get(k integer in 1..3); call add(x)",
    ),
    "the keys of a map": (
        "m",
        [
            "o = C()\no.m = containers.Map('KeyType', 'double', 'ValueType', 'any');",
            "t = has(o, k)\nt = o.m.isKey(k);",
        ],
        {"has": "(s, k): return False"},
        None,
        "call has(k integer in 1..4)",
    ),
    "the domain of a method that is not the last": (
        "",
        ["y = a(o, x)\ny = log(x);", "y = b(o, x)\ny = asin(x);"],
        {"a": "(s, x): return x", "b": "(s, x): return x"},
        None,
        "call a(x in 0.01..10); call b(x2 in -1..1)",
    ),
    "an option that is named like the constructor's argument": (
        "",
        [
            "o = C(mode)",
            "y = f(o, varargin)\np = inputParser; addParameter(p, 'mode', 'up');\n"
            "parse(p, varargin{:}); y = strcmp(p.Results.mode, 'down');",
        ],
        {"__init__": "(s, mode): pass", "f": "(s, mode='up'): return False"},
        "mode",
        "mode; call f(option mode in {'down','up'})",
    ),
}


@pytest.mark.parametrize("row", CLASSES.values(), ids=CLASSES)
def test_calls(write, tmp_path, row):
    properties, methods, ported, declared, spec = row
    functions = "".join(f"function {method}\nend\n" for method in methods)
    write(
        "C.m", f"classdef C < handle\nproperties\n{properties}\nend\nmethods\n{functions}end\nend\n"
    )
    write(
        "port.py", "class C:\n" + "".join(f" def {name}{code}\n" for name, code in ported.items())
    )
    pair = Pair("C", "C.m", "port.py:C", folder=tmp_path)
    target = resolve(pair)
    loaded = ClassSubject(target, classdef(target)).fitted(load(pair.port, tmp_path, 30))
    names = [name for name in ported if name != "__init__"]
    with contextlib.closing(Original(pair, target, 30)) as original:
        original.open()
        inferred = infer_calls(declared and parse_inputs(declared), names, original, loaded)
    assert (inferred.spec, list(inferred.omissions)) == (spec, [])
