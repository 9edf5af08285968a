"""What a few real calls share by chance is let go, and what they share by design is kept."""

import json

import pytest

from pyml.parity.app.checking import checked
from pyml.parity.core import config
from pyml.parity.core.model import Settings
from pyml.parity.engine.calls.capture import capture

# The original's body, the calls, a right port that may refuse the new input, and a wrong one.
CHANCES = {
    "the other sign": (
        "y = mod(atan2(x, k), 2 * pi);",
        "f(1.5, 2.5); f(3.2, -1.1); f(0.4, 0.7);",
        "np.arctan2(x, k) % (2 * np.pi)",
        "np.arctan2(x, k)",
    ),
    "a sign that the port refuses with NaN": (
        "y = x * exp(k);",
        "f(1.5, 2.5); f(3.2, -1.1); f(0.4, 0.7);",
        "np.exp(np.log(x) + k)",
        "abs(x) * np.exp(k)",
    ),
    "a constant": ("y = k * x;", "f(1.5, 1); f(3.2, 1); f(0.4, 1);", "k * x", "x"),
    "a constant, beside random numbers": (
        "y = x + k * rand();",
        "f(1.5, 1); f(3.2, 1); f(0.4, 1);",
        "x + k * np.random.rand()",
        "x + np.random.rand()",
    ),
    "a zero": (
        "y = k * nnz(x);",
        "for n = 4:6, f(rand(n, 1), n / 7); end",
        "k * np.count_nonzero(x)",
        "k * x.size",
    ),
    "a constant column": (
        "s = std(x); y = k ./ (s + ~s);",
        "for n = 4:6, f(randn(n, 3), n / 7); end",
        "k / ((s := x.std(0, ddof=1)) + (s == 0))",
        "k / x.std(0, ddof=1)",
    ),
    "fewer rows than columns": (
        "y = k * length(x);",
        "for n = 8:10, f(randn(n, 4), n / 7); end",
        "k * max(x.shape)",
        "k * len(x)",
    ),
    "another word": (
        "y = x;\nif strcmp(k, 'up'), y = 2 * x; end\nif strcmp(k, 'down'), y = x / 2; end",
        "f(1.5, 'up'); f(3.2, 'up'); f(0.4, 'up');",
        "x * {'up': 2, 'down': 0.5}[k]",
        "2 * x",
    ),
    "an empty field": (
        "y = k * numel(strsplit(x, ','));",
        "f('a,b,c', 1.5); f('dd,e,f,g', 2.5); f('h,i,j', 0.5);",
        "k * len(re.split(',+', x))",
        "k * len(x.split(','))",
    ),
    "NaN, where the original looks for it": (
        "y = k * sum(x(~isnan(x)));",
        "for n = 4:6, f(randn(n, 1), n / 7); end",
        "k * np.nansum(x)",
        "k * np.sum(x)",
    ),
}


@pytest.fixture
def check_on(write):
    def check_on(body, calls, *ports, parameters="x, k", also="", conventions=""):
        write("f.m", f"function y = f({parameters})\n{body}\nend\n")
        table = '[[pair]]\nname = "{0}"\noriginal = "f.m"\nport = "lambda x, k, {2}: {1}"\n'
        tables = "".join(table.format(*each, also) for each in enumerate(ports))
        file = write("parity.toml", f"[conventions]\n{conventions}\n{tables}")
        capture(file, [calls], 60, print)
        settings = Settings(cases=40, seed=1, explore=False)
        return [checked(pair, settings) for pair in config.read_pairs(file)]

    return check_on


@pytest.mark.parametrize(("body", "calls", "right", "wrong"), CHANCES.values(), ids=list(CHANCES))
def test_a_silent_wrong_answer_beyond_the_calls_is_caught(check_on, body, calls, right, wrong):
    passed, failed = check_on(body, calls, right, wrong)
    assert (passed.verdict, failed.verdict) == ("agree", "differ")
    assert failed.counterexample.source == "widened"


@pytest.mark.parametrize(
    "line", ["k = \"through lambda s: {'gain': s['gain']}\"", 'offset = "not passed"']
)
def test_only_what_the_conventions_hand_to_the_port_is_widened(check_on, line):
    calls = "for x = [1.5 -3.2 0.4], f(x, struct('gain', 1, 'offset', 0)); end"
    body = "y = k.gain * x + k.offset;"
    right, wrong = check_on(body, calls, "k['gain'] * x", "x", conventions=line)
    assert (right.verdict, wrong.verdict) == ("agree", "differ")
    assert wrong.counterexample.source == "widened"


def test_a_sign_that_many_numbers_share_is_kept(check_on):
    calls = "for n = 4:6, f(rand(n, 1), n / 7); end"
    right, wrong = check_on("y = k * max(x);", calls, "k * abs(x).max()", "k * x.min()")
    assert (right.verdict, right.held, wrong.verdict) == (
        "agree",
        ("x is never negative",),
        "differ",
    )


def test_a_port_that_hangs_beyond_the_calls_still_agrees(check_on):
    port = "k * x if x > 0 else [0 for _ in iter(int, 1) if False]"
    (result,) = check_on("y = k * x;", "f(1.5, 2.5); f(3.2, -1.1); f(0.4, 0.7);", port)
    assert (result.verdict, [s.step for s in result.skipped]) == (
        "agree",
        ["going beyond the real calls"],
    )


