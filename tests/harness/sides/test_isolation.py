"""A pair's verdict is its own: what one leaves behind, no other finds."""

import decimal
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyml.parity import check
from pyml.parity.core.model import Pair, Settings
from pyml.parity.engine.verify import verify
from pyml.parity.engine.workers import WorkerPool
from pyml.parity.sides.octave import process
from pyml.parity.sides.port.surroundings import Surroundings

# Each looks for what another pair may have left, and leaves its own factor K if it finds none.
ORIGINALS = {
    "file": "if ~isfile('k.txt'), csvwrite('k.txt', K); end, k = load('k.txt');",
    "temporary": "n = [tempdir '/k']; if ~isfile(n), csvwrite(n, K); end, k = load(n);",
    "appdata": "if ~isappdata(0, 'k'), setappdata(0, 'k', K); end, k = getappdata(0, 'k');",
}
PORTS = {
    "module": "import helpers\nk = helpers.FACTOR",
    "environment": "import os\nk = int(os.environ.setdefault('FACTOR', 'K'))",
    "patch": "import numpy\nk = vars(numpy).setdefault('factor', K)",
}
SETTINGS = Settings(seed=1, explain=False)


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    """Only those whose name ends in 2 are right."""
    home, found = tmp_path_factory.mktemp("project"), []
    for factor in "23":
        (folder := home / factor).mkdir()
        (folder / "helpers.py").write_text(f"FACTOR = {factor}")
        sides = []
        for name, code in ORIGINALS.items():
            text = f"function y = f_{name}(x)\n{code.replace('K', factor)}\ny = k * x;\nend"
            (folder / f"f_{name}.m").write_text(text)
            sides.append((name, f"{factor}/f_{name}.m", "lambda x: 2 * x"))
        for name, code in PORTS.items():
            (folder / f"{name}.py").write_text(f"{code.replace('K', factor)}\nf = lambda x: k * x")
            sides.append((name, "@(x) 2 * x", f"{factor}/{name}.py:f"))
        found += [Pair(n + factor, o, p, "x in {1}", "y", home) for n, o, p in sides]
    return found


@pytest.fixture(scope="module")
def pools():
    with WorkerPool(1) as one, WorkerPool(2) as two:
        yield {1: one, 2: two}


@settings(max_examples=3)
@given(data=st.data(), jobs=st.sampled_from([1, 2]))
def test_neither_order_nor_jobs_changes_a_verdict(pairs, pools, data, jobs):
    order = data.draw(st.permutations(pairs))
    verdicts = {result.name: result.verdict for _, result in pools[jobs].run(order, SETTINGS)}
    assert verdicts == {pair.name: "agree" if "2" in pair.name else "differ" for pair in pairs}


def test_a_library_whose_settings_are_unknown_serves_one_pair(write, tmp_path, monkeypatch):
    write("site-packages/arrays.py", "precision = 32")
    write("sets.py", "import arrays\narrays.precision = 64\nf = lambda: arrays.precision")
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    ports = ["sets.py:f", "lambda: arrays.precision"]
    pairs = [Pair(port, "@() 64", port, "", folder=tmp_path) for port in ports]
    with WorkerPool(1) as pool:
        assert [result.verdict for _, result in pool.run(pairs, SETTINGS)] == ["agree", "differ"]


