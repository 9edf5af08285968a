"""Differences of interface: those that only route a value are adopted, and the rest proposed."""

import json

import numpy as np
import pytest

from pyml.parity import check


@pytest.fixture
def on_calls(pyml, write):
    """Check a port `f` of an original `f` on a demo's calls, and give its JSON."""

    def on_calls(original, port, demo):
        write("f.m", original)
        write("port.py", f"import numpy as np\n{port}\n")
        write("parity.toml", '[[pair]]\noriginal = "f.m"\nport = "port.py:f"\n')
        assert pyml("capture", demo).returncode == 0
        return json.loads(pyml("check", "--seed", 1, "--cases", 20, "--json", "-").stdout)["pairs"][
            0
        ]

    return on_calls


@pytest.mark.parametrize(("power", "verdict"), [(2, "agree"), (3, "differ")])
def test_arguments_in_another_order_go_by_name(power, verdict):
    def port(theta, X, y):
        return np.sum((X @ theta - y) ** power)

    original = "@(X, y, theta) sum((X * theta - y) .^ 2)"
    result = check(original, port, "X(m,n); y(m); theta(n)", seed=1, cases=30)
    assert (result.verdict, 'theta = "keyword theta"' in str(result)) == (verdict, True)


def test_places_that_are_right_are_kept_whatever_the_names():
    result = check("@(x, y) x - y", lambda y, x: y - x, "x; y", seed=1, cases=30)
    assert (result.verdict, result.notes) == ("agree", [])


@pytest.mark.parametrize(("degree", "verdict"), [("np.pi / 180", "agree"), ("1 / 57", "differ")])
def test_a_flag_word_becomes_a_keyword(on_calls, degree, verdict):
    original = "function c = f(a, varargin)\nif nargin > 1, a *= pi / 180; end\nc = cos(a);\n"
    port = f"def f(a, b=None, unit='rad'):\n    return np.cos(a * dict(rad=1, deg={degree})[unit])"
    port = port.replace("dict(rad=1, deg=", "{'rad': 1, 'deg': ").replace(")[unit]", "}[unit]")
    assert on_calls(original, port, "f(0.3); f(30.5, 'deg'); f(45.5, 'deg');")["verdict"] == verdict


def test_options_become_keywords_and_an_empty_argument_the_default(on_calls):
    original = "function y = f(x, k, o)\nif isempty(k), k = 2; end\ny = k * o.gainFactor * x;\n"
    port = "def g(x, gain_factor=1.0):\n    return gain_factor * x\n"
    port += "def f(x, k=2, **more):\n    return k * g(x, **more)"
    demo = "for n = 1:4, f([1; 2.5] * n, [], struct('gainFactor', n / 3)); end"
    assert on_calls(original, port, demo)["verdict"] == "agree"


def test_counting_from_0_is_proposed_and_kept_only_by_accept(on_calls, pyml):
    original = "function n = f(x)\n[~, n] = max(x);\n"
    pair = on_calls(original, "def f(x):\n    return np.argmax(x)", "f([1.5 3 4]); f([1 1.5 7]);")
    assert (pair["verdict"], pair["proposals"]) == ("inconclusive", ['n = "index"'])
    assert pyml("accept").returncode == 0
    assert "agrees" in pyml("check", "--seed", 1, "--cases", 10).stdout


def test_a_count_that_is_one_too_small_differs(on_calls):
    original = "function n = f(x)\nn = sum(x > 2);\n"
    pair = on_calls(
        original, "def f(x):\n    return np.sum(x > 2) - 1", "f([1.5 3 4]); f([3 2.5 7]);"
    )
    assert (pair["verdict"], pair["proposals"]) == ("differ", [])


def test_no_convention_hides_a_name_error(on_calls):
    port = "def f(x, k):\n    return x * (kk if isinstance(k, int) else k)"
    pair = on_calls("function y = f(x, k)\ny = x * k;\n", port, "f(1.5, 2); f(2.5, 3); f(3.5, 4);")
    assert "NameError" in pair["counterexample"]["message"]


