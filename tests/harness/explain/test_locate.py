"""A difference is traced to the statement that causes it, on both sides."""

import json
import textwrap

import pytest
from click.testing import CliRunner

from pyml.parity import check
from pyml.parity.cli import commands
from pyml.parity.core.config import read_pairs
from pyml.parity.core.model import Settings
from pyml.parity.engine.report.json import to_json
from pyml.parity.engine.verify import verify

ORIGINAL = """\
function res = rate(x, w)
  centred = x - mean(x);
  centred = centred / 3;
  total = 0;
  for k = 1:numel(x)
    total = 0.5 * total + damped(centred(k), w);
  end
  res.score = total * w;
  res.count = numel(x);
end

function y = damped(v, w)
  y = v * exp(-w);
  if y > 0.25
    y = y - 0.125 * w;
  end
end
"""
PORT = """\
import numpy as np


def port(signal, weight):
    deviations = signal - signal.mean()
    thirds = deviations / 3
    state = 0.0
    for value in thirds:
        state = state / 2 + shrunk(value, weight)
    return {"score": weight * state, "count": len(signal)}


def shrunk(value, weight):
    out = value / np.exp(weight)
    if out > 0.25:
        out -= weight / 8
    return out
"""
INPUTS = "x(n) in -9..9; w in 0.1..2; size n in 1..6"


@pytest.fixture
def differ(tmp_path):
    def differ(*changes, original=ORIGINAL, port=PORT, inputs=INPUTS):
        for old, new in changes:
            assert old in port
            port = port.replace(old, new)
        (tmp_path / "rate.m").write_text(textwrap.dedent(original))
        (tmp_path / "rates.py").write_text(textwrap.dedent(port))
        result = check(f"{tmp_path}/rate.m", f"{tmp_path}/rates.py:port", inputs, seed=1, cases=200)
        assert result.verdict == "differ"
        return result

    return differ


@pytest.mark.parametrize(
    ("old", "new", "original_line", "port_line"),
    [
        ("signal.mean()", "np.median(signal)", 2, 5),
        ("deviations / 3", "deviations / 3 + 1e-9", 3, 6),
        ("state / 2 +", "np.tanh(state) +", 6, 9),
        ("weight * state", "state", 8, 10),
        ("np.exp(weight)", "(1 + weight)", 13, 14),
        ("out > 0.25", "abs(out) > 0.25", 14, 15),
        ("weight / 8", "weight**2 / 8", 15, 16),
    ],
)
@pytest.mark.usefixtures("no_edits")
def test_the_traces_alone_locate_a_renamed_port(differ, old, new, original_line, port_line):
    location = differ((old, new)).counterexample.location
    assert (location.original.line, location.port.line) == (original_line, port_line)


def test_a_callee_is_given_with_its_caller_and_the_edit_as_a_diff(differ):
    result = differ(("out -= weight", "out += weight"))
    location = result.counterexample.location
    assert (location.port.function, location.port.text) == ("shrunk", "out += weight / 8")
    assert [caller.line for caller in location.port.callers] == [9]
    assert [caller.line for caller in location.original.callers] == [6]
    assert result.explanations[0].diff.splitlines()[3:] == [
        "-        out += weight / 8",
        "+        out = out - weight / 8",
    ]
    written = json.loads(to_json([result], 1))["pairs"][0]["counterexample"]["location"]
    assert written["original"]["file"].endswith("rate.m")
    assert (written["original"]["line"], written["port"]["line"]) == (15, 16)


def test_the_pass_of_a_loop_is_given(differ):
    late = "state = state / 2 + shrunk(value, weight) * (1 + (value == thirds[2]))"
    result = differ(
        ("state = state / 2 + shrunk(value, weight)", late), inputs="x(4) in 1..9; w in 1..2"
    )
    assert result.counterexample.location.port.line == 9
    assert "of the loop at line 8" in str(result)


def test_a_vectorised_port_is_matched_with_a_loop(differ):
    original = """\
        function s = rate(x, w)
          s = 0;
          for k = 1:numel(x)
            d = x(k) - w;
            e = exp(-d ^ 2 / 50);
            s = s + e * x(k);
          end
        end
    """
    port = """\
        import numpy as np
        def port(x, w):
            offsets = x - w
            bell = 1 / (1 + offsets**2 / 50)
            return bell @ x
    """
    location = differ(original=original, port=port).counterexample.location
    assert (location.original.line, location.port.line) == (5, 4)


@pytest.mark.usefixtures("no_edits")
def test_steps_that_the_original_lacks_give_a_range(differ):
    port = """\
        import numpy as np
        def port(x, w):
            a = np.cos(x * w)
            b = np.hypot(a, 1.7)
            return b.sum()
    """
    result = differ(original="function y = rate(x, w)\ny = sum(x) * w;\nend\n", port=port)
    location = result.counterexample.location
    assert location.port is None
    assert {place.line for place in location.candidates} == {3, 4, 5}
    assert "uncertain" in str(result)


