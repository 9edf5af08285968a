"""Time pyml beside its peers, in one run, and print the ratios.

python benchmarks/run.py [NAME...]
"""

import compileall
import contextlib
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from unittest import mock

import click
import numpy as np
import psutil
from hypothesis import given, settings

from pyml import data, linear, logistic
from pyml.parity import cases, check
from pyml.parity.core.config import read_pairs, shared_settings
from pyml.parity.core.model import Settings
from pyml.parity.engine.report.html import to_html
from pyml.parity.engine.verify import verify
from pyml.parity.explain import diagnose
from pyml.parity.explain.locate.locator import Locator
from pyml.parity.fixture import Octave
from pyml.parity.sides.octave.locate import find_octave
from pyml.parity.sides.port.figures.sandbox import sandbox

HERE = Path(__file__).parent.resolve()
ROOT = HERE.parent
CORPUS = ROOT / "tests/corpus"
COST = "X(m,n); y(m); theta(n); size m in 1..10; size n in 1..10"
PYML = [sys.executable, "-P", "-m", "pyml"]  # -P: no current folder on the path, as for `pyml`
CHECK_COST = [*PYML, "check", ROOT / "octave/computeCost.m", "pyml.linear:compute_cost"]
CHECK_COST += ["--inputs", COST, "--seed", "1", "--fresh"]
PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
BENCHMARKS = {}


def benchmark(function):
    BENCHMARKS[function.__name__] = function
    return function


def command(words, succeeds=True):
    """Run in a scratch folder, since plain oct2py leaves files in the current one."""
    octave = find_octave()
    environment = os.environ | octave.environment | {"OCTAVE_EXECUTABLE": str(octave.executable)}
    with tempfile.TemporaryDirectory() as folder:
        words = list(map(str, words))
        options = {"cwd": folder, "env": environment, "capture_output": True, "text": True}
        return subprocess.run(words, check=succeeds, **options).stdout


def peer(*words):
    return json.loads(command([sys.executable, HERE / "peers.py", *words]).splitlines()[-1])


def best(work, times=3):
    def once():
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return min(once() for _ in range(times))


def agreeing(*args, **options):
    result = check(*args, seed=1, fresh=True, **options)
    assert result.verdict == "agree", result
    return result


def report(what, ours, theirs, peer_name, target=None, unit="s"):
    """A ratio above 1 is in pyml's favour."""
    ratio = theirs / ours
    goal = (
        "" if target is None else f"target {target:.3g}x: {'met' if ratio >= target else 'MISSED'}"
    )
    print(f"{what:44} {ours:9.3g} {unit:2}  {peer_name:12} {theirs:9.3g}  {ratio:7.2f}x  {goal}")


def corpus(verdict):
    labels = json.loads((CORPUS / "labels.json").read_text())
    timed = (HERE / "originals.txt").read_text().split()
    pairs = (p for p in read_pairs(CORPUS / "parity.toml") if Path(p.original).stem in timed)
    return [pair for pair in pairs if labels[pair.name]["verdict"] == verdict]


def warm_up(pairs):
    """Start Octave and import what the ports need, which the peers' times leave out too."""
    for pair in pairs:
        verify(pair, Settings(1, 1))


def one_right_port_each():
    return list({pair.original: pair for pair in reversed(corpus("agree"))}.values())[::-1]


@benchmark
def throughput():
    ours = best(lambda: command([*CHECK_COST, "--cases", 200_000]), 1) / 0.2
    report("computeCost, each of 200,000 cases", ours, 1e6 * peer("cost_a"), "A", 500, "us")
    report("", ours, 1e6 * peer("cost_b"), "B", 2, "us")


