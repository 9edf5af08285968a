"""Sequences of calls reach a second object, and pass the counts that the code names."""

import os
import subprocess
import sys
from dataclasses import replace

import pytest

from pyml.parity.core.model import Pair, Settings
from pyml.parity.engine.recording.record import record
from pyml.parity.engine.verify import verify
from pyml.parity.sides.octave.locate import find_octave


def classdef(properties, *methods):
    functions = "".join(f"function {method}\nend\n" for method in methods)
    return f"classdef C < handle\nproperties\n{properties}\nend\nmethods\n{functions}end\nend\n"


@pytest.fixture
def pair(write):
    def pair(original, port, inputs):
        name = "C" if original.startswith("classdef") else "f"
        folder = write(f"{name}.m", original).parent
        write("port.py", f"import collections, itertools\nimport numpy as np\n{port}\n")
        config = folder / "parity.toml"
        return Pair(name, f"{name}.m", f"port.py:{name}", inputs, None, folder, config=config)

    return pair


def checked(pair, explain=False, explore=True):
    return verify(pair, Settings(20, seed=1, explain=explain, explore=explore, recall=False))


# Each row is an original, its inputs, a port with a gap in it, and the right and the wrong filling.
SHARED = {
    "a buffer that the constructor clears": (
        classdef("v = [0 0];", "put(o, x)\no.v = [x, o.v(1)];"),
        "call put(x)",
        "ZEROS = np.zeros(2)\nclass C:\n def __init__(s): s.v = %s; s.v[:] = 0\n"
        " def put(s, x): s.v[:] = x, s.v[0]",
        *("ZEROS.copy()", "ZEROS"),
    ),
    "a setting kept on the class": (
        classdef("", "o = C(a, gain)\no.g = a * gain;", "y = scale(o, x)\ny = o.g * x;").replace(
            "properties", "properties (Access = private)\ng"
        ),
        "a; gain; call scale(x)",
        "class C:\n def __init__(s, a, *, gain): %s.g = a * gain\n def scale(s, x): return s.g * x",
        *("s", "C"),
    ),
    "defaults that the constructor updates": (
        classdef("k = 2;", "o = C(k)\nif nargin, o.k = k; end", "y = times(o, x)\ny = o.k * x;"),
        "optional k; call times(x)",
        "USUAL = {'k': 2.0}\nclass C:\n def __init__(s, k=None):\n  own = %s\n"
        "  if k is not None: own['k'] = k\n  s.k = own['k']\n def times(s, x): return s.k * x",
        *("dict(USUAL)", "USUAL"),
    ),
    "a counter that the original shares": (
        classdef("id", "o = C()\npersistent n\nif isempty(n), n = 0; end\nn = n + 1; o.id = n;"),
        None,
        "class C:\n ids = itertools.count(1)\n def __init__(s): s.id = %s",
        *("next(C.ids)", "1"),
    ),
    "a map that the original shares": (
        classdef("", "n = put(o, k)\no.m(k) = 1; n = double(o.m.Count);").replace(
            "properties",
            "properties (Access = private)\nm = containers.Map('KeyType', 'double', "
            "'ValueType', 'any');",
        ),
        "call put(k integer in 1..9)",
        "class C:\n m = {}\n def __init__(s): s.m = %s\n"
        " def put(s, k): s.m[k] = 1; return len(s.m)",
        *("C.m", "{}"),
    ),
}
HIDDEN = "properties (Access = private)"
WINDOWS = {
    "one method of several fills it": (
        classdef(
            "v = [];",
            "clear(o)\no.v = [];",
            "add(o, x)\no.v(end + 1) = x;\no.v = o.v(max(end - 2 ^ 7 + 1, 1):end);",
            "y = first(o)\ny = sum(o.v(1:min(end, 1)));",
        ).replace("properties", HIDDEN),
        "call clear; call add(x); call first",
        "class C:\n def __init__(s): s.v = collections.deque(maxlen=%s)\n"
        " def clear(s): s.v.clear()\n def add(s, x): s.v.append(x)\n"
        " def first(s): return s.v[0] if s.v else 0",
        *("128", "None"),
    ),
    "the constructor is given it": (
        classdef(
            "v = []; w",
            "o = C(w)\no.w = w;",
            "y = add(o, x)\no.v(end + 1) = x;\nif numel(o.v) > o.w, o.v(1) = []; end\ny = o.v(1);",
        ).replace("properties", HIDDEN),
        "w integer in 70..90; call add(x)",
        "class C:\n def __init__(s, w): s.v = collections.deque(maxlen=%s)\n"
        " def add(s, x): s.v.append(x); return s.v[0]",
        *("w", "None"),
    ),
    "only the port names it": (
        classdef("n = 0;", "tick(o)\no.n = o.n + 1;"),
        "call tick",
        "MOST = 200\nclass C:\n n = 0\n def tick(s): s.n = %s",
        *("s.n + 1", "(s.n + 1) % MOST"),
    ),
    "one call alone shows it": (
        classdef("n = 0;", "y = tick(o)\no.n = o.n + 1;\ny = double(~mod(o.n, 64));"),
        "call tick",
        "class C:\n n = 0\n def tick(s): s.n += 1; return %s",
        *("float(s.n % 64 == 0)", "0.0"),
    ),
    "a persistent function that can be reset": (
        "function y = f(x, how)\npersistent v\nif strcmp(how, 'reset'), v = []; end\n"
        "v = [x, v(1:min(end, 149))];\ny = v(end);\nend\n",
        "x; how in {'reset', 'add'}",
        "v = collections.deque(maxlen=%s)\ndef f(x, how):\n if how == 'reset': v.clear()\n"
        " v.append(x); return v[0]",
        *("150", "None"),
    ),
}


