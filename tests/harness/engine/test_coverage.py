import json
import re
import runpy
from pathlib import Path

import pytest

from pyml.parity import check
from pyml.parity.core import regex
from pyml.parity.core.config import read_pairs
from pyml.parity.core.coverage import Reach
from pyml.parity.core.matlab import rewrite
from pyml.parity.core.model import Settings
from pyml.parity.engine.coverage import plan, steering
from pyml.parity.engine.report.html import to_html
from pyml.parity.engine.report.json import to_json
from pyml.parity.engine.verify import verify
from pyml.parity.sides.octave.branches import OctaveBranches

RARE = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "rare_branches.py"))

ORIGINAL = """function y = level(x)
% Never above 10.
y = helper(x);
if x > 20
  y = 1;
  y = y + 1;
end
end
"""
HELPER = "function y = helper(x)\ny = x;\nif x < -5 || x > 3\n  y = 3;\nend\nend\n"
PORT = """def level(x):
    if x > 3:
        return 3
    if x < -1:
        raise ValueError("<b>")
    return x


def unrelated(x):
    return 1 if x else 2
"""


@pytest.fixture
def level(write):
    write("private/helper.m", HELPER)
    files = write("level.m", ORIGINAL), f"{write('level.py', PORT)}:level"
    return lambda inputs="x in 0..10", **more: check(*files, inputs, seed=1, cases=60, **more)


@pytest.mark.parametrize(
    "name",
    [
        *("product window", "two masks", "check digit", "left-out word"),
        *("case label", "blocks", "through let", "added closeness", "left-out cap"),
        *("pattern", "added tuple", "negative radicand"),
    ],
)
def test_a_bug_in_a_rare_branch_is_found(name, tmp_path):
    assert RARE["check_twin"](name, False, 1, tmp_path).verdict == "differ"


@pytest.mark.parametrize("stage", plan.STAGES, ids=lambda stage: stage.name)
def test_each_stage_of_steering_finds_a_bug_that_the_others_miss(stage, tmp_path, monkeypatch):
    seed = 2 if stage.example == "header bytes" else 1  # at 1, its first case happens to differ
    assert RARE["check_twin"](stage.example, False, seed, tmp_path).verdict == "differ"
    monkeypatch.setattr(steering, "STAGES", [other for other in plan.STAGES if other is not stage])
    assert RARE["check_twin"](stage.example, False, seed, tmp_path).verdict == "agree"


@pytest.mark.parametrize("name", ["product window", "threshold digit", "blocks"])
def test_a_port_that_rounds_otherwise_agrees_at_the_boundary(name, tmp_path):
    result = RARE["check_twin"](name, True, 1, tmp_path)
    assert result.verdict == "agree"
    assert not result.coverage.original.missed + result.coverage.port.missed


def test_a_pass_says_what_it_missed_on_both_sides(level):
    result = level()
    assert str(result).splitlines() == [
        "level agrees on 60 cases, reaching 6 of 8 branches of the original",
        "  Not reached: level.m:5-6 (x > 20), helper.m:3 (x < -5)",
        "  Port: 3 of 3 branches. Not reached: 1 branch that only raises",
    ]
    sides = json.loads(to_json([result], 1))["pairs"][0]["coverage"]
    keys = "reached", "total", "missed"
    assert {name: {key: side[key] for key in keys} for name, side in sides.items()} == {
        "original": {
            "reached": 6,
            "total": 8,
            "missed": [{"file": "level.m", "line": 5}, {"file": "helper.m", "line": 3}],
        },
        "port": {"reached": 3, "total": 4, "missed": [{"file": "level.py", "line": 5}]},
    }
    html = to_html([result], 1)
    assert html.count('class="missed" title="Not reached: x &gt; 20"') == 2
    assert '<span data-line="2">% Never above 10.' in html
    assert "&lt;b&gt;" in html
    stored = json.loads(json.dumps(result.coverage.original.as_data()))
    assert Reach.from_data(stored) == result.coverage.original


def test_steering_stays_within_the_inputs(level):
    assert level("x in 0..30; where x <= 20").verdict == "agree"
    assert level("x in 0..20.001").verdict == "differ"


def test_cover_is_a_gate(level):
    assert level(cover=75).verdict == "agree"
    result = level(cover=76)
    assert result.verdict == "inconclusive"
    assert "only 6 of the original's 8 branches" in result.reason


def test_what_cannot_be_measured_is_unknown():
    result = check("abs", abs, "x", seed=1, cases=20)
    assert (result.verdict, result.coverage.original, result.coverage.port) == ("agree", None, None)
    assert check("abs", abs, "x", seed=1, cases=20, cover=50).verdict == "inconclusive"


def test_a_file_that_does_not_parse_is_named_and_checked(write):
    original = write("odd.m", "function y = odd(x)\nswitch 1\ncase 1   y = x;\nend\nend\n")
    result = check(original, lambda x: x, "x", seed=1, cases=20)
    assert (result.verdict, result.coverage.original) == ("agree", None)
    assert "odd.m" in result.notes[0]


