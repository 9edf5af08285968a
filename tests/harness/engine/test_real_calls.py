"""A project is captured once, and its ports are then checked on those calls."""

import dataclasses
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from pyml.parity.app.checking import checked
from pyml.parity.core import config
from pyml.parity.core.errors import ParityError
from pyml.parity.core.model import Settings
from pyml.parity.core.values import fingerprint
from pyml.parity.engine.calls.capture import capture
from pyml.parity.engine.report.json import to_json
from pyml.parity.inputs.calls import store

ORIGINALS = {
    "pick": """function [y, k] = pick(x, at, scale)
        global GAIN
        if nargin < 3, scale = 1; end
        y = GAIN * scale * x(at);
        if nargout > 1, [~, k] = max(y); end""",
    "noisy": """function y = noisy(x, varargin)
        p = inputParser; p.addParameter('Sigma', 1); p.parse(varargin{:});
        y = x + p.Results.Sigma * randn(size(x));""",
    "entropyOf": "function h = entropyOf(p, S)\n h = -sum(p .* log(p)) + sum(diag(chol(S)));",
    "banded": "function y = banded(x)\n y = x; if x(1) > 50, y = 2 * x; end",
    "steps": "function y = steps(n)\n y = zeros(1, n); for k = 1:n, y(k) = k ^ 2; end, y = y(n);",
    "flows": """function [total, r] = flows(edges, v, opts)
        r.drop = opts.gain * (v(edges(:, 1)) - v(edges(:, 2))) .* edges(:, 3);
        r.took = cputime() + rem(now(), 1) * 1e9; total = sum(r.drop);""",
    "applied": "function y = applied(f, x)\n y = f(x) + 1;",
    "hot": "function y = hot(x)\n y = x + 1;",
}
DRIVER = """
clear all; addpath('../src'); global GAIN; GAIN = 2.5;
answer = input('Go on? ');
for n = 5:10
  x = randn(n, 1); p = rand(n, 1); A = randn(n); a = n / 3;
  [y, k] = pick(x, [1 3 n]);
  y = pick(x, [2 4], n / 7);
  noisy(x, 'Sigma', n / 7);
  entropyOf(p / sum(p), A' * A + eye(n));
  banded(10 * p);
  steps(n);
  [t, r] = flows([1 2 a; 2 n 0.5; 3 1 0.25 * a; n 4 1.5], x, struct('gain', a));
  applied(@(t) a * t, x);
end
save('results.mat', 'x');
cd ../src
for k = 1:3000, hot(k / 7); end
error('the end');
"""
PORTS = """
import numpy as np
GAIN = 1.0

def pick(x, at, scale=1):
    y = GAIN * scale * x[at]
    return y, np.argmax(y)

def pick_with_another_default(x, at, scale=2):
    return pick(x, at, scale)

def noisy(x, sigma=1):
    return x + sigma * np.random.randn(len(x))

def noisy_by_variance(x, sigma=1):
    return noisy(x, sigma**2)

def entropy_of_valid_inputs(p, S):
    assert (p > 0).all() and abs(p.sum() - 1) < 1e-9 and (S == S.T).all() and len(p) == len(S)
    return -p @ np.log(p) + np.trace(np.linalg.cholesky(S))

def flows(edges, v, *, gain):
    drop = gain * (v[edges[:, 0].astype(int)] - v[edges[:, 1].astype(int)]) * edges[:, 2]
    return drop.sum(), {"drop": drop, "took": 0.0}

def flows_otherwise(edges, v, *, gain):
    total, r = flows(edges, v, gain=gain)
    return {"fall": r["drop"]}, total
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    home = tmp_path_factory.mktemp("project")
    files = {f"src/{name}.m": code for name, code in ORIGINALS.items()}
    files |= {"tests/demo.m": DRIVER, "ports.py": PORTS}
    files["parity.toml"] = "".join(
        f'[[pair]]\noriginal = "src/{name}.m"\nport = "ports.py:{name}"\n' for name in ORIGINALS
    )
    for name, text in files.items():
        (home / name).parent.mkdir(exist_ok=True)
        (home / name).write_text(text)
    return home, capture(home / "parity.toml", [str(home / "tests/demo.m")], 120, print), files


def pair_of(project, name):
    return config.select(config.read_pairs(project[0] / "parity.toml"), name)[0]


def run(project, name, port, explain=False, **changes):
    port = port if port.startswith("lambda") else f"ports.py:{port}"
    pair = dataclasses.replace(pair_of(project, name), port=port, **changes)
    return checked(pair, Settings(cases=80, seed=1, explain=explain, explore=explain))


def test_a_driver_that_fails_keeps_its_calls_and_changes_no_file(project):
    home, summary, files = project
    assert summary.failed == {"tests/demo.m": {18: "the end"}}
    assert [summary.stored[name] for name in ("pick", "noisy", "applied")] == [12, 6, 6]
    found = {f.relative_to(home).as_posix() for f in home.rglob("*") if f.is_file()}
    assert {name for name in found if "parity.calls" not in name} == files.keys()


def test_a_call_keeps_its_outputs_globals_and_draws(project):
    calls = store.calls_of(pair_of(project, "pick"))
    assert {(len(call.values), call.asked) for call in calls} == {(2, 2), (3, 1)}
    assert {call.globals["GAIN"].item() for call in calls} == {2.5}
    first = store.calls_of(pair_of(project, "noisy"))[0]
    assert [(draw.kind, draw.values.shape) for draw in first.draws] == [("randn", (5, 1))]


def test_few_of_many_calls_are_kept_from_first_to_last(project):
    values = [call.values[0].item() for call in store.calls_of(pair_of(project, "hot"))]
    assert len(values) <= 200
    assert min(values) == 1 / 7 < 1500 / 7 < max(values)


@pytest.mark.parametrize(
    ("name", "port", "verdict"),
    [
        ("pick", "pick", "inconclusive"),  # that it counts from 0 is only proposed
        ("pick", "pick_with_another_default", "differ"),
        ("noisy", "noisy", "agree"),
        ("noisy", "noisy_by_variance", "differ"),
        ("entropyOf", "entropy_of_valid_inputs", "agree"),
        ("banded", "lambda x: x * (1 + (x[0] > 50))", "agree"),
        ("steps", "lambda n: n ** 2", "agree"),
        ("steps", "lambda n: (n + 1) ** 2", "differ"),  # a count is no position
        ("applied", "lambda f, x: f(x) + 1", "agree"),
        ("applied", "lambda f, x: f(x + 1)", "differ"),
    ],
)
def test_verdicts(project, name, port, verdict):
    result = run(project, name, port)
    assert result.verdict == verdict, result.report
    assert verdict == "differ" or result.cases > 2 * result.real_calls or name == "steps"


@pytest.mark.parametrize(("port", "source"), [("lambda x: x", "varied"), ("lambda x: -x", "real")])
def test_a_witness_is_small_and_says_where_it_was_found(project, port, source):
    result = run(project, "banded", port, explain=True)
    (pair,) = json.loads(to_json([result], 1))["pairs"]
    assert (pair["real_calls"], pair["counterexample"]["source"]) == (6, source)
    assert pair["counterexample"]["numbers"] == 2


def test_real_calls_run_before_declared_inputs(project):
    result = run(project, "banded", "lambda x: x * (len(x) < 5)", True, inputs="x(2) in 0..1")
    assert (result.verdict, result.counterexample.source) == ("differ", "real")


def test_declared_arguments_widen_the_variations(project):
    port = "lambda n: n ** 2 * (n < 15)"
    assert run(project, "steps", "lambda n: n ** 2 * (n != 17)").verdict == "agree"
    assert run(project, "steps", port, arguments=(("n", "integer in 1..30"),)).verdict == "differ"


def test_a_timing_is_named_with_the_line_that_leaves_it_out(project):
    result = run(project, "flows", "flows")
    assert result.verdict == "inconclusive"
    lines = {(proposal.key, proposal.text) for proposal in result.proposals}
    assert lines == {("r.took", "ignored"), ("edges", "index in columns 1, 2")}
    result = run(project, "flows", "flows", conventions=tuple(lines))
    assert result.verdict == "agree", result.report
    assert 'opts = "keywords"' in result.report


def test_what_could_hide_a_mistake_is_only_proposed(project):
    lines = (("took", "ignored"), ("drop", "named fall"), ("edges", "index in columns 1, 2"))
    result = run(project, "flows", "flows_otherwise", conventions=lines)
    assert result.verdict == "inconclusive"
    assert '"total, r" = "returned as r, total"' in result.report
    lines += (("total, r", "returned as r, total"),)
    assert run(project, "flows", "flows_otherwise", conventions=lines).verdict == "agree"


def test_calls_are_left_out_only_on_purpose(project):
    port = "lambda x, at: (2.5 * x[at], np.argmax(x[at]))"
    assert run(project, "pick", port).verdict == "differ"
    for line in (("nargin", "as the port takes"), ("scale", "only if omitted")):
        result = run(project, "pick", port, conventions=(line, ("at, k", "index")))
        assert result.verdict == "agree"
        assert "leaves out 6 of the 12 real calls" in result.report


def test_another_driver_adds_calls_and_the_same_one_changes_nothing(project, tmp_path):
    home = Path(shutil.copytree(project[0], tmp_path / "copy"))
    contents = []
    for _ in range(2):
        summary = capture(home / "parity.toml", ["steps(40); exit"], 60, print)
        contents.append({file.name: file.read_bytes() for file in home.glob("parity.calls/*")})
    assert (summary.stopped, summary.stored["steps"], summary.stored["pick"]) == ({}, 7, 12)
    assert contents[0] == contents[1]


def test_format_1_opens_whole(tmp_path):
    (pair,) = config.read_pairs(Path(__file__).parent / "captured" / "format1.toml")
    (call,) = store.calls_of(pair)
    expected = (np.array([[1.5, 2, np.inf]]), "text", {"n": np.array([[3]], np.int8)})
    assert fingerprint(call.values[:3]) == fingerprint(expected)
    assert call.values[3].toarray().tolist() == [[1, 0], [0, 1]]
    assert (call.values[4].code, call.values[4].captured["a"].item()) == ("@(t) a * t", 2)
    assert (call.asked, call.globals["G"].item(), call.draws[0].values.shape) == (1, 7, (1, 2))


def test_a_damaged_file_says_what_to_do(project, tmp_path):
    pair = dataclasses.replace(pair_of(project, "hot"), config=tmp_path / "parity.toml")
    store.file_of(pair).parent.mkdir()
    store.file_of(pair).write_bytes(store.file_of(pair_of(project, "hot")).read_bytes()[:-9])
    with pytest.raises(ParityError, match="damaged"):
        store.read(pair)


def test_shrinking_keeps_the_columns_of_a_table(write):
    write("demand.m", "function y = demand(T)\ny = sum(T(:, 3));\n")
    file = write("parity.toml", '[[pair]]\noriginal = "demand.m"\nport = "lambda T: T[:, 1].sum()"')
    table = "T = [(1:n)', ones(n, 1), 100 + rand(n, 1), -rand(n, 1)]"
    driver = f"for n = 4:9, {table}; demand(T); demand(T(:, 1:3)); demand([T, T]); end"
    assert not capture(file, [driver], 60, print).stopped
    (pair,) = config.read_pairs(file)
    result = checked(pair, Settings(seed=1))
    assert result.verdict == "differ" and result.counterexample.args[0].shape[1] >= 3


@pytest.fixture
def on_calls(write):
    """Capture a driver's calls of one function, and give what checks a port on them."""

    def on_calls(original, driver):
        write("f.m", original)
        file = write("parity.toml", '[[pair]]\noriginal = "f.m"\nport = "lambda: 0"')
        assert not capture(file, [driver], 60, print).stopped
        (pair,) = config.read_pairs(file)

        def run(port, **conventions):
            changed = dataclasses.replace(pair, port=port, conventions=tuple(conventions.items()))
            return checked(changed, Settings(300, seed=1))

        return run

    return on_calls


