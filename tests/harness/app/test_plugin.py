"""The pytest plugin."""

import contextlib
import re
import subprocess
import sys
import time
import xml.etree.ElementTree as ET

import numpy as np
import psutil
import pytest

from pyml.parity.fixture import OctaveError

PAIRS = """
[[pair]]
name = "right"
original = "@(x) 2 * x"
port = "lambda x: x + x"
inputs = "x(n)"

[[pair]]
name = "wrong"
original = "@(x) round(x)"
port = "numpy:round"
inputs = "x(n)"

[[pair]]
name = "known"
original = "@(x) round(x)"
port = "numpy:round"
inputs = "x(n)"
expect = "differ"

[[pair]]
name = "thin"
original = "@(x) x * NaN"
port = "lambda x: np.nan"
inputs = "x"
"""


def test_each_pair_is_a_test_under_xdist_and_in_junit(pytester):
    pytester.makefile(".toml", parity=PAIRS)
    run = pytester.runpytest_subprocess("-n", "2", "--junitxml=out.xml", "--parity-seed=1")
    run.assert_outcomes(passed=2, failed=2)
    run.stdout.fnmatch_lines(["*wrong differs for x = *", "*Rerun: pyml check -k wrong --seed 1"])
    tests = ET.parse(pytester.path / "out.xml").iter("testcase")
    assert {test.get("name") for test in tests if test.find("failure") is not None} == {
        "wrong",
        "thin",
    }


def declared(**ports):
    """Pairs of these names and ports, whose original gives 0."""
    table = '[[pair]]\nname = "{}"\noriginal = "@() 0"\nport = "{}"\ninputs = ""\n'
    return "".join(table.format(*item) for item in ports.items())


@pytest.mark.parametrize(("jobs", "processes"), [(1, 1), (2, 2)])
def test_pairs_run_side_by_side_and_each_test_gets_its_own_result(pytester, jobs, processes):
    pytester.makepyfile(port="from os import getpid\ndef f(): return getpid()")
    pytester.makefile(".toml", parity=declared(a="port.py:f", b="port.py:f", c="lambda: 0"))
    run = pytester.runpytest_subprocess(f"--parity-jobs={jobs}", "--junitxml=out.xml")
    run.assert_outcomes(passed=1, failed=2)
    tests = [*ET.parse(pytester.path / "out.xml").iter("testcase")][:2]
    reports = [test.find("failure").text for test in tests]
    assert [report.split()[0] for report in reports] == ["a", "b"]
    assert len({re.search(r"Python\D+(\d+)", report)[1] for report in reports}) == processes


def test_no_pair_runs_before_another_kind_of_test_that_precedes_it(pytester):
    pytester.makepyfile(
        port="def f(): return float(open('made.txt').read())",
        b_test="def test_makes(): open('made.txt', 'w').write('0')",
    )
    files = {"a.parity": declared(first="lambda: 0"), "c.parity": declared(last="port.py:f")}
    for name, text in files.items():
        (pytester.path / f"{name}.toml").write_text(text)
    pytester.runpytest_subprocess("--parity-jobs=2").assert_outcomes(passed=3)


@pytest.mark.parametrize("ending", ["at the first failure", "killed"])
def test_pairs_that_were_started_early_end_with_pytest(pytester, monkeypatch, ending):
    temp = pytester.mkdir("temp")
    monkeypatch.setenv("TMPDIR", str(temp))
    pytester.makepyfile(port="import time\ndef f(): time.sleep(1000)")
    pytester.makefile(".toml", parity=declared(wrong="lambda: 1", endless="port.py:f"))
    options = ["--parity-jobs=2", "--parity-timeout=1000", "-v", *["-x"] * (ending != "killed")]
    with psutil.Popen([sys.executable, "-m", "pytest", *options], stdout=subprocess.PIPE) as run:
        assert any(b"wrong FAILED" in line for line in run.stdout)
        family = run.children(recursive=True)
        if ending == "killed":
            run.kill()
        assert run.wait(120) != 0
    deadline = time.monotonic() + 120
    while any(temp.glob("pyml-*")) or any(map(is_at_work, family)):
        assert time.monotonic() < deadline
        time.sleep(0.1)


def is_at_work(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_k_selects_pairs(pytester):
    pytester.makefile(".toml", parity=PAIRS)
    pytester.runpytest_inprocess("-k", "right", "--co").assert_outcomes(deselected=3)


def test_a_mistake_in_the_file_is_a_collection_error(pytester):
    pytester.makefile(".toml", parity=PAIRS.replace("inputs", "input"))
    run = pytester.runpytest_inprocess()
    run.assert_outcomes(errors=1)
    run.stdout.fnmatch_lines(["*Did you mean 'inputs'?"])


def test_an_unrelated_project_pays_nothing(pytester):
    pytester.makepyfile(
        "import sys\n"
        "def test_light():\n"
        "    assert {m for m in sys.modules if m.startswith(('pyml', 'oct2py', 'numpy'))} == {\n"
        "        'pyml', 'pyml.parity', 'pyml.parity.app', 'pyml.parity.app.plugin'}\n"
    )
    pytester.runpytest_subprocess("-p", "no:hypothesispytest").assert_outcomes(passed=1)


def test_the_fixture_returns_values_and_errors(octave):
    assert octave.max(np.array([3.0, 9, 4]), nout=2) == (9, 2)
    assert octave.feval("@(n) magic(n)", 3).shape == (3, 3)
    with pytest.raises(OctaveError, match="nonconformant"):
        octave.feval("@(x) x * x", np.ones(2))


def test_the_fixture_does_not_pass_an_input_that_gives_no_evidence(octave):
    with pytest.raises(AssertionError, match="inconclusive"):
        octave.assert_agrees("@(x) x * x", np.square, np.ones(2))