@pytest.mark.parametrize("name", [*SHARED, *WINDOWS])
def test_the_right_port_agrees_and_the_wrong_one_differs(pair, name):
    original, inputs, port, *fillings = (SHARED | WINDOWS)[name]
    pairs = (pair(original, port % filling, inputs) for filling in fillings)
    results = [checked(each, explore=name in WINDOWS) for each in pairs]
    assert [result.verdict for result in results] == ["agree", "differ"], results


def printed_by(witness):
    octave = find_octave()
    commands = (
        [octave.executable, "--norc", "--eval", witness.octave_code],
        [sys.executable, "-B", "-c", witness.python_code],
    )
    environments = os.environ | octave.environment, os.environ
    return [
        subprocess.run(command, capture_output=True, text=True, env=env, check=True).stdout
        for command, env in zip(commands, environments, strict=True)
    ]


def test_the_witness_and_both_reproductions_show_the_second_object(pair):
    original, inputs, port, _, wrong = SHARED["a setting kept on the class"]
    witness = checked(pair(original, port % wrong, inputs), explain=True).counterexample
    assert "other = C(" in witness.inputs["calls"]
    in_octave, in_python = printed_by(witness)
    assert f"out1 = {witness.octave}\n" in in_octave
    assert witness.python in in_python.splitlines()
    assert float(witness.octave) != float(witness.python)


def test_a_long_witness_is_cut_to_the_count_and_its_code_is_short(pair):
    original, inputs, port, _, wrong = WINDOWS["one call alone shows it"]
    witness = checked(pair(original, port % wrong, inputs), explain=True).counterexample
    assert len(witness.args[-1]) == 64
    assert max(code.count("\n") for code in (witness.octave_code, witness.python_code)) < 12
    in_octave, in_python = printed_by(witness)
    assert "out1 = 1\n" in in_octave
    assert in_python.startswith("0.0\n{'n': 64}")


@pytest.mark.parametrize("name", ["a setting kept on the class", "one call alone shows it"])
def test_a_recording_holds_these_sequences(pair, name):
    original, inputs, port, right, wrong = (SHARED | WINDOWS)[name]
    assert record(pair(original, port % right, inputs), Settings(20, seed=1)).verdict == "agree"
    replay = Settings(replay=True, explain=False)
    assert verify(pair(original, port % wrong, inputs), replay).verdict == "differ"


def test_a_count_that_is_too_large_to_pass_is_inconclusive(pair):
    original = classdef("n = 0;", "tick(o)\no.n = mod(o.n + 1, 100000);")
    declared = pair(original, "class C:\n n = 0\n def tick(s): s.n += 1", "call tick")
    result = checked(declared)
    assert (result.verdict, "100,000" in result.reason) == ("inconclusive", True), result
    result = checked(replace(declared, inputs="call tick; size calls in 0..20"))
    assert (result.verdict, "100,000" in "".join(result.notes)) == ("agree", True), result


def test_a_large_number_that_counts_nothing_is_no_obstacle(pair):
    step = "t = tick(o)\no.n = o.n + 1; o.s = mod(75 * o.s + 74, 65537); t = o.n / 44100;"
    port = "class C:\n n = s = 0\n def tick(o): o.n += 1; o.s = (75 * o.s + 74) % 65537; return "
    result = checked(pair(classdef("n = 0; s = 0;", step), f"{port}o.n / 44100", "call tick"))
    assert result.verdict == "agree", result
