"""A printed number may be a step off only on a half-way point."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from pyml.parity.core.model import Pair, Settings
from pyml.parity.engine.recording.record import record
from pyml.parity.engine.verify import verify

QUICK = Settings(40, seed=1, explain=False, explore=False)
VECTOR = "x(n) in 0..9; size n in 2..6"


def lines(numbers, digits=2):
    return "".join(f"{number:.{digits}f}\n" for number in numbers)


def says(text):
    return lambda *x: print(text(*x))


def cut(number):
    return math.trunc(number * 100) / 100


def table(start):
    def port():
        rows = (f"{(k + start) / 10:.1f},{math.sin(k):.4f}\n" for k in range(30))
        Path("t.csv").write_text("".join(rows))

    return port


# The original's arguments and body, inputs, outputs, a right port and a wrong one.
PAIRS = {
    "truncated": (
        "x", "fprintf('%.2f\\n', mean(x) - 4);", VECTOR, "printed",
        says(lambda x: lines([sum(x[::-1] / len(x)) - 4])),
        says(lambda x: lines([cut(x.mean() - 4)])),
    ),
    "one line of many": (
        "x", "fprintf('%.2f\\n', x, 0.07);", VECTOR, "printed",
        says(lambda x: lines(x, 5) + "0.07"),
        says(lambda x: lines([*x, 0.06])),
    ),
    "a table of one case": (
        "", "k = 0:29; h = fopen('t.csv', 'w'); fprintf(h, '%.1f,%.4f\\n', [(k + 1) / 10; sin(k)]);"
        "fclose(h);", None, "files", table(1), table(0),
    ),
    "a number of one case": (
        "", "fprintf('%.2f\\n', 2 / 3);", None, "printed",
        says(lambda: lines([2 / 3])), says(lambda: lines([cut(2 / 3)])),
    ),
    "halves of inputs": (
        "k", "fprintf('%.2f\\n', round(k / 2) / 100);", "k integer in 1..400", "printed",
        says(lambda k: round(k / 200, 2)), says(lambda k: lines([k / 200 + 0.01])),
    ),
    "halves on a grid": (
        "x", "fprintf('%.1f\\n', cumsum(0.05 + 0 * x), round(2.5 * (1:9)) / 10);", "x(n) in 0..1",
        "printed",
        says(lambda x: lines([*np.arange(1, len(x) + 1) * 0.05, *np.arange(1, 10) / 4], 1)),
        says(lambda x: lines([*np.arange(len(x)) // 2 / 10, *np.arange(1, 10) / 4], 1)),
    ),
    "written halves": (
        "", "fprintf('%.1f\\n', round(10 * [0.15 0.35 0.25 0.62]) / 10);", None, "printed",
        lambda: print(lines([0.15, 0.35, 0.25, 0.62], 1)),
        says(lambda: lines([0.2, 0.4, 0.3, 0.7], 1)),
    ),
    "a tolerance": (
        "x", "fprintf('%.3f\\n', x / 7);", VECTOR, "printed atol 2e-5",
        says(lambda x: lines(x / 7 + 2e-5, 3)), says(lambda x: lines(np.round(x / 7 + 1e-3, 3), 3)),
    ),
}  # fmt: skip


def declared(write, name):
    arguments, body, inputs, outputs, right, wrong = PAIRS[name]
    file = write("f.m", f"function f({arguments})\n{body}\nend\n")
    place = {"folder": file.parent, "config": file.parent / "parity.toml"}
    pair = Pair("f", str(file), right, inputs, outputs, **place)
    return pair, replace(pair, port=wrong)


@pytest.mark.parametrize("name", PAIRS)
def test_a_step_is_rounding_only_on_a_half_way_point(write, name):
    assert [verify(pair, QUICK).verdict for pair in declared(write, name)] == ["agree", "differ"]


def test_a_replay_sees_the_step_and_shows_its_line(write):
    right, wrong = declared(write, "truncated")
    assert record(right, QUICK).verdict == "agree"
    result = verify(wrong, Settings(replay=True))
    assert result.verdict == "differ"
    assert "printed, line 1" in str(result.counterexample)
