"""A comparison that a constant would pass proves nothing."""

from dataclasses import replace

import numpy as np
import pytest
import scipy.optimize

from pyml.parity.core.model import Pair, Settings
from pyml.parity.engine.recording.record import record
from pyml.parity.engine.verify import verify

QUICK = Settings(30, seed=1, explain=False, explore=False)
BISECTION = """a = 0; b = 9;
while b - a > 1e-9, y = (a + b) / 2; if y ^ 2 > x(1), b = y; else, a = y; end, end
z = y ^ 2 - x(1);"""


def declared(write, body, port, outputs=None, **more):
    file = write("f.m", f"function [y, z] = f(x)\n{body}\nend\n")
    more |= {"folder": file.parent, "config": file.parent / "parity.toml"}
    return Pair("f", str(file), port, "x(n) in 1..9; size n in 2..6", outputs, **more)


def root_and_residual(x):
    root = scipy.optimize.brentq(lambda y: y * y - x[0], 0, 9, xtol=1e-9)
    return root, root * root - x[0]


@pytest.mark.parametrize(
    ("body", "port", "narrow", "wide"),
    [
        ("y = sin(x);", np.sin, "y atol 1e-3", "y atol 1"),
        ("y = 6.6e-34 * x;", lambda x: 6.6e-34 * x, "y rtol 1e-9", "y atol 1e-12"),
        ("y = uint8(floor(x));", lambda x: x.astype("u1"), "y atol 1", "y atol 4"),
        (
            "y = [100; 200] + x(1:2);",
            lambda x: x[:2] + np.r_[100, 200],
            "y rtol 1e-3",
            "y rtol 0.1",
        ),
        ("y = 1i * x + 1;", lambda x: 1j * x + 1, "y rtol 0.1", "y rtol 1"),
        (
            "y.a = 100 * x; y.b = mean(x);",
            lambda x: {"a": 100 * x, "b": x.mean()},
            "y atol 0.1",
            "y atol 5",
        ),
        ("fprintf('%.3f\\n', x);", lambda x: print(*x), "printed atol 0.01", "printed atol 5"),
    ],
    ids=["sizes", "tiny", "integers", "places", "complex", "field", "printed"],
)
def test_a_tolerance_must_tell_the_answers_apart(write, body, port, narrow, wide):
    results = [verify(declared(write, body, port, outputs), QUICK) for outputs in (narrow, wide)]
    assert [result.verdict for result in results] == ["agree", "inconclusive"]
    assert "a constant would pass" in results[1].reason


@pytest.mark.parametrize(
    ("body", "port", "outputs"),
    [
        ("y = x; z = 3;", lambda x: (x, 3.0), "y; z rtol 1e-6"),
        ("y = x; z = sum(x / sum(x));", lambda x: (x, 1.0), "y; z rtol 1e-6"),
        ("y = x; z = sum(x - mean(x));", lambda x: (x, 0.0), "y; z atol 1e-9"),
        (BISECTION, root_and_residual, "y atol 1e-8; z atol 1e-6"),
    ],
    ids=["constant", "one", "zero", "residual"],
)
def test_noise_is_not_variation(write, body, port, outputs):
    pair = declared(write, body, port, outputs)
    assert verify(pair, QUICK).verdict == "agree"
    assert verify(replace(pair, port=lambda x: (port(x)[0], 2.0)), QUICK).verdict == "differ"


def test_a_residual_that_the_port_only_claims_is_not_compared_in_a_replay_either(write):
    pair = declared(write, BISECTION, root_and_residual, "y atol 1e-8; z atol 1e-6")
    assert record(pair, QUICK).verdict == "agree"
    claims = replace(pair, port=lambda x: (x[0] ** 0.5, 0.0))
    assert verify(claims, Settings(replay=True)).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("compare", "verdict"),
    [
        ("np.allclose(a[0], b[0]) and np.allclose(a[1], b[1])", "agree"),
        ("np.allclose(a[0], b[0])", "agree"),
        ("np.allclose(a[0], b[0], atol=9) and np.allclose(a[1], b[1], atol=99)", "inconclusive"),
        ("np.allclose(a[0], b[0]) and np.allclose(a[1], b[1], rtol=1)", "inconclusive"),
        ("len(a[0]) == len(b[0])", "inconclusive"),
    ],
)
def test_so_must_a_comparison_function(write, compare, verdict):
    arguments = write, "y = x; z = sum(x);", lambda x: (x, x.sum())
    assert verify(declared(*arguments, compare=f"lambda a, b: {compare}"), QUICK).verdict == verdict
