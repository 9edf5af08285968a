"""What the rounding rule forgives, each beside a wrong twin that it must not."""

import math

import numpy as np
import pytest
from scipy import linalg, signal

from pyml.parity import check
from pyml.parity.core.model import Evidence, Pair, Sample, Settings
from pyml.parity.core.target import resolve
from pyml.parity.engine.edges import difference_near
from pyml.parity.engine.ledger import Searched
from pyml.parity.engine.prepare import live
from pyml.parity.engine.verify import verify
from pyml.parity.sides.octave.original import Original
from pyml.parity.sides.port import load


def ruled(original, port, inputs, cases=None, seed=1):
    """The verdict alone, with no steering, shrinking or explaining."""
    settings = Settings(cases, seed, explain=False, explore=False)
    return verify(Pair("pair", original, port, inputs), settings)


def round_half_away(x):
    part, whole = np.modf(x)
    return whole + np.sign(part) * (abs(part) >= 0.5)


def stable_small_root(b, c):
    return -2 * c / (b + math.sqrt(b * b - 4 * c))


def off_by_20_ulps(y):
    return y + 20 * np.spacing(y)


TWINS = {
    "an exact zero for sin(pi), not a short table": (
        "@(x, k) x * sin((k - 1) * pi / 4)",
        "x in 0..40; k index in 1..5",
        lambda x, k: x * [0, 0.5**0.5, 1, 0.5**0.5, 0][k],
        lambda x, k: x * [0, 0.70710678, 1, 0.70710678, 0][k],
    ),
    "cents on a large sum are not noise": (
        "@(x) floor(x * 100) / 100",
        "x(m) in 1e6..1e7",
        lambda x: np.floor(x * 100) * 0.01,
        lambda x: np.round(x * 100) / 100,
    ),
    "nor is a step in whole-number arithmetic": (
        "@(n, d) fix(n * 1000 / 7) + d",
        "n integer in 10000..90000; d integer in 1..28",
        lambda n, d: n * 1000 // 7 + d,
        lambda n, d: round(n * 1000 / 7) + d,
    ),
    "nor a step in a random number": (
        "@() floor(1e6 * rand) / 3",
        "",
        lambda rng: int(1e6 * rng.random()) / 3,
        lambda rng: round(1e6 * rng.random()) / 3,
    ),
    "nor a step in single precision": (
        "@(x) floor(x * 10)",
        "x(m) single in 1e3..2e3",
        lambda x: np.floor(x * 10),
        lambda x: np.round(x * 10),
    ),
    "cancellation on whole inputs, not one term short": (
        "@(n, d) 1 - prod(1 - (0:n-1) / d)",
        "n integer in 1..50; d integer in 100..1000000",
        lambda n, d: -np.expm1(np.log1p(-np.arange(n) / d).sum()),
        lambda n, d: -np.expm1(np.log1p(-np.arange(n - 1) / d).sum()),
    ),
    "equal, not nearly equal": (
        "@(a, b) (a - b) / (a + b)",
        "a in 1..3; b in 1..3",
        lambda a, b: a / (a + b) - b / (a + b),
        lambda a, b: 0.0 if np.isclose(a, b) else (a - b) / (a + b),
    ),
    "summation order, not float32": (
        "@(x) sum(x)",
        "x(n)",
        lambda x: sum(x[::-1]),
        lambda x: x.astype(np.float32).sum(),
    ),
    "exact summation, not an added 1e-9": (
        "@(x) sum(x)",
        "x(n)",
        math.fsum,
        lambda x: x.sum() + 1e-9,
    ),
    "an FFT, not a shift": (
        "@(x, h) conv(x, h)",
        "x(n); h(k)",
        signal.fftconvolve,
        lambda x, h: np.convolve(x, h[::-1]),
    ),
    "another factorisation, not jitter": (
        "@(A, b) A \\ b",
        "A(n,n) spd; b(n)",
        lambda A, b: linalg.cho_solve(linalg.cho_factor(A), b),
        lambda A, b: np.linalg.solve(A + 1e-12 * np.eye(len(b)), b),
    ),
    "all of pi, not nine digits": (
        "@(d) sin(d * pi / 180)",
        "d in -360..360",
        lambda d: np.sin(np.radians(d)),
        lambda d: np.sin(d * 3.14159265 / 180),
    ),
    "a more accurate port, not a guard": (
        "@(z) log(1 - 1 / (1 + exp(-z)))",
        "z in -25..25",
        lambda z: -np.logaddexp(0, z),
        lambda z: np.log(1 - 1 / (1 + np.exp(-z)) + 1e-13),
    ),
    "two passes, not one": (
        "@(x) var(x, 1)",
        "x(n)",
        np.var,
        lambda x: np.mean(x**2) - np.mean(x) ** 2,
    ),
    "log1p, not log(1 + x)": ("@(x) log1p(x)", "x in 0..1", math.log1p, lambda x: math.log(1 + x)),
    "a stable root, not the other one": (
        "@(b, c) (-b + sqrt(b^2 - 4*c)) / 2",
        "b in 3..1e4; c in 0.001..2",
        stable_small_root,
        lambda b, c: -c / b,
    ),
    "halves away from zero, not to even": ("@(x) round(x)", "x(n)", round_half_away, np.round),
    "cents, not their absence": (
        "@(x) round(x * 100) / 100",
        "x in 1e4..1e5",
        lambda x: round_half_away(x * 100) / 100,
        lambda x: x,
    ),
    "a small element beside a large one": (
        "@(x) [1e15 * x; x]",
        "x in 1..2",
        lambda x: [x / 1e-15, x],
        lambda x: [1e15 * x, x + 1e-10],
    ),
    "single precision, not half": (
        "@(x) sum(x)",
        "x(n) single in 0..100",
        lambda x: x.sum(dtype=float),
        lambda x: x.astype(np.float16).sum(),
    ),
    "noise from whole numbers, not a bias": (
        "@(k) sum(k - mean(k))",
        "k(n) integer in -100..100",
        lambda k: 0.0,
        lambda k: 1e-9,
    ),
    "exact whole-number chaos": (
        "@(k) mod(mod(k * 16807, 65537) * 16807, 65537) / 65537",
        "k integer in 1..60000",
        lambda k: k * 16807**2 % 65537 / 65537,
        lambda k: k * 16807**2 % 65537 / 65537 if k % 50 else 0.5,
    ),
    "a guard for constant data, not another": (
        "@(x) ifelse(max(x) == min(x), 0.5, (x(1) - min(x)) / (max(x) - min(x)))",
        "x(n) in 1.1..9; size n in 3..9",
        lambda x: (x[0] - x.min()) / np.ptp(x) if np.ptp(x) else 0.5,
        lambda x: (x[0] - x.min()) / np.ptp(x) if np.ptp(x) else 0.0,
    ),
    "a comparison that rounding decides, not a real tie": (
        "@(x) x > mean(x)",
        "x(n)",
        lambda x: x > math.fsum(x) / len(x),
        lambda x: x >= math.fsum(x) / len(x),
    ),
    "floor of a quotient, not floor division": (
        "@(a, b) floor(a ./ b)",
        "a(n); b(n) nonzero",
        lambda a, b: np.floor(a / b),
        lambda a, b: a // b,
    ),
    "a tiny answer that is not noise": (
        "@(x) eps(x)",
        "x",
        lambda x: np.spacing(abs(x)),
        np.spacing,
    ),
    "an ill-conditioned constant, not another matrix": (
        "@(b) hilb(6) \\ b",
        "b(6)",
        lambda b: linalg.invhilbert(6) @ b,
        lambda b: linalg.solve(linalg.hilbert(6) + 1e-11 * np.eye(6), b),
    ),
    "20 ulps in every case": (
        "@(r) pi * r .^ 2",
        "r(n)",
        lambda r: r * np.pi * r,
        lambda r: off_by_20_ulps(np.pi * r * r),
    ),
    "the same in single precision": (
        "@(r) pi * r .^ 2",
        "r(n) single",
        lambda r: r * np.pi * r,
        lambda r: off_by_20_ulps(np.pi * r * r),
    ),
    "a rare 1 in a whole product": (
        "@(a, b) a * b",
        "a integer in 1..30000000; b integer in 1..30000000",
        lambda a, b: a * b,
        lambda a, b: a * b + (a * b > 6e14),
    ),
    "the sign of a tiny element": (
        "@(r) [r; 1/r; 1/r^2]",
        "r in 1e5..1e6",
        lambda r: [r, 1 / r, r**-2],
        lambda r: [r, 1 / r, -1 / r**2],
    ),
    "a remnant of pi in the port, not a short pi": (
        "@(s) 9.8e6 * cosd(90 * strcmp(s, 'up'))",
        "s in {'up', 'on'}",
        lambda s: 9.8e6 * np.cos(np.radians(90 * (s == "up"))),
        lambda s: 9.8e6 * np.cos(1.5707963268 * (s == "up")),
    ),
    "a grid that no input moves": (
        "@(a, n) a * linspace(-1, 1, n)",
        "a; n integer in 2..200",
        lambda a, n: a * np.linspace(-1, 1, n),
        lambda a, n: a * np.linspace(-1, 1, n).round(12),
    ),
    "empty arrays": (
        "@(A) isempty(A) + sum(A(:))",
        "A(m,n); size m in 0..3; size n in 0..3",
        lambda A: (A.size == 0) + A.sum(),
        lambda A: (len(A) == 0) + A.sum(),
    ),
    "a closed form for a loop that no input shakes": (
        "@(x, n) x * sum(0.1 * ones(1, floor(n)))",
        "x; n integer in 2000..3000",
        lambda x, n: x * n / 10,
        lambda x, n: x * n * 0.100000000001,
    ),
    "Inf, not a stand-in for it": (
        "@(x) x",
        "x(n) inf",
        lambda x: x + 0,
        lambda x: np.clip(x, -1e308, 1e308),
    ),
    "a small steady bias": (
        "@(x) exp(x)",
        "x in -1..1",
        lambda x: math.e**x,
        lambda x: math.exp(x) * (1 + 3e-13),
    ),
}