@pytest.mark.parametrize(("factor", "verdict"), [(3, "inconclusive"), (4, "differ")])
def test_a_port_that_returns_only_the_second_output(write, factor, verdict):
    file = write("f.m", "function [a, b] = f(x)\na = 2 * x;\nb = 3 * x;\n")
    result = check(file, lambda x: factor * x, "x in 1..2", seed=1, cases=20)
    assert result.verdict == verdict
    assert ('outputs = "~; b"' in map(str, result.proposals)) == (verdict == "inconclusive")


@pytest.mark.parametrize(("sign", "verdict"), [(1, "agree"), (-1, "differ")])
def test_a_graphics_handle_stands_for_its_figure(write, sign, verdict):
    def port(y):
        import matplotlib.pyplot as plt

        return plt.plot(y, sign * y)[0], 2 * y

    file = write("f.m", "function [h, z] = f(y)\nz = 2 * y;\nh = plot(y, y);\n")
    assert check(file, port, "y(3) in 1..2", seed=1, cases=10).verdict == verdict


@pytest.mark.parametrize("sizes", ["m integer in 2..3; n integer in 2..3", "m in {3}; n in {3}"])
@pytest.mark.parametrize(("axis", "verdict"), [(0, "agree"), (None, "differ")])
def test_a_square_draw_is_dealt_as_the_others_are(sizes, axis, verdict):
    def port(m, n, rng):
        return np.resize(rng.random((int(n), int(m))).T.cumsum(axis), (int(m), int(n)))

    assert check("@(m, n) cumsum(rand(m, n))", port, sizes, seed=1, cases=40).verdict == verdict


@pytest.mark.parametrize(("sign", "verdict"), [(1, "inconclusive"), (-1, "differ")])
def test_a_solvers_tolerance_is_proposed_beside_a_real_fault(sign, verdict):
    # It has no source, like a compiled solver, so no edit of it can close the gap.
    port = eval(f"lambda a: (a**0.5 * (1 + 3e-9), {sign} * a)", {})
    original = "@(a) deal(fzero(@(x) x ^ 2 - a, [0 10]), a)"
    result = check(original, port, "a in 1..9", "x; b", seed=1, cases=30)
    assert result.verdict == verdict, result.report
    assert "x rtol" in str(*result.proposals)


def test_options_become_keywords_though_the_smallest_call_fails_anyway(on_calls):
    original = "function y = f(x, o)\ny = o.gain * x;\n"
    port = "def f(x, *, gain):\n    return gain * x + 0 / (len(x) - 2)"
    demo = "for n = 2:5, f((1:n)' / 3, struct('gain', n / 3)); end"
    difference = on_calls(original, port, demo)["counterexample"]
    assert "ZeroDivisionError" in str(difference) and not difference["others"]


@pytest.mark.parametrize(("sign", "verdict"), [(1, "agree"), (-1, "differ")])
def test_guessed_vectors_go_as_columns_to_a_port_that_takes_no_other(sign, verdict):
    def port(v):
        return sign * np.vstack([v, np.ones((1, 1))])

    assert check("@(v) [v(:); 1] + 0 * v(3)", port, seed=1, cases=30).verdict == verdict


@pytest.mark.parametrize(("factor", "status"), [(2, 0), (3, 1)])
def test_proposed_outputs_hold_for_calls_that_cannot_give_them_all(on_calls, pyml, factor, status):
    original = "function [a, b, c] = f(x)\ns.c = x; a = 2 * s.c;\nif x > 5, b = x; c = x; end\n"
    port = f"def f(x):\n    return (2 * x, x) if x > 5 else {factor} * x"
    on_calls(original, port, "f(1.5); f(2.5); f(3.5); [a, b] = f(6.5); [a, b] = f(7.5);")
    assert 'outputs = "a; b"' in pyml("accept").stdout
    assert pyml("check", "--cases", 20).returncode == status