def test_arrays_that_share_out_the_nodes_are_not_varied(on_calls):
    run = on_calls(
        "function y = f(x, fixed, free)\ny = sum(x(fixed)) + 2 * sum(x(free));\n",
        "for n = 7:12, p = randperm(n); f(rand(n, 1), p(1:3), p(4:n)); end",
    )
    positions = {"fixed": "index", "free": "index"}
    assert run(lambda x, fixed, free: x.sum() + x[free].sum(), **positions).verdict == "agree"
    assert run(lambda x, fixed, free: x.sum() + x[fixed].sum(), **positions).verdict == "differ"


def test_a_length_grows_far_only_to_pass_a_number_in_the_code(on_calls):
    run = on_calls(
        "function y = f(x)\ny = max(x);\n", "for n = 5:10, f(sort(rand(n, 1)) + n / 9); end"
    )

    def by_recursion(x):
        assert (np.diff(x) >= 0).all()
        return by_recursion(x[1:]) if len(x) > 1 else x[0]

    assert run(by_recursion).verdict == "agree"
    assert run(lambda x: x[-1] if len(x) < 70 else x[0]).verdict == "differ"


def test_a_count_stays_an_int_although_a_float_would_hide_an_overflow(on_calls):
    run = on_calls("function y = f(x, n)\ny = x / prod(2:n);\n", "for n = 18:24, f(n / 7, n); end")
    assert run(lambda x, n: x / np.arange(2.0, n + 1).prod()).verdict == "agree"
    assert run(lambda x, n: x / np.arange(n + 1)[2:].prod()).verdict == "differ"