@pytest.mark.parametrize(("original", "inputs", "right", "wrong"), TWINS.values(), ids=TWINS)
def test_what_rounding_excuses(original, inputs, right, wrong):
    result = ruled(original, right, inputs, cases=200)
    assert result.verdict == "agree", result
    assert ruled(original, wrong, inputs).verdict == "differ"


def test_remnants_of_zero_that_partly_cancel():
    original, x = "@(x) x' * cos([3; 1] * pi / 2)", np.array([8.001, 23.8])
    result = check(original, lambda x: 0.0, examples=[(x,)])
    assert (result.verdict, result.cases) == ("agree", 1)


def test_two_bases_of_a_repeated_eigenvalue_agree():
    def verdict(port):
        inputs = "A(n,n) symmetric; size n in 2..4"
        return check("@(A) eig(A, 'vector')", port, inputs, "V up to sign; d", cases=300, seed=1)

    def by_svd(A):
        shift = 2 * abs(A).sum()
        V, d, _ = np.linalg.svd(A + shift * np.eye(len(A)))
        return V[:, ::-1], d[::-1] - shift

    result = verdict(by_svd)
    assert (result.verdict, result.evidence.excused > 0) == ("agree", True), result
    assert verdict(lambda A: (by_svd(A)[0].T, by_svd(A)[1])).verdict == "differ"


