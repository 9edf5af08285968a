"""A capture loses no stored call, keeps namesakes apart, and outlasts a driver's change of path."""

import contextlib
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from pyml.parity.app import scaffold
from pyml.parity.app.checking import checked
from pyml.parity.core import config, sealed
from pyml.parity.core.errors import ParityError
from pyml.parity.core.model import Settings
from pyml.parity.engine.calls.capture import capture
from pyml.parity.inputs.calls import selection, store
from pyml.parity.inputs.calls.store import Captured, CapturedCall
from pyml.parity.sides.octave import files, process


class Project:
    def __init__(self, write):
        self.write = write

    def function(self, file, body="y = 2 * x;"):
        self.write(file, f"function y = {Path(file).stem}(x)\n{body}\nend\n")

    def declare(self, *originals, path=(), port="lambda x: 2 * x"):
        tables = (f'[[pair]]\nname = "{o}"\noriginal = "{o}"\nport = "{port}"\n' for o in originals)
        self.file = self.write("parity.toml", f"path = {list(path)}\n{''.join(tables)}")
        self.home = self.file.parent

    def capture(self, *drivers, timeout=60):
        drivers = [str(self.home / d) if d.endswith(".m") else d for d in drivers]
        return capture(self.file, drivers, timeout, print)

    def pair(self, name):
        return config.select(config.read_pairs(self.file), name)[0]

    def stored(self, *names):
        return [sorted(c.values[0].item() for c in store.calls_of(self.pair(n))) for n in names]

    def contents(self):
        return {file.name: file.read_bytes() for file in (self.home / "parity.calls").iterdir()}


@pytest.fixture
def project(write):
    project = Project(write)
    project.function("f.m")
    project.function("g.m")
    project.declare("f.m", "g.m")
    return project


def calls(numbers, driver):
    return Captured(
        [CapturedCall((np.array([[n + 0.5]]),), 1, {}, driver=driver) for n in numbers], 1e-5
    )


def test_only_a_driver_that_finishes_replaces_its_calls(project):
    project.write("demo.m", "%!assert(f(1), 2)\n%!assert(g(1), 2)\n")
    assert not project.capture("demo.m").stopped
    project.write("demo.m", "%!assert(f(2), 0)\n%!assert(g(1), 2)\n")
    assert "1 of its 2 tests failed" in project.capture("demo.m").stopped["demo.m"]
    assert project.stored("f.m", "g.m") == [[1, 2], [1]]
    project.write("demo.m", "f(3);")
    assert project.capture("demo.m").dropped == {"g"}
    assert project.stored("f.m", "g.m") == [[3], []]


@pytest.mark.parametrize(("driver", "is_finished"), [("one", False), ("other", True)])
def test_the_limit_pushes_out_no_stored_call(driver, is_finished):
    stored = calls(range(200), "one")
    merged = selection.merged(stored, driver, calls(range(-300, 0), driver), is_finished)
    assert {call.key for call in stored.calls} < {call.key for call in merged.calls}
    assert len(merged.calls) == 400


def test_a_time_out_a_crash_and_ctrl_c_keep_every_call_so_far(project, monkeypatch):
    answer = files.answer

    def interrupt(folder, call):
        if b"press-ctrl-c" in (folder.root / "question").read_bytes():
            signal.raise_signal(signal.SIGINT)
        answer(folder, call)

    monkeypatch.setattr(files, "answer", interrupt)
    endings = ["while true, end", "kill(getpid(), 9);", "fopen('press-ctrl-c');", ""]
    drivers = [f"for k = 1:10, f({10 * n} + k); end; {end}" for n, end in enumerate(endings)]
    summary = project.capture(*drivers, timeout=2)
    assert summary.is_interrupted
    assert list(summary.stopped) == drivers[:3]
    assert project.stored("f.m") == [list(range(1, 31))]


def test_two_captures_at_once_keep_both_and_leave_no_lock(project):
    with ThreadPoolExecutor() as pool:
        list(pool.map(project.capture, ["f(1); f(3);", "f(2); f(3);"]))
    assert project.stored("f.m") == [[1, 2, 3]]
    assert len([file for file in project.home.rglob("*") if file.is_file()]) == 4


@contextlib.contextmanager
def files_of_at_most(size):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_call_that_cannot_be_written_is_an_error(project):
    process.close_idle()  # the limit must hold for Octave
    with files_of_at_most(4_000_000), pytest.raises(ParityError, match="could not be written"):
        project.capture("f(1);", "f(2); g(rand(800)); f(3);")
    assert project.stored("f.m", "g.m") == [[1], []]