def test_traced_code_keeps_its_meaning(write):
    code = """function y = tricky(x)
      y = 0;
      e = [];
      if isempty(e) | e(1) > 0, y += 1; end
      y += sum(x > -1 & x < 1 | 1:3 == 2) + x(max(end - 1, 1)) + numel([x(1) < 0, 1 -1]);
      s = struct('name', {'a', 'b'});
      y += any(strcmp('b', {s.name}));
      k = 0;
      do k++; until k >= 2
      try, error('no'); catch problem, y += numel(problem.message); end
      switch k, case {1, 2}, y += 1; endswitch
      for (j = 1:2) y += j; endfor
    """
    port = "lambda x: sum((abs(x) < 1) | [0, 1, 0]) + x[1] + 11"
    result = check(write("tricky.m", code), port, "x(3) row in -2..2", seed=1, cases=30)
    assert result.verdict == "agree"
    assert result.coverage.original.reached > 10


def test_an_original_that_is_too_slow_for_large_inputs_is_no_error(write):
    code = "function y = subsets(x)\ny = 0;\nfor k = 1:2 ^ max(numel(x) - 38, 0)\n y = 1;\nend\n"
    assert check(write("subsets.m", code), lambda x: 1, "x(n)", seed=1, cases=20).verdict == "agree"


def test_a_seed_gives_one_result(level):
    first, second = (level("x in 0..20.001").counterexample.inputs for _ in range(2))
    assert first == second


def test_a_file_that_octave_refuses_once_instrumented_is_left_as_it_is(level, monkeypatch):
    def spoilt(self, parsed):
        extra = [rewrite.insert(len(parsed.data), "end")] * (parsed.file.name == "helper.m")
        return instrument(self, parsed) + extra * bool(instrument(self, parsed))

    instrument = OctaveBranches._instrument
    monkeypatch.setattr(OctaveBranches, "_instrument", spoilt)
    result = level()
    assert (result.verdict, result.coverage.original.total) == ("agree", 2)
    assert "helper.m" in result.notes[0]


def test_a_subfunction_is_measured_alone(write):
    file = write("main.m", "function main(x)\nif x, end\nfunction y = sub(x)\ny = x > 0;\n")
    coverage = check(f"{file}>sub", lambda x: x > 0, "x", seed=1, cases=20).coverage
    assert (coverage.original.reached, coverage.original.total) == (2, 2)


def test_the_methods_of_a_class_are_steered(write):
    write(
        "Meter.m",
        """classdef Meter < handle
          properties
            total = 0;
          end
          methods
            function add(self, x)
              if abs(x * x - 7) < 1e-6, x = 0; end
              self.total = self.total + x;
            end
          end
        end""",
    )
    code = "class Meter:\n total = 0\n def add(self, x):\n  self.total += x * (abs(x*x - 7) > 1e-6)"

    def checked(code):
        port = write("meter.py", code)
        return check(
            port.with_name("Meter.m"), f"{port}:Meter", "call add(x in 0..9)", seed=1, cases=40
        )

    assert checked(code.replace("> 1e-6", "> 1e-5")).verdict == "differ"
    assert checked(code).coverage.port.percent == 100


@pytest.mark.parametrize("pattern", [r"^0x[0-9A-F]{4}$", r"(\d+)-(?:a|b)[^a-z\d]\s?\w*\.", "a.c"])
def test_the_example_of_a_pattern_matches_it(pattern):
    assert re.fullmatch(pattern, regex.example(pattern))


def test_a_pattern_with_no_short_example_gives_none():
    assert regex.example("(") == regex.example("(a{9999}){9999}") == ""


def test_real_calls_are_steered_with_no_spec(write, pyml, tmp_path):
    write("gain.m", "function y = gain(a, b)\ny = (a + b) * (abs(a * b - 31.7) >= 1e-6);\n")
    write("gain.py", "def gain(a, b):\n    return a + b\n")
    write("driver.m", "for k = 1:12, gain(1.37 * k, 9.1 - 0.53 * mod(5 * k, 12)); end\n")
    write("parity.toml", '[[pair]]\noriginal = "gain.m"\nport = "gain.py:gain"\n')
    assert pyml("capture", "driver.m").returncode == 0
    (pair,) = read_pairs(tmp_path / "parity.toml")
    result = verify(pair, Settings(seed=1, cases=100, explain=False))
    assert (result.verdict, result.real_calls) == ("differ", 12)
    write("gain.py", "def gain(a, b):\n    return 0 if abs(a * b - 31.7) < 1e-6 else a + b\n")
    result = verify(pair, Settings(seed=1, cases=100))
    assert (result.verdict, result.coverage.original.percent) == ("agree", 100)