def test_what_no_case_varied_is_listed(check_on):
    calls = "f(1.5, 'a'); f(3.2, 'a'); f(0.4, 'a');"
    (result,) = check_on("y = sqrt(x);", calls, "np.sqrt(x)", parameters="x, k, offset")
    assert result.held == ("x is never negative", "k = 'a'", "offset is never passed")
    assert "; ".join(result.held) in str(result)


DESIGNS = {
    "Hermitian pages": (
        "y = k * squeeze(x(1, 1, :) + x(1, 2, :) .* x(2, 1, :));",
        "for n = 1:7, Z = randn(3, 9) + 1i * randn(3, 9); P(:, :, n) = Z * Z'; end; f(P, 1.5);",
        "k * (x[0, 0].real + abs(x[0, 1]) ** 2)",
        "k * (x[0, 0].real + abs(x[0, 1]))",
    ),
    "a row in one call and a column in another": (
        "y = k * (x.f(2) - x.f(1));",
        "for n = 3:5, f(struct('f', rand(1, n)), n / 7); f(struct('f', rand(n, 1)), n / 9); end",
        "k * (x['f'][1] - x['f'][0])",
        "k * (x['f'][1] + x['f'][0])",
    ),
    "the same data twice": (
        "y = k * (max(x) - min(x));",
        "a = randn(20, 1); f(a, 1.5); y = f(a, 1.5);",
        "k * np.ptp(x)",
        "k * x.max()",
    ),
}


@pytest.mark.parametrize(("body", "calls", "right", "wrong"), DESIGNS.values(), ids=list(DESIGNS))
def test_near_variations_stay_valid(check_on, body, calls, right, wrong):
    passed, failed = check_on(body, calls, right, wrong)
    assert (passed.verdict, failed.verdict) == ("agree", "differ")
    assert passed.cases >= 20


def test_called_leaves_out_the_pairs_whose_inputs_would_be_guessed(pyml, write, tmp_path):
    for name in "fgh":
        write(f"{name}.m", f"function y = {name}(x)\ny = 2 * x;\nend\n")
    tables = [f'[[pair]]\noriginal = "{name}.m"\nport = "lambda x: 2 * x"\n' for name in "fgh"]
    write("parity.toml", "".join(tables) + 'inputs = "x"\n')
    assert pyml("capture", "f(1.5); f(-2.5); f(4.1);").returncode == 0
    run = pyml("check", "--called", "--cases", 30, "--json", "out.json")
    pairs = json.loads((tmp_path / "out.json").read_text())["pairs"]
    assert (run.returncode, [(p["name"], p["held"]) for p in pairs]) == (0, [("f", []), ("h", [])])
    assert "1 of 3 pairs" in run.stderr


OPTIONAL = {
    "a number": ("if nargin < 3, gain = 1; end\ny = gain * k * x;", "gain=1", "gain * k * x"),
    "a word": (
        "if nargin < 3, gain = 'low'; end\ny = k * x * (1 + strcmp(gain, 'high'));",
        "*, gain='low'",
        "k * x * (1 + (gain == 'high'))",
    ),
    "a flag in an arguments block": (
        "arguments\nx\nk\ngain = false\nend\ny = k * x * (1 + gain);",
        "gain=False",
        "k * x * (1 + gain)",
    ),
}
THREE_CALLS = "f(1.5, 2.5); f(3.2, -1.1); f(-0.4, 0.7);"


@pytest.mark.parametrize(("body", "parameter", "right"), OPTIONAL.values(), ids=list(OPTIONAL))
def test_an_optional_argument_that_no_call_passed_is_tried(check_on, body, parameter, right):
    ports = right, "k * x"
    passed, failed = check_on(body, THREE_CALLS, *ports, parameters="x, k, gain", also=parameter)
    assert (passed.verdict, failed.verdict) == ("agree", "differ")
    assert failed.counterexample.source == "widened"
    assert "gain" in failed.counterexample.inputs


def test_an_option_that_the_port_words_anew_is_only_listed(check_on):
    body = OPTIONAL["a word"][0]
    port = "k * x * (1 if quiet else 2)"
    (result,) = check_on(body, THREE_CALLS, port, parameters="x, k, gain", also="quiet=True")
    assert (result.verdict, result.held) == ("agree", ("gain is never passed",))


def test_a_widened_witness_is_shrunk(check_on):
    calls = "for n = 20:22, f(rand(n, 1), n / 7); end"
    (result,) = check_on("y = k * nnz(x);", calls, "k * x.size")
    assert result.counterexample.source == "widened"
    assert result.counterexample.inputs["x"].count(";") < 3


def test_a_recording_holds_the_widened_cases(pyml, write):
    write("f.m", "function y = f(x, k)\ny = k * x;\nend\n")
    write("port.py", "def f(x, k):\n    return k * x\n")
    write("parity.toml", '[[pair]]\noriginal = "f.m"\nport = "port.py:f"\n')
    assert pyml("capture", "f(1.5, 1); f(3.2, 1); f(0.4, 1);").returncode == 0
    assert pyml("record", "--cases", 30).returncode == 0
    write("port.py", "def f(x, k):\n    return x\n")
    run = pyml("check", "--replay")
    assert (run.returncode, "unlike the real calls" in run.stdout) == (1, True)