@pytest.mark.parametrize("one_at_a_time", [False, True])
def test_spent_workers_pass_one_octave_on_and_leave_nothing(
    write, tmp_path, monkeypatch, one_at_a_time
):
    write("site-packages/arrays.py", "")
    write("uses.py", "import arrays\nf = lambda: 0")
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    monkeypatch.setattr(tempfile, "tempdir", str(write("temp/x", "").parent))
    process.close_idle()
    write("ends.m", "function y = ends()\ny = kill(getpid(), 9);\nend")
    originals = [*["@() getpid()"] * 3, "ends.m", "@() 0", "@() 1"]
    pairs = [Pair("p", original, "uses.py:f", "", folder=tmp_path) for original in originals]
    before = set(psutil.Process().children())
    runs = [[pair] for pair in pairs] if one_at_a_time else [pairs]
    with WorkerPool(1, expects_more=one_at_a_time) as pool:
        results = [result for run in runs for _, result in pool.run(run, Settings(seed=1))]
    first, second, third = (int(result.counterexample.octave) for result in results[:3])
    assert first != second == third
    assert [result.verdict for result in results[3:]] == ["error", "agree", "differ"]
    assert set(psutil.Process().children()) <= before
    assert [file.name for file in (tmp_path / "temp").iterdir()] == ["x"]


def test_a_convention_that_names_the_ports_package_does_not_share_it(write, tmp_path, monkeypatch):
    write("site-packages/ported/__init__.py", "def same(x):\n    return x")
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    monkeypatch.setattr(Surroundings, "other_libraries", set())
    original = str(write("same.m", "function y = same(x)\ny = x;\nend"))
    for through, verdict in (("ported.same(v)", "agree"), ("-ported.same(v)", "differ")):
        lines = (("x", f"through lambda v: {through}"),)
        pair = Pair("same", original, "ported:same", "x", folder=tmp_path, conventions=lines)
        assert verify(pair, SETTINGS).verdict == verdict
    assert not Surroundings.other_libraries  # which would cost each pair a worker of its own


def test_settings_hold_for_their_port_and_not_for_the_caller(write):
    code = """import decimal, os, numpy as np
decimal.getcontext().prec = 3
np.set_printoptions(precision=2)
np.seterr(all="raise")
os.environ["FACTOR"] = "5"
f = lambda: decimal.getcontext().prec * np.get_printoptions()["precision"] * int(os.environ["FACTOR"])
"""  # noqa: E501

    def state():
        return decimal.getcontext().prec, np.get_printoptions(), np.geterr(), dict(os.environ)

    before = state()
    assert check("@() 30", f"{write('port.py', code)}:f", "").verdict == "agree"
    assert state() == before


def test_a_module_that_the_caller_imported_is_read_again(write, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    write("gains/__init__.py", "")
    file = write("gains/table.py", "f = lambda x: 2 * x")
    __import__("gains.table")
    imported, times = sys.modules["gains.table"], file.stat()
    file.write_text("f = lambda x: 3 * x")
    os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))  # its .pyc still looks current
    try:
        for port in (f"{file}:f", "gains.table:f", "lambda x: gains.table.f(x)"):
            assert check("@(x) 3 * x", port, "x in {1}").verdict == "agree"
        assert sys.modules["gains.table"] is imported
    finally:
        del sys.modules["gains"], sys.modules["gains.table"]


def test_a_file_beside_the_port_outranks_a_library_of_its_name(write):
    __import__("statistics")
    write("statistics.py", "def mean(values): return 7")
    port = write("port.py", "import statistics\nf = lambda: statistics.mean([1])")
    assert check("@() 7", f"{port}:f", "").verdict == "agree"


def test_a_port_may_add_a_relative_folder_to_its_path(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("lib/deep.py", "K = 4")
    write("port.py", "import sys\nsys.path.append('lib')\ndef f():\n import deep\n return deep.K")
    assert check("@() 4", "port.py:f", "").verdict == "agree"
    assert "lib" not in sys.path


def test_pytest_gives_the_commands_verdict_whatever_the_tests_have_set(pytester):
    pytester.makeconftest(
        "import numpy\nnumpy.factor = 2\n"
        "def pytest_addoption(parser): parser.addoption('--replay', action='store_true')"
    )
    port = "lambda: getattr(np, 'factor', 1)"
    Path("parity.toml").write_text(f'[[pair]]\noriginal = "@() 1"\nport = "{port}"\ninputs = ""')
    pytester.runpytest_subprocess("--replay").assert_outcomes(passed=1)
