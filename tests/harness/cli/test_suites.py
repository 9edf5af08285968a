"""`pyml check` on several pairs: what is run again, how long it may take, and what is reported."""

import json
import os
import subprocess
import sys

import pytest

from pyml.parity import check

COMMAND = [sys.executable, "-P", "-m", "pyml", "check"]
PAIRS = """
[[pair]]
original = "m/scaled.m"
port = "scaled.py:scaled"
inputs = "x"

[[pair]]
original = "m/twice.m"
port = "twice.py:twice"
inputs = "x"
"""


@pytest.fixture
def project(write):
    files = {
        "m/scaled.m": "function y = scaled(x)\ny = feval(['ga' 'in']) * x;\n",
        "m/gain.m": "function g = gain()\ng = load(['gain' '.txt']);\n",
        "gain.txt": "3\n",
        "m/twice.m": "function y = twice(x)\ny = 2 * x;\n",
        "scaled.py": "from helpers import GAIN\ndef scaled(x):\n    return GAIN * x\n",
        "helpers.py": "GAIN = 3\n",
        "twice.py": "def twice(x):\n    return 2 * x\n",
        "parity.toml": PAIRS,
    }
    for name, content in files.items():
        os.utime(write(name, content), (0, 0))
    return files


def verdicts(pyml, tmp_path, *words):
    """Each pair's verdict, or None if it was not run again."""
    pyml("check", "--cases", 20, "--json", "out.json", *words)
    pairs = json.loads((tmp_path / "out.json").read_text())["pairs"]
    return [None if pair["unchanged"] else pair["verdict"] for pair in pairs]


def test_a_port_that_asks_for_a_version_does_not_rest_on_its_folder(pyml, project, write, tmp_path):
    asking = "import importlib.metadata\nimportlib.metadata.version('numpy')\n"
    os.utime(write("twice.py", asking + project["twice.py"]), (0, 0))
    assert verdicts(pyml, tmp_path, "-k", "twice") == ["agree"]
    write("notes.txt", "")
    assert verdicts(pyml, tmp_path, "-k", "twice", "--changed") == [None]


def test_changed_runs_exactly_the_pairs_that_an_edit_can_affect(pyml, project, write, tmp_path):
    assert verdicts(pyml, tmp_path) == ["agree", "agree"]
    write("twice.py", project["twice.py"])
    assert verdicts(pyml, tmp_path, "--changed") == [None, None]
    for name, edited in {
        "gain.txt": "4\n",
        "m/gain.m": "function g = gain()\ng = 4;\n",
        "helpers.py": "GAIN = 4\n",
    }.items():
        write(name, edited)
        assert verdicts(pyml, tmp_path, "--changed") == ["differ", None], name
        os.utime(write(name, project[name]), (0, 0))
        assert verdicts(pyml, tmp_path, "--changed") == ["agree", None], name
    write("parity.toml", PAIRS.replace('inputs = "x"', 'inputs = "x in 0..1"', 1))
    assert verdicts(pyml, tmp_path, "--changed") == ["agree", None]
    write("m/load.m", "function g = load(~)\ng = 5;\n")
    assert verdicts(pyml, tmp_path, "--changed")[0] == "differ"


def lines_until(process, ending):
    lines = []
    while not (line := process.stdout.readline()).startswith(ending):
        assert line, lines
        lines.append(line)
    return "".join(lines)


def test_watch_gives_a_verdict_on_each_save(project, write, tmp_path):
    command = [*COMMAND, "--watch", "--cases", "20"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as watch:
        try:
            assert "2 agree" in lines_until(watch, "Watching")
            write("twice.py", "def twice(x):\n    return 3 * x\n")
            assert "1 agree, 1 differ; 1 unchanged" in lines_until(watch, "Watching")
        finally:
            watch.terminate()


@pytest.mark.parametrize(
    ("original", "port"),
    [
        ("@(x) x + 0 * sum(arrayfun(@(k) k, 1:1e8))", "lambda x: x"),
        ("abs", "lambda x: time.sleep(99)"),
    ],
)
def test_a_budget_stops_either_side(original, port):
    result = check(original, port, "x", budget=2, timeout=1000)
    assert result.verdict == "inconclusive" and "budget of 2 s" in result.reason


@pytest.mark.parametrize("option", ["--html", "--json"])
def test_only_a_report_is_replaced(pyml, project, tmp_path, option):
    refused = pyml("check", option, "parity.toml")
    assert refused.returncode == 2 and "is not a report" in refused.stderr
    assert (tmp_path / "parity.toml").read_text() == PAIRS
    for _ in range(2):
        assert pyml("check", "-k", "twice", "--cases", 10, option, "report").returncode == 0


def test_a_closed_pipe_loses_no_report(project, tmp_path):
    command = [*COMMAND, "--cases", "10", "--json", "out.json"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as run:
        run.stdout.close()
    assert run.returncode == 0
    assert len(json.loads((tmp_path / "out.json").read_text())["pairs"]) == 2


def test_an_interrupted_run_reports_what_it_has(project, write, tmp_path):
    write("scaled.py", "import time\ndef scaled(x):\n    time.sleep(25)\n")
    command = [*COMMAND, "--cases", "10", "--jobs", "2", "--json", "out.json"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as run:
        lines_until(run, "twice agrees")  # although the pair before it has not finished
        run.terminate()
    pairs = json.loads((tmp_path / "out.json").read_text())["pairs"]
    assert run.returncode == 130 and [p["verdict"] for p in pairs] == ["inconclusive", "agree"]


def test_a_large_run_ends_with_a_table_that_puts_a_callee_first(pyml, write, tmp_path):
    write("inner.m", "function y = inner(x)\ny = x + 1;\n")
    write("outer.m", "function y = outer(x)\ny = 2 * inner(x);\n")
    write("port.py", "def inner(x):\n    return x - 1\n\ndef outer(x):\n    return 2 * inner(x)\n")
    pairs = [("abs", "numpy:abs")] * 7 + [
        ("outer.m", "port.py:outer"),
        ("inner.m", "port.py:inner"),
    ]
    tables = (f'[[pair]]\noriginal = "{o}"\nport = "{p}"\ninputs = "x"\n' for o, p in pairs)
    write("parity.toml", "".join(tables))
    run = pyml("check", "--cases", 20, GITHUB_ACTIONS="true", GITHUB_WORKSPACE=str(tmp_path))
    table = run.stdout.splitlines()[-13:-2]
    assert all(" major  all 20 cases  y is off by " in table.pop(place) for place in (3, 1))
    assert [line.split()[0] for line in table[:3]] == ["inner", "outer", "abs"]
    assert "port.py:2" in table[0] and "as inner" in table[1]
    assert "::error file=port.py,line=2," in run.stdout and "To reproduce" not in run.stdout


def test_no_headline_is_longer_than_a_line():
    result = check("@(A, B) A + B", "lambda A, B: A - B", "A(5,5) in 1..2; B(5,5) in 1.11..1.12")
    headline, _, first, *_ = str(result).splitlines()
    assert headline == "@(A, B) A + B differs" and first.startswith("  Input   A = [")