def test_a_field_that_is_always_excused_is_not_compared(write):
    code = "function r = f(x)\nr.same = x * (1:9);\n"
    code += "for k = 1:100, x = 4 * x * (1 - x); end\nr.wild = x;\nend"

    def port(x):
        same = x * np.arange(1, 10)
        for _ in range(100):
            x = 4 * x - 4 * x * x
        return {"same": same, "wild": x}

    result = check(write("f.m", code), port, "x in 0.26..0.49", seed=1, cases=20)
    assert result.verdict == "inconclusive"
    assert "r.wild was ill-conditioned" in result.reason


def test_the_clock_has_no_say_in_a_ruling(monkeypatch):
    monkeypatch.setattr(
        Original, "seconds_per_case", property(lambda _: 0.06, lambda *_: None), False
    )
    original = "@(z) log(1 - 1 / (1 + exp(-z)))"
    result = ruled(original, lambda z: -np.logaddexp(0, z), "z in 0..30", cases=40)
    assert result.verdict == "agree"


def test_a_port_that_never_ends_on_a_probe_is_still_judged():
    def factorial(n):
        product = 1
        while n != 0:
            product, n = product * n, n - 1
        return product + (product > 1e5)

    assert ruled("@(n) prod(1:n)", factorial, "n integer in 0..12").verdict == "differ"


def test_chaos_is_no_evidence(write):
    file = write("f.m", "function x = f(x)\nfor k = 1:100, x = 4 * x * (1 - x); end\nend")

    def port(x):
        for _ in range(100):
            x = 4 * x - 4 * x * x
        return x

    result = check(file, port, examples=[(x,) for x in np.linspace(0.11, 0.89, 12)])
    assert result.verdict == "inconclusive"
    assert "ill-conditioned" in result.reason