def test_a_port_may_want_as_complex_what_octave_has_made_real(on_calls):
    run = on_calls(
        "function v = f(v)\nv(1) = v(2) * 1i;\n",
        "for n = 3:8, f(rand(n, 1) + mod(n, 2) * 1i * rand(n, 1)); end",
    )

    def port(v):
        v = v.copy()
        v[:1] = v[1:2] * 1j
        return v

    assert 'v = "complex"' in str(run(port))
    assert run(port, v="complex").verdict == "agree"


def test_a_struct_may_be_a_list_of_one(on_calls):
    run = on_calls(
        "function y = f(s)\ny = sum([s.a]);\n", "for n = 1:6, f(struct('a', n / 7)); end"
    )
    assert run(lambda s: sum(item["a"] for item in s)).verdict == "agree"
    assert run(lambda s: sum(item["a"] for item in s[1:]), s="list").verdict == "differ"


def test_a_variation_that_makes_the_answer_vast_is_dropped(on_calls):
    run = on_calls(
        "function y = f(x)\ny = sum(exp(0.02 ./ x));\n", "for n = 3:8, f(0.5 + rand(n, 1)); end"
    )
    assert run(lambda x: np.exp(np.minimum(0.02 / x, 2 * 30)).sum()).verdict == "agree"
    assert run(lambda x: np.exp(np.minimum(0.02 / x, 1 / 4)).sum()).verdict == "differ"


