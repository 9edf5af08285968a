"""A step that is cut short is named, a witness outlives its run, and the log hides nothing."""

import json

import pytest

from pyml.parity import check
from pyml.parity.core.budget import OutOfBudget
from pyml.parity.core.errors import ParityError
from pyml.parity.core.model import Pair, Settings
from pyml.parity.core.target import resolve
from pyml.parity.engine.coverage.steering import Steering
from pyml.parity.engine.differences import witnesses
from pyml.parity.engine.prepare import live
from pyml.parity.sides.octave.original import Original
from pyml.parity.sides.port import load

RARE = "function y = rare(x)\ny = x;\nif x * 3 == 1234.5, y = 0; end\nend\n"


def raising(problem):
    def work(*arguments):
        raise problem

    return work


@pytest.mark.parametrize(
    ("problem", "said"), [(OutOfBudget(), "Raise --budget"), (ParityError("it broke"), "it broke")]
)
def test_no_pass_rests_on_steering_that_was_cut_short(write, monkeypatch, problem, said):
    monkeypatch.setattr(Steering, "run", raising(problem))
    result = check(write("rare.m", RARE), lambda x: x, "x in 0..1000", seed=1, cases=30)
    assert result.verdict == "inconclusive"
    assert "steering" in result.reason and said in result.reason


def test_a_pass_with_every_branch_reached_only_names_the_step(monkeypatch):
    monkeypatch.setattr(Steering, "run", raising(OutOfBudget()))
    result = check("@(x) 2 * x", lambda x: 2 * x, "x", seed=1, cases=30)
    assert result.verdict == "agree"
    assert [each.step for each in result.skipped] == ["steering into the branches"]
    assert "Not finished: steering" in str(result)


def test_a_difference_outlives_a_step_that_fails(monkeypatch):
    monkeypatch.setattr(witnesses, "shrink", raising(ParityError("it broke")))
    result = check("@(x) 2 * x", lambda x: 3 * x, "x", seed=1, cases=30)
    assert (result.verdict, [each.reason for each in result.skipped]) == ("differ", ["it broke"])


def test_a_difference_outlives_the_budget(monkeypatch):
    monkeypatch.setattr(witnesses._Examiner, "_study", raising(OutOfBudget()))
    result = check("@(x) 2 * x", lambda x: 3 * x, "x", seed=1, cases=30)
    assert (result.verdict, len(result.counterexample.args)) == ("differ", 1)
    assert "Not finished: explaining" in str(result)


@pytest.mark.parametrize(
    ("port", "verdict"),
    [("3 * x", "differ"), ("x.missing", "differ"), ("2 * x", "inconclusive")],
)
def test_only_a_difference_stands_with_no_time_to_run_the_original_again(
    monkeypatch, port, verdict
):
    monkeypatch.setattr(
        "pyml.parity.engine.prepare.disagreement_with_itself", raising(OutOfBudget())
    )
    result = check("@(x) 2 * x", f"lambda x: {port}", "x", seed=1, cases=30)
    assert result.verdict == verdict
    assert ("Not finished: running the original again" in str(result)) == (verdict == "differ")


def test_the_rerun_line_fails_for_as_long_as_its_witness_does(pyml, write):
    """The literal that led the search to the bug is gone from the second port; the bug is not."""
    command = ("check", "@(x) x", "port.py:f", "--inputs", "x", "--cases", 200, "--seed", 1)
    for body, status in (
        ("0.0 if x == 7781.25 else x", 1),
        ("0.0 if float(x).hex() == '0x1.e654000000000p+12' else x", 1),
        ("x", 0),
    ):
        write("port.py", f"def f(x):\n    return {body}\n")
        run = pyml(*command)
        assert run.returncode == status, (body, run.stdout)


def test_verbose_logs_the_phases_and_what_was_tolerated(pyml, write, tmp_path):
    write(
        "port.py",
        "class Odd:\n    def __array__(self, *a, **k): raise KeyError('hidden')\n"
        "def f(x): return Odd()",
    )
    command = ("check", "@(x) x", "port.py:f", "--inputs", "x", "--cases", 10, "--json", "out.json")
    assert pyml(*command).stderr == ""
    log = pyml(*command, "--verbose").stderr
    assert "Phase: weighing the evidence" in log and "KeyError: 'hidden'" in log
    assert json.loads((tmp_path / "out.json").read_text())["pairs"][0]["skipped"] == []


def test_a_report_is_the_same_however_long_the_calls_take(monkeypatch):
    def report():
        port = "lambda x: np.percentile(x, 25)"
        result = check("@(x) prctile(x, 25)", port, "x(n)", seed=1)
        return result.counterexample.inputs, [each.evidence for each in result.explanations]

    idle = report()
    slow = property(lambda _: 0.5, lambda *_: None)
    monkeypatch.setattr(Original, "seconds_per_case", slow, raising=False)
    assert report() == idle and "hazen" in idle[1][0]


def test_a_slow_original_is_known_by_its_operations(write):
    def effort(turns):
        code = f"function y = f(x)\ny = x;\nfor k = 1:{turns}, y = -y; end\nend\n"
        pair = Pair("f", str(write(f"{turns}/f.m", code)), lambda x: x, "x")
        loaded = load(pair.port, pair.folder, 30)
        with live(pair, resolve(pair), loaded, Settings(seed=1)) as ready:
            return ready.effort

    assert (effort(1000).per_case, effort(1000).is_slow) == (1024, False)
    assert effort(60_000).is_slow