@benchmark
def originals():
    pairs = one_right_port_each()
    theirs = peer("corpus_rates", *(pair.name for pair in pairs))
    warm_up(pairs)
    ours = {pair.name: verify(pair, Settings(10_000, 1)).seconds / 10_000 for pair in pairs}
    for place, (name, pick, target) in enumerate([("A", len(pairs) // 2, 50), ("B", 0, 1)]):
        ranked = sorted(ours, key=lambda pair, place=place: theirs[pair][place] / ours[pair])
        slower = [pair for pair in ranked if theirs[pair][place] < ours[pair]]
        for pair in dict.fromkeys([ranked[pick], *slower, ranked[len(pairs) // 2]]):
            rank = "median" if pair == ranked[len(pairs) // 2] else "slow"
            seconds = (1e6 * ours[pair], 1e6 * theirs[pair][place])
            report(f"corpus original, {rank}: {pair}", *seconds, name, target, "us")


@benchmark
def one_pair():
    theirs = best(lambda: command([*PYTEST, f"{HERE / 'peers.py'}::test_cost"]))
    report("one pair, command to verdict", best(lambda: command(CHECK_COST)), theirs, "A", 2)


def without_locating(pair):
    """The seconds of a check, less those spent on tracing the sides."""
    tracing = []

    def timed(*args):
        began = time.perf_counter()
        try:
            return Locator(*args)
        finally:
            tracing.append(time.perf_counter() - began)

    with mock.patch.object(diagnose, "Locator", timed):
        return verify(pair, Settings(seed=1)).seconds - sum(tracing)


@benchmark
def finding_bugs():
    pairs = corpus("differ")
    theirs = peer("corpus_hunts", *(pair.name for pair in pairs))
    warm_up(pairs)
    found = [(without_locating(p), theirs[p.name][0]) for p in pairs if theirs[p.name][1]]
    median = sorted(found, key=lambda seconds: seconds[1] / seconds[0])[len(found) // 2]
    report(f"find, shrink and explain: median of {len(found)}", *median, "A", 10)


@contextlib.contextmanager
def project(pairs):
    """A parity.toml of these pairs of the corpus, beside copies of their files."""
    with tempfile.TemporaryDirectory() as folder:
        tables = []
        for pair in pairs:
            name = Path(pair.original).parent
            shutil.copytree(CORPUS / name, folder / name, dirs_exist_ok=True)
            keys = ("name", "original", "port", "inputs", "outputs")
            tables += ["[[pair]]", *(f"{key} = {json.dumps(getattr(pair, key))}" for key in keys)]
        config = Path(folder, "parity.toml")
        config.write_text("\n".join(tables))
        yield config


def edit(config, pair):
    port = config.parent / pair.port.partition(":")[0]
    port.write_text(f"{port.read_text()}\n# saved again\n")


@benchmark
def whole_corpus():
    theirs = peer("corpus_total", *(pair.name for pair in one_right_port_each()[:30]))
    with project([*corpus("agree"), *corpus("differ")]) as config:
        live = best(lambda: command([*PYML, "check", config, "--seed", 1], False), 1)
        report("checking 112 pairs", live, theirs, "A, 30 pairs", 1)
        recording = best(lambda: command([*PYML, "record", config]), 1)
        report("recording them", recording, live, "checking", 1 / 3)
        replay = best(lambda: command([*PYML, "check", config, "--replay"], False), 1)
        report("replaying them", replay, live, "checking")


@benchmark
def after_a_save():
    pairs = one_right_port_each()[:20]
    with project(pairs) as config:
        check_all = [*PYML, "check", config, "--fresh"]

        def changed():
            edit(config, pairs[0])
            time.sleep(0.05)
            return best(lambda: command([*check_all, "--changed"]), 1)

        whole = best(lambda: command(check_all))
        report(
            "--changed, one edit among 20 pairs", min(changed() for _ in range(3)), whole, "all", 4
        )

        cold = best(lambda: command([*check_all, "-k", pairs[0].name]))
        with subprocess.Popen(
            [*check_all, "--watch"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as watch:

            def until(start):
                next(line for line in watch.stdout if line.startswith(start))

            def save():
                until("Watching")
                time.sleep(0.2)
                return best(lambda: (edit(config, pairs[0]), until(pairs[0].name)), 1)

            report("--watch, from save to verdict", min(save() for _ in range(4)), cold, "cold", 2)
            watch.terminate()


@benchmark
def large_matrix():
    A = np.random.default_rng(0).standard_normal((2000, 2000))
    ours = best(lambda: agreeing("uminus", np.negative, outputs="B", examples=[(A,)]), 5)
    report("one 2000 x 2000 case", ours, peer("large_matrix"), "plain oct2py", 2)


@benchmark
def memory():
    def peak(count):
        run = psutil.Popen([*CHECK_COST, "--cases", str(count)], stdout=subprocess.DEVNULL)
        most = 0
        while run.poll() is None:
            try:
                family = [run, *run.children(recursive=True)]
                most = max(most, sum(member.memory_info().rss for member in family))
            except psutil.Error:
                continue
            time.sleep(0.1)
        return most / 1e6

    report("memory at 1,000,000 cases", peak(10**6), peak(10**5), "100,000", 1 / 1.5, "MB")


@benchmark
def ports():
    octave = Octave(shared_settings(ROOT / "parity.toml"), 600)

    def in_octave(folder, prepare, call, times):
        file = Path(folder, "timing.m")
        file.write_text(f"{prepare}; {call}; t = tic; for k = 1:{times}, {call}; end; t = toc(t);")
        return min(octave.feval(file)["t"] for _ in range(3)) / times

    rng = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        for m, times, steps in ((97, 200, 1500), (10**6, 5, 10)):
            X, y, theta = np.c_[np.ones(m), rng.random(m)], rng.random(m), np.ones(2)
            descent = (X, X[:, 0].copy(), X[:, 1].copy(), y, theta, 0.01, steps)
            prepare = f"X = [ones({m}, 1), rand({m}, 1)]; y = rand({m}, 1); theta = [1; 1]"
            prepare += "; x1 = X(:, 1); x2 = X(:, 2)"
            ours = best(lambda a=(X, y, theta): linear.compute_cost(*a), 50)
            theirs = in_octave(folder, prepare, "computeCost(X, y, theta)", times)
            report(f"compute_cost, {m:,} rows", ours, theirs, "Octave", 2)
            ours = best(lambda a=descent: linear.gradient_descent_multi(*a))
            call = f"gradientDescentMulti(X, x1, x2, y, theta, 0.01, {steps})"
            theirs = in_octave(folder, prepare, call, 1)
            report(f"gradient_descent_multi, {m:,} rows", ours, theirs, "Octave", 2)
        table = Path(folder, "table.txt")
        np.savetxt(table, rng.random((10**6, 2)), "%.6f", ",")
        theirs = in_octave(folder, "1", f"read = load('{table}')", 1)
        report("data.load, 1,000,000 rows", best(lambda: data.load(table)), theirs, "Octave")
        Path(folder, "once.m").write_text("function once()\nlogisticRegression; end")
        theirs = in_octave(folder, "figure", "once()", 3)

        def script():
            with sandbox():
                logistic.logistic_regression(rng)

        report("logistic_regression, with figures", best(script, 10), theirs, "Octave", 2)
    octave.close()


@benchmark
def start_up():
    theirs = best(lambda: command([sys.executable, "-c", "import numpy"]), 5)
    report("pyml --help", best(lambda: command([*PYML, "--help"]), 5), theirs, "numpy", 1 / 3)


@benchmark
def interfaces():
    """Each as the time for one case, beside A's for computeCost."""
    usual = 1e6 * peer("cost_a")

    def rate(what, count, work):
        report(f"{what}, {count:,} cases", 1e6 * best(work, 2) / count, usual, "A", unit="us")

    def through_api(what, counts, *args):
        for count in counts:
            rate(what, count, lambda count=count: agreeing(*args, cases=count))

    cost = (ROOT / "octave/computeCost.m", linear.compute_cost)
    through_api("Python API", (1000, 50_000), *cost, COST)
    through_api("inferred inputs", (1000,), *cost)
    nested = "@(o) struct('c', {{o.x, 'text'}}, 'n', o.n)"
    record = lambda o: {"c": [o["x"], "text"], "n": o["n"]}  # noqa: E731
    through_api("structs and cells", (1000, 10_000), nested, record, "o.x(m); o.n")
    noisy = lambda x, rng: x + rng.standard_normal(len(x))  # noqa: E731
    through_api("random draws", (1000, 10_000), "@(x) x + randn(size(x))", noisy, "x(n)")
    plot = (ROOT / "octave/plotData.m", "pyml.plotting:plot_data")
    through_api("figure", (100,), *plot, "x(m); y(m)", "figure")
    through_api("figure of 10,000 points", (20,), *plot, "x(10000); y(10000)", "figure")

    octave = Octave(shared_settings(ROOT / "parity.toml"), 30)

    @settings(max_examples=200, deadline=None, database=None)
    @given(cases(COST))
    def by_hand(args):
        octave.assert_agrees(*cost, *args)

    rate("the octave fixture under @given", 200, by_hand)
    octave.close()
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "centre.m")
        script.write_text("c = x - mean(x);")
        through_api("script", (1000, 10_000), script, lambda x: {"c": x - x.mean()}, "x(n)")
        config = shutil.copy(ROOT / "parity.toml", folder)
        shutil.copytree(ROOT / "octave", Path(folder, "octave"))
        for count in (1000, 50_000):
            only = [config, "-k", "computeCost"]
            words = [*PYTEST, *only, f"--parity-cases={count}", "--parity-fresh"]
            rate("pytest, whole process", count, lambda words=words: command(words))
            command([*PYML, "record", *only, "--cases", min(count, 10_000)])
            replay = [*PYML, "check", *only, "--replay"]
            rate("replay, whole process", min(count, 10_000), lambda w=replay: command(w))


@benchmark
def html():
    pairs = [*corpus("agree")[:5], *corpus("differ")[:5]]
    results = [verify(pair, Settings(seed=1)) for pair in pairs]
    many = [replace(result, name=f"{result.name}-{k}") for k in range(50) for result in results]
    checking = 500 * statistics.mean(result.seconds for result in results[1:])
    report("HTML for 500 pairs", best(lambda: to_html(many, 1)), checking, "their checks")


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
def main(names):
    compileall.compile_dir(ROOT / "pyml", quiet=1)  # as installing it would
    for name in names or BENCHMARKS:
        BENCHMARKS[name]()
        sys.stdout.flush()


if __name__ == "__main__":
    main()