def test_a_gap_that_nothing_can_measure_is_not_decided():
    assert check("@() sum(0.1 * ones(1, 1e6))", lambda: 1e5, "").verdict == "inconclusive"
    assert check("@() sum(0.1 * ones(1, 1e6))", lambda: 1e5 + 0.1, "").verdict == "differ"


def test_an_agreement_says_what_it_rests_on():
    result = check("@(x) sum(x)", math.fsum, "x(n)", seed=1)
    assert result.cases == 1000
    assert 0 < result.evidence.largest_gap <= result.evidence.allowed
    assert result.evidence.families["ties"]


def test_mostly_rejected_inputs_are_steered_toward_those_accepted():
    original = "@(A) trace(A^1)"  # square matrices only
    result = check(original, np.trace, "A(m,n); size m in 2..8; size n in 2..8", seed=1, cases=500)
    assert (result.verdict, result.cases) == ("agree", 500)
    assert result.evidence.rejected > 100
    assert result.evidence.accepted_by_port


def test_a_small_domain_is_covered_whole():
    result = check("@(k, how) k", lambda k, how: k, "k integer in 1..300; how in {'a','b'}")
    assert (result.verdict, result.cases, result.evidence.whole_domain) == ("agree", 600, True)
    wrong = check(
        "@(k, how) k", lambda k, how: k + (k * 7 == 1939), "k integer in 1..300; how in {'a','b'}"
    )
    assert wrong.counterexample.args == (277, "a")


def test_nothing_to_compare_never_agrees(write):
    file = write("f.m", "function f(x)\nend")
    assert check(file, lambda x: None, "x", cases=20).verdict == "inconclusive"
    assert check("@(x) x", lambda x: x, "x", "~", cases=20).verdict == "inconclusive"
    assert check("@(x) x", lambda x: x, "x; where x > 1e7", cases=20).verdict == "inconclusive"


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("inputs", ["a; b nonzero", "a(n); b(n) nonzero"])
def test_floor_division_of_reals_is_caught_on_any_seed(inputs, seed):
    result = ruled("@(a, b) floor(a ./ b)", lambda a, b: a // b, inputs, seed=seed)
    assert result.verdict == "differ"


def test_a_port_that_is_noisier_than_its_original_is_tried_where_it_cancels_more():
    original, inputs = "@(x) norm(x - mean(x))", "x(3) in 1..9"
    settings = Settings(seed=1, explain=False, explore=False)

    def verdict(port):
        pair = Pair("pair", original, port, inputs)
        with live(pair, resolve(pair), load(port, pair.folder, 30), settings) as ready:
            sample = Sample({}, (np.pi + np.array([[0], [1e-4], [3e-4]]),))
            (case,) = ready.supply.spec.cases([sample], [1])
            (ruling,) = rulings = ready.judge.screen([case])
            assert not ready.judge.settle(rulings)
            searched = Searched(Evidence(), noisy=[case] * ruling.is_noisy)
            return (
                "differ" if difference_near(searched, ready.judge, ready.supply.domain) else "agree"
            )

    assert verdict(lambda x: math.sqrt(3) * x.std()) == "agree"
    assert verdict(lambda x: math.sqrt(abs(x @ x - x.sum() ** 2 / 3))) == "differ"


def test_noise_that_the_original_shows_in_one_element_may_strike_another():
    """Octave 10's sqrtm leaves rounding errors of A itself, not of its root, in a few elements."""
    A = np.array([[70000, 0.5, 0], [0.5, 70000, 60000], [0, 60000, 70000]])

    def verdict(shift):
        def root(A):
            values, V = np.linalg.eigh(A)
            return V * np.sqrt(values + shift) @ V.T

        return check("@(A) sqrtm(A)", root, examples=[(A,)], seed=1).verdict

    assert (verdict(0), verdict(1e-4)) == ("agree", "differ")


@pytest.mark.parametrize("seed", range(3))
def test_an_overflow_that_needs_the_largest_size_and_values_is_caught(seed):
    original, inputs = "@(x) sum(double(x))", "x(n) uint8; size n in 1..258"
    wraps = ruled(original, lambda x: float(x.sum(dtype=np.uint16)), inputs, 40, seed)
    assert wraps.verdict == "differ"
    assert ruled(original, lambda x: float(x.sum()), inputs, 40, seed).verdict == "agree"