def test_a_rigid_motion_stays_one(on_calls):
    turn = "[cos(t), -sin(t), t; sin(t), cos(t), 1 / t; 0, 0, 1]"
    run = on_calls("function U = f(T)\nU = inv(T);\n", f"for t = 0.3:3, f({turn}); end")

    def inverse(T, sign=-1):
        back = T[:2, :2].T
        return np.block([[back, sign * back @ T[:2, 2:]], [0, 0, 1]])

    assert run(inverse).verdict == "agree"
    assert run(lambda T: inverse(T, 1)).verdict == "differ"


@pytest.mark.parametrize("start", ["", "cd ..; cd(home);"])
def test_a_call_of_two_outputs_keeps_its_draws_and_its_cost(write, start):
    write("f.m", "function [a, b] = f(x)\na = x + rand();\nb = sum(sin(1:4e5));\n")
    demo = write("demo.m", f"home = pwd(); {start}\nfor k = 1:3, [a, b] = f(k); end\n")
    file = write("parity.toml", '[[pair]]\noriginal = "f.m"\nport = "lambda: 0"')
    assert not capture(file, [str(demo)], 60, print).stopped
    captured = store.read(config.read_pairs(file)[0])
    assert [(call.asked, len(call.draws)) for call in captured.calls] == [(2, 1)] * 3
    assert captured.work >= 16


def test_a_variation_that_makes_a_matrix_singular_is_dropped(on_calls):
    run = on_calls(
        "function x = f(A, b)\nx = A \\ b;\n",
        "for n = 2:7, f(magic(n + 2) / 7 + diag(1:n + 2), rand(n + 2, 1)); end",
    )
    assert run(np.linalg.solve).verdict == "agree"
    assert run(lambda A, b: np.linalg.solve(A.T, b)).verdict == "differ"


def test_a_node_is_not_varied_as_the_weights_that_other_calls_give_in_its_place(on_calls):
    run = on_calls(
        "function y = f(x, w)\nif isscalar(w), w = (1:4)' == w; end\ny = w' * x;\n",
        "for k = 1:4, f(rand(4, 1), k); f(rand(4, 1), [0; rand(3, 1)]); end",
    )

    def port(x, w, base=1):
        return w @ x if len(w) > 1 else {k + base: v for k, v in enumerate(x)}[w[0]]

    assert run(port).verdict == "agree"
    assert run(lambda x, w: port(x, w, 0)).verdict == "differ"
