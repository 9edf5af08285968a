"""A check that reuses the original's answers comes out as a fresh one does, or reuses none."""

import json
import time
from pathlib import Path

import pytest

from pyml.parity import check
from pyml.parity.core import cache
from pyml.parity.engine.report.json import to_json
from pyml.parity.sides.octave.reuse import memory
from pyml.parity.sides.octave.session import Session

SCALED = "function y = f(x)\n  y = factor_of(x) * x;\nend\n"
DOUBLE = "function k = factor_of(x)\n  k = 2;\nend\n"
STEPPED = """function y = f(x)
  if x < -9
    error('too low');
  elseif x > 0
    y = sqrt(x) / 3;
  else
    y = x / 3;
  end
end
"""
STEPPED_PORT = """import math
def f(x):
    if x < -9:
        raise ValueError("too low")
    if x > 0:
        return math.sqrt(x) / 3
    return x / 3
"""


@pytest.fixture(autouse=True)
def every_answer_is_worth_keeping(monkeypatch, tmp_path):
    """Otherwise the speed of the machine would decide what these small originals leave behind."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path.with_name(f"{tmp_path.name}-cache")))
    for name in ("_SECONDS_PER_CASE", "_SECONDS_PER_BYTE", "_FEWEST_SECONDS"):
        monkeypatch.setattr(memory, name, 0)


@pytest.fixture
def checked(monkeypatch):
    """Checks f.m, and gives the result with the number of calls that Octave ran."""
    ask, counts = Session.ask, []

    def counting(self, action, fields, *rest):
        counts.append(fields["streams"].size if action == "run" else 0)
        return ask(self, action, fields, *rest)

    def checked(port, inputs="x in -10..10", **options):
        time.sleep(0.05)  # a file that is saved as a check begins counts as changed
        counts.clear()
        result = check("f.m", port, inputs, **{"seed": 1, "cases": 100, **options})
        return result, sum(counts)

    monkeypatch.setattr(Session, "ask", counting)
    return checked


def but_for_time(result):
    (pair,) = json.loads(to_json([result], 1))["pairs"]
    return {key: value for key, value in pair.items() if key not in ("seconds", "speed")}


def test_a_second_check_runs_the_original_only_to_see_that_it_is_steady(write, checked):
    write("f.m", STEPPED)
    write("port.py", STEPPED_PORT)
    first, all_calls = checked("port.py:f")
    write("port.py", f"{STEPPED_PORT}# saved again\n")
    second, calls = checked("port.py:f")
    assert (first.verdict, all_calls > 100, calls) == ("agree", True, 2)
    assert but_for_time(second) == but_for_time(first)
    assert checked("port.py:f", fresh=True)[1] == all_calls


def test_a_port_that_breaks_is_reported_and_located_as_in_a_fresh_check(write, checked):
    write("f.m", STEPPED)
    write("port.py", STEPPED_PORT)
    checked("port.py:f")
    write("port.py", STEPPED_PORT.replace('raise ValueError("too low")', "return x"))
    partly, fewer = checked("port.py:f")
    wholly, fewest = checked("port.py:f")
    fresh, all_calls = checked("port.py:f", fresh=True)
    assert fresh.verdict == "differ" and fresh.counterexample.location.original.line in (2, 3)
    assert fewest < fewer < all_calls
    assert but_for_time(partly) == but_for_time(wholly) == but_for_time(fresh)


@pytest.mark.parametrize(
    ("helper", "before", "after"),
    [
        (DOUBLE, {}, {"factor_of.m": DOUBLE.replace("2;", "2 + (x > 8);")}),
        (DOUBLE, {}, {"private/factor_of.m": DOUBLE.replace("2;", "2 + (x > 8);")}),
        (
            DOUBLE.replace("2;", "2 + (x > load('limit.txt'));"),
            {"limit.txt": "20"},
            {"limit.txt": "08"},
        ),
        (DOUBLE.replace("2;", "2 + (x > 8 && exist('flag.txt', 'file'));"), {}, {"flag.txt": ""}),
        (
            DOUBLE.replace("2;", "2 + (x > 8 && builtin('stat', 'HERE/grid.nc').size);"),
            {"grid.nc": ""},
            {"grid.nc": "1"},
        ),
        (
            DOUBLE.replace("2;", "feval(['by' '_name'], x);"),
            {"by_name.m": "function k = by_name(x)\n  k = 2;\nend\n"},
            {"by_name.m": "function k = by_name(x)\n  k = 2 + (x > 8);\nend\n"},
        ),
    ],
    ids=["a helper", "one that hides it", "data", "missing data", "unwatched data", "a built name"],
)
def test_no_answer_outlives_a_change_of_what_it_rests_on(write, checked, helper, before, after):
    for name, text in {"f.m": SCALED, "factor_of.m": helper, **before}.items():
        write(name, text.replace("HERE", str(Path.cwd())))
    _, all_calls = checked("lambda x: 2 * x")
    again, calls = checked("lambda x: 2 * x")
    assert again.verdict == "agree" and calls < all_calls / 10
    for name, text in after.items():
        write(name, text)
    assert checked("lambda x: 2 * x")[0].verdict == "differ"


def test_other_set_up_code_is_another_original(write, checked):
    write("f.m", "function y = f(x)\n  global K\n  y = x * (2 + (x > K));\nend\n")
    assert checked("lambda x: 2 * x", setup="global K; K = 20;")[0].verdict == "agree"
    assert checked("lambda x: 2 * x", setup="global K; K = 8;")[0].verdict == "differ"


@pytest.mark.parametrize(
    ("line", "is_kept"),
    [("k = 2 + (now() < 0);", False), ("now = 2; k = now;", True), ("k = 2; s = 'now';", True)],
)
def test_nothing_is_kept_of_code_that_reads_the_clock(write, checked, line, is_kept):
    write("f.m", SCALED)
    write("factor_of.m", DOUBLE.replace("k = 2;", line))
    calls = [checked("lambda x: 2 * x")[1] for _ in range(2)]
    assert (calls[1] < calls[0]) == is_kept


def test_a_change_that_could_not_be_watched_starts_the_check_again(write, checked, monkeypatch):
    write("f.m", SCALED)
    write("factor_of.m", DOUBLE)
    checked("lambda x: 2 * x")
    monkeypatch.setattr("pyml.parity.core.manifest.Manifest.has_changed", lambda self: False)
    write("factor_of.m", DOUBLE.replace("2;", "2 + 1;"))
    assert checked("lambda x: 2 * x")[0].verdict == "differ"


def test_no_outdated_answer_is_held_against_a_port_that_raises(write, checked, monkeypatch):
    write("f.m", SCALED)
    write("factor_of.m", DOUBLE)
    write("port.py", "def f(x):\n    if x > 8:\n        raise ValueError\n    return 2 * x")
    assert checked("port.py:f")[0].verdict == "differ"
    monkeypatch.setattr("pyml.parity.core.manifest.Manifest.has_changed", lambda self: False)
    write("factor_of.m", DOUBLE.replace("2;", "2; assert(x <= 8);"))
    assert checked("port.py:f")[0].verdict == "agree"


def test_random_draws_are_reused_only_on_their_own_seed(write, checked):
    write("f.m", "function y = f(x)\n  y = x + rand();\nend\n")
    port = "lambda x: x + np.random.rand()"
    first, all_calls = checked(port, "x in 0..1")
    again, calls = checked(port, "x in 0..1")
    assert first.verdict == "agree" and calls < all_calls / 4
    assert but_for_time(again) == but_for_time(first)
    assert checked(port, "x in 0..1", seed=2)[1] == all_calls


def test_a_library_has_the_same_files_in_use_whichever_calls_were_spared(write, checked):
    """Its branches are measured in the files that have run, and in those that they name."""
    write("f.m", "function y = f(x)\n  y = step0(x);\nend\n")
    for number in range(10):
        body = f"if x > {number}\n    x = step{number + 1}(x);\n  end\n  " * (number < 9)
        write(f"step{number}.m", f"function x = step{number}(x)\n  {body}x = x + 0;\nend\n")
    checked("lambda x: x", cases=200)
    for cases in (200, 100, 10):  # the same calls, and then only some of them
        reused, calls = checked("lambda x: x", cases=cases)
        fresh, all_calls = checked("lambda x: x", cases=cases, fresh=True)
        assert but_for_time(reused) == but_for_time(fresh)
        assert calls == 2 if cases == 200 else calls <= all_calls


def test_a_damaged_file_of_answers_is_as_none(write, checked):
    write("f.m", STEPPED)
    write("port.py", STEPPED_PORT)
    _, all_calls = checked("port.py:f")
    (file,) = cache.file("answers", "").parent.iterdir()
    file.write_bytes(file.read_bytes()[:-100])
    result, calls = checked("port.py:f")
    assert (result.verdict, calls) == ("agree", all_calls)


def test_the_cache_keeps_its_newest_files_within_a_size(tmp_path, write):
    for number in range(4):
        write(f"kept/{number}", b"x" * 10)
        time.sleep(0.02)
    cache.prune(tmp_path / "kept", most_bytes=25)
    assert sorted(file.name for file in (tmp_path / "kept").iterdir()) == ["2", "3"]


def test_an_object_that_is_not_compared_is_not_taken_apart(write, checked):
    write("f.m", "function r = f(x)\n  r.y = x;\n  r.model = @(t) t + x;\nend\n")
    assert checked("lambda x: {'y': x}", outputs="r.y")[0].verdict == "agree"
    assert checked("lambda x: {'y': -x}", outputs="r.y")[0].verdict == "differ"
    wrong = "lambda x: {'y': x, 'model': lambda t: t - x}"
    assert checked(wrong, outputs="r.y; r.model")[0].verdict == "differ"