def test_no_file_is_replaced_unless_all_can_be_written(tmp_path):
    first, second = tmp_path / "first", tmp_path / "missing/folder/second"
    sealed.write(first, "calls", 1, b"old")
    with pytest.raises(ParityError, match="second cannot be written"):
        sealed.write_all("calls", {first: (1, b"new"), second: (1, b"new")})
    assert sealed.read(first, "calls", 1) == (1, b"old")
    assert list(tmp_path.iterdir()) == [first]


def test_a_call_goes_to_the_namesake_that_octave_runs(project):
    project.function("a/s.m")
    project.function("b/s.m", "y = -x + 0 * rand();")
    project.function("c/s.m", "y = 0;")
    project.declare("a/s.m", "b/s.m", path="cba")
    steps = [
        "assert(s(1), -1); cd a; assert(s(2), 4); cd ..; assert(s(3), -3);",
        "addpath a; assert(s(4), 8); cd b; assert(s(5), -5); cd ..; assert(s(6), 12);",
        "addpath c; assert(s(7), 0); rmpath c; rmpath a; assert(s(8), -8);",
    ]
    summary = project.capture(" ".join(steps))
    assert (summary.stopped, summary.namesakes) == ({}, {"a/s": "c/s.m", "b/s": "c/s.m"})
    assert project.stored("a/s.m", "b/s.m") == [[2, 4, 6], [1, 3, 5, 8]]
    for name, draws, verdict in [("a/s.m", 0, "agree"), ("b/s.m", 1, "differ")]:
        assert {len(call.draws) for call in store.calls_of(project.pair(name))} == {draws}
        settings = Settings(cases=20, seed=1, explain=False, explore=False)
        assert checked(project.pair(name), settings).verdict == verdict

    shutil.move(project.home / "a", project.home / "y")
    shutil.move(project.home / "b", project.home / "x")
    project.declare("x/s.m", "y/s.m")
    assert project.stored("y/s.m", "x/s.m") == [[2, 4, 6], [1, 3, 5, 8]]


def test_an_unpaired_copy_takes_no_calls_and_a_later_pair_inherits_none(project):
    for file in ("docs/one.m", "docs/s.m", "lib/s.m"):
        project.function(file)
    project.declare("docs/one.m", "lib/s.m", path=["docs", "lib"])
    assert not project.capture("s(1);").namesakes
    project.declare("docs/s.m", "lib/s.m")
    assert project.stored("docs/s.m", "lib/s.m") == [[], [1]]
    shutil.move(project.home / "lib", project.home / "src")
    project.function("src/s.m", "y = x + x;")
    project.declare("src/s.m")
    assert project.stored("src/s.m") == [[1]]


def test_calls_of_an_earlier_release_stay_with_their_pair(project):
    earlier = Path(__file__).parent / "captured/format1.calls"
    shutil.copytree(earlier, project.home / "parity.calls")
    project.write("old/kinds.m", "function y = kinds(varargin)\ny = 1;\n")
    project.function("new/kinds.m")
    project.declare("new/kinds.m", "old/kinds.m")
    assert project.stored("new/kinds.m") == [[]]
    (before,) = store.calls_of(project.pair("old/kinds.m"))
    project.capture("kinds(4);")
    (after,) = store.calls_of(project.pair("old/kinds.m"))
    assert (after.key, project.stored("new/kinds.m")) == (before.key, [[4]])
    assert [data[:13] for data in project.contents().values()] == [b"pyml calls 2\n"]


def test_init_pairs_the_least_nested_of_two_copies(project):
    for file in ("m/lib/same.m", "m/docs/source/same.m", "m/lib/other.m"):
        project.function(file)
    project.function("m/docs/source/other.m", "y = x;")
    project.write("py/port.py", "def same(x): ...\ndef other(x): ...\n")
    found = scaffold.survey(project.home / "m", project.home / "py")
    assert list(found.pairs) == [project.home / "m/lib/same.m"]
    assert [file.name for file in found.ambiguous] == ["other.m"] * 2


def test_a_driver_that_resets_the_path_runs_on_and_writes_privately(project):
    project.function("lib/h.m", "y = helper(x);")
    project.function("lib/helper.m")
    project.declare("lib/h.m")
    mine = project.write("results.txt", "mine")
    resets = [
        "restoredefaultpath",
        "path(pathdef)",
        "old = path; clear -functions; restoredefaultpath; path(old)",
        "path(pwd)",
        "addpath(pathdef)",
        "folders = strsplit(path, pathsep); rmpath(folders{2:end})",
    ]
    steps = [
        f"{reset}; dlmwrite('{mine}', {n}); input('?'); gzip('{mine}'); bzip2('{mine}'); "
        f"h(dlmread('{mine}'));"
        for n, reset in enumerate(resets)
    ]
    project.write("demo.m", "\n".join(steps))
    assert not project.capture("demo.m").stopped
    assert project.stored("lib/h.m") == [list(range(len(resets)))]
    assert [file.read_text() for file in project.home.glob("results*")] == ["mine"]
