"""Each ground of the rounding rule has a right port that is a false alarm without it."""

import zlib

import numpy as np
import pytest
from scipy import linalg, signal, special

from pyml.parity.compare.rounding import rule
from pyml.parity.compare.rounding.probes import STAGES, Purpose
from pyml.parity.core.model import Pair, Settings
from pyml.parity.engine.verify import verify


def root_through_eigh(A):
    values, V = np.linalg.eigh(A)
    return V * np.sqrt(values) @ V.T


# An original, a right port, their inputs, and how many cases it takes.
EXAMPLES = {
    "noise of the original": (
        "@(z) log(1 - 1 / (1 + exp(-z)))",
        lambda z: -np.logaddexp(0, z),
        "z in -25..25",
        20,
    ),
    "normwise stability": ("@(A) sqrtm(A)", root_through_eigh, "A(3,3) spd", 200),
    "rounded constants": (
        "@(b) (hilb(5) * 0.3) \\ b",
        lambda b: linalg.invhilbert(5) / 0.3 @ b,
        "b(5)",
        60,
    ),
    "noise of the port": ("@(x, h) conv(x, h)", signal.fftconvolve, "x(n); h(k)", 100),
    "pi in the port": (
        "@(s) cosd(90 * strcmp(s, 'up'))",
        lambda s: np.cos(np.radians(90 * (s == "up"))),
        "s in {'up', 'on'}",
        2,
    ),
    "exact zero": ("@(x) 0 * x", lambda x: np.sin(x) ** 2 + np.cos(x) ** 2 - 1, "x in 0..3", 20),
    "absorption": ("@(z) log(1 + exp(-z))", lambda z: np.log1p(np.exp(-z)), "z in 0..60", 20),
    "cancellation": (
        "@(s) diff(erf((-7:7) / s / sqrt(2))) / sum(diff(erf((-7:7) / s / sqrt(2))))",
        lambda s: (w := np.diff(special.ndtr(np.arange(-7, 8) / s))) / w.sum(),
        "s in 0.5..1",
        60,
    ),
    "accumulation": (
        "@(x, n) x * sum(0.1 * ones(1, floor(n)))",
        lambda x, n: x * n / 10,
        "x; n integer in 20000..30000",
        10,
    ),
    "pole": ("@(d) tand(d)", lambda d: np.tan(np.radians(d)), "d in {30, 45, 60, 90}", 4),
    "jump": (
        "@(x) double(x ^ 2 > 2)",
        lambda x: float(x > np.sqrt(2)),
        "_k integer in 1..9; let x = sqrt(_k)",
        9,
    ),
}
# Whether these need their ground depends on the last bits of Octave's linear algebra.
SEEN_ON_OCTAVE_7 = ("normwise stability", "rounded constants")


def checked(name):
    original, port, inputs, cases = EXAMPLES[name]
    settings = Settings(cases, seed=1, explain=False, explore=False)
    return verify(Pair(name, original, port, inputs), settings)


@pytest.mark.parametrize("ground", rule.GROUNDS, ids=lambda ground: ground.name)
def test_a_right_port_is_a_false_alarm_without_its_ground(ground, monkeypatch):
    result = checked(ground.name)
    assert result.verdict == "agree", result
    if ground.name in SEEN_ON_OCTAVE_7 and not result.octave.startswith("7."):
        return
    monkeypatch.setattr(rule, "GROUNDS", [other for other in rule.GROUNDS if other is not ground])
    assert checked(ground.name).verdict == "differ"


def test_every_example_has_its_ground():
    assert [ground.name for ground in rule.GROUNDS] == list(EXAMPLES)


def test_probes_keep_the_names_under_which_recordings_store_them():
    probes = [probe for stage in STAGES for probe in stage]
    names = ",".join(probe.name for probe in probes)
    assert zlib.crc32(names.encode()) == 2044841173, names
    assert {probe.purpose for probe in probes} == set(Purpose)


@pytest.mark.parametrize("tail", [1e-20, 1e-60])
def test_an_accurate_tail_beside_a_peak_is_no_cancellation(tail):
    pair = Pair("tail", f"@(x) [x, {tail} * x]", lambda x: np.array([x, 0.0]), "x in 1..2")
    assert verify(pair, Settings(20, seed=1, explain=False)).verdict == "differ"