def test_a_crash_behind_another_failure_gets_its_line(differ):
    crash = "signal - signal.mean()\n    assert len(signal) != 5"
    result = differ(("signal - signal.mean()", crash), ("len(signal)}", "signal}"))
    first = result.counterexample
    failures = [first, *(other for other, _ in first.others if not other.follows)]
    found = {each.difference.kind: each.location.port.line for each in failures}
    assert (found["raised"], found["shape"]) == (6, 11)


def test_one_fault_in_two_guises_is_explained_once(differ):
    result = differ(("for value in thirds:", "for value in [thirds[1], *thirds[1:]]:"))
    first = result.counterexample
    assert [(other.follows, said) for other, said in first.others] == [(first.id, [])]


def test_a_changed_argument_gets_its_line(differ):
    result = differ(
        ("deviations = signal - signal.mean()", "signal -= signal.mean()"), ("deviations", "signal")
    )
    assert result.counterexample.location.port.line == 5


def test_a_library_call_is_named_with_the_option_that_reconciles_it(differ):
    original = "function y = rate(x, w)\nz = x * w;\ny = quantile(z, 0.3);\nend\n"
    port = "import numpy as np\ndef port(x, w):\n    z = w * x\n    return np.quantile(z, 0.3)\n"
    result = differ(original=original, port=port)
    assert result.counterexample.location.library == ("quantile", "np.quantile")
    assert "method='hazen'" in result.explanations[0].diff


def test_an_edit_leaves_nothing_in_a_cache(differ):
    cached = "import functools\n@functools.cache\ndef shrunk"
    result = differ(("def shrunk", cached), ("weight / 8", "weight / 4"))
    assert "out -= 0.125 * weight" in result.explanations[0].diff


def test_a_wrong_constant_is_located_where_the_module_sets_it(differ):
    result = differ(
        ("import numpy as np\n\n", "import numpy as np\nLIMIT = 0.5\n"), ("> 0.25", "> LIMIT")
    )
    assert result.counterexample.location.port.text == "LIMIT = 0.5"


def test_a_check_that_the_port_makes_too_late_is_located(differ):
    original = "function y = rate(x, w)\nif w > 1\n  error('too large');\nend\ny = x * w;\nend\n"
    port = "def port(x, w):\n    if w > 1.5:\n        raise ValueError\n    return x * w\n"
    location = differ(original=original, port=port).counterexample.location
    assert (location.original.line, location.port.line) == (2, 2)


@pytest.mark.usefixtures("no_edits")
def test_a_step_that_the_port_lacks_is_shown_in_the_original(differ):
    original = "function y = rate(x, w)\nz = x * w;\nz = z ./ (1 + z .^ 2);\ny = sum(z) + w;\nend\n"
    port = "def port(x, w):\n    z = x * w\n    y = sum(z) + w\n    return y\n"
    location = differ(original=original, port=port).counterexample.location
    assert (location.original.line, location.unported) == (3, True)


def test_a_replay_locates_by_the_port_alone(tmp_path):
    (tmp_path / "rate.m").write_text(ORIGINAL)
    (tmp_path / "rates.py").write_text(PORT)
    config = tmp_path / "parity.toml"
    config.write_text(f'[[pair]]\noriginal = "rate.m"\nport = "rates.py:port"\ninputs = "{INPUTS}"')
    assert CliRunner().invoke(commands, ["record", str(config), "--cases", "40"]).exit_code == 0
    (tmp_path / "rates.py").write_text(PORT.replace("out -= weight", "out += weight"))
    result = verify(read_pairs(config)[0], Settings(replay=True))
    location = result.counterexample.location
    assert (location.original, location.port.line) == (None, 16)


def test_a_condition_that_goes_the_originals_way_is_not_edited_to_get_round_a_fault(differ):
    original = """
        function y = rate(x, w)
          if w > 0
            y = sum(x) * w + 1;
          else
            y = sum(x * w) + 1;
          end
        end
    """
    port = """
        def port(x, w):
            if w > 0:
                y = x.sum() * w + 1
            else:
                y = (x * w).sum() + 1
            return y
    """
    result = differ(("x.sum() * w + 1", "x.sum() / w + 1"), original=original, port=port)
    assert result.counterexample.location.port.text == "y = x.sum() / w + 1"
    assert "False" not in str(result.explanations)


def test_a_condition_that_raises_is_located_at_its_own_line(differ):
    port = """
        def port(x, w):
            if x > w:
                x = x + 0
                w = w + 0
            return x * w
    """
    original = "function y = rate(x, w)\n  y = x * w;\nend\n"
    result = differ(original=original, port=port, inputs="x(3); w")
    assert result.counterexample.location.raised.text.startswith("if x > w")
