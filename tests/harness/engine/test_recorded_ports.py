"""A replay judges the port that is there now, and excuses nothing that it cannot judge."""

from dataclasses import replace

import pytest
from click.testing import CliRunner

from pyml.parity.cli import commands
from pyml.parity.core import config
from pyml.parity.core.model import Pair, Settings
from pyml.parity.engine.recording import noise
from pyml.parity.engine.recording.record import record
from pyml.parity.engine.verify import verify

REPLAY = Settings(replay=True, explain=False)
# An original, its inputs, the port that is recorded, another right one, and an unstable one.
UNSTABLE = {
    "variance": (
        "@(x) var(x)", "x(n); size n in 2..9", "lambda x: np.var(x, ddof=1)",
        "lambda x: math.fsum((x - math.fsum(x) / len(x)) ** 2) / (len(x) - 1)",
        "lambda x: (x @ x - x.sum() ** 2 / len(x)) / (len(x) - 1)",
    ),
    "distance": (
        "@(x) sum(diff(x) .^ 2)", "x(n); size n in 2..9", "lambda x: np.sum(np.diff(x) ** 2)",
        "lambda x: math.dist(x[1:], x[:-1]) ** 2",
        "lambda x: x[1:] @ x[1:] + x[:-1] @ x[:-1] - 2 * x[1:] @ x[:-1]",
    ),
    "centred product": (
        "@(x) mean((x - mean(x)) .* (flipud(x) - mean(x)))", "x(n); size n in 2..9",
        "lambda x: np.mean((x - x.mean()) * (x[::-1] - x.mean()))",
        "lambda x: np.cov(x, x[::-1], ddof=0)[0, 1]",
        "lambda x: np.mean(x * x[::-1]) - x.mean() ** 2",
    ),
}  # fmt: skip


def recorded(folder, original, inputs, port):
    pair = Pair("pair", original, port, inputs, folder=folder, config=folder / "parity.toml")
    assert record(pair, Settings(400, seed=0, explore=False)).verdict == "agree"
    return pair


@pytest.mark.parametrize("name", UNSTABLE)
def test_an_unstable_port_does_not_excuse_itself(tmp_path, name):
    *declaration, right, unstable = UNSTABLE[name]
    pair = recorded(tmp_path, *declaration)
    assert verify(replace(pair, port=right), REPLAY).verdict == "agree"
    assert verify(replace(pair, port=unstable), REPLAY).verdict == "differ"


def test_a_gap_whose_noise_was_not_recorded_is_inconclusive(tmp_path, monkeypatch):
    monkeypatch.setattr(noise, "_affordable", lambda *_: [])
    copy = "lambda z: np.log(1 - 1 / (1 + np.exp(-z)))"
    pair = recorded(tmp_path, "@(z) log(1 - 1 / (1 + exp(-z)))", "z in 0..30", copy)
    accurate = replace(pair, port="lambda z: -np.logaddexp(0, z)")
    result = verify(accurate, REPLAY)
    assert (result.verdict, "pyml record" in result.reason) == ("inconclusive", True)
    assert record(accurate, Settings(40, seed=0, explore=False)).verdict == "agree"


FROM_0, FROM_1 = "lambda x, k: np.sort(x)[k]", "lambda x, k: np.sort(x)[k - 1]"
PLACE = "lambda x, k: int(np.argmax(x * k))"


@pytest.mark.parametrize(
    ("body", "old", "new", "wrong"),
    [
        ("s = sort(x); y = s(k);", FROM_0, FROM_1, "lambda x, k: np.sort(x)[k - 2]"),
        ("s = sort(x); y = s(k);", FROM_1, FROM_0, "lambda x, k: np.sort(x)[k - 2]"),
        ("[~, y] = max(x * k);", PLACE, f"{PLACE} + 1", f"{PLACE} - 1"),
        ("y = x(1) * k;", "lambda x, k: x[0, 0] * k", "lambda x, k: x[0] * k", FROM_1),
    ],
    ids=["from 1", "from 0", "output", "shape"],
)
def test_conventions_are_worked_out_again(write, body, old, new, wrong):
    write("f.m", f"function y = f(x, k)\n{body}\nend\n")
    write("demo.m", "f([3.1 1 4 1.5 9], 2); f([2.7 7 1 8 2.8 1.8], 3); f([5.5 1.2 0.3], 2);")
    file = write("parity.toml", f'[[pair]]\noriginal = "f.m"\nport = "{old}"\n')
    capture = ["capture", str(file.parent / "demo.m"), "--config", str(file)]
    assert CliRunner().invoke(commands, capture).exit_code == 0
    (pair,) = config.read_pairs(file)
    assert record(pair, Settings(12, seed=0, explore=False)).counterexample is None
    result, live = (verify(replace(pair, port=new), how) for how in (REPLAY, Settings(12, seed=0)))
    assert result.verdict == live.verdict == ("inconclusive" if live.proposals else "agree")
    assert result.proposals == live.proposals
    assert [n for n in result.notes if "Worked" in n] == [n for n in live.notes if "Worked" in n]
    assert verify(replace(pair, port=wrong), REPLAY).verdict == "differ"


@pytest.mark.parametrize(("old", "new"), [("x[k]", "x[k - 1]"), ("x[k - 1]", "x[k]")])
def test_inferred_positions_that_the_port_now_counts_otherwise_are_stale(write, tmp_path, old, new):
    file = write("f.m", "function y = f(x, k)\ny = x(k);\nend\n")
    old, new = (f"lambda x, k: {code}" for code in (old, new))
    pair = recorded(tmp_path, str(file), None, old)
    result = verify(replace(pair, port=new), REPLAY)
    assert (result.verdict, "stale: the port now counts k" in result.reason) == ("error", True)
    assert verify(replace(pair, port=f"{old} + 1"), REPLAY).verdict == "differ"
