"""How often the statement that was changed in a port is the one that pyml names.

    locating.py PAIRS.toml PACKAGE [--count N] [--seed S]   one-token changes to a real package
    locating.py                                             the mistakes in locating/restructured

PACKAGE is the folder of the ports' package. It is copied, and only the copy is changed.
"""

import argparse
import ast
import collections
import dataclasses
import random
import shutil
import sys
import tempfile
import time
import tomllib
from pathlib import Path

from mutants import Mutant, mutants

from pyml.parity.core.config import read_pairs
from pyml.parity.core.model import Settings
from pyml.parity.engine.report.text import render
from pyml.parity.engine.verify import verify

SETTINGS = Settings(cases=40, seed=1, timeout=20, explore=False)
RESTRUCTURED = Path(__file__).resolve().parent / "locating" / "restructured"
LEAST_LINES = 50  # of a function, its docstring included


def changes(source, lines, rng):
    """The mutants on these lines of long functions, and those that read a nearby variable."""
    for function in (n for n in ast.parse(source).body if isinstance(n, ast.FunctionDef)):
        body = lines & {*range(function.body[0].lineno, function.end_lineno + 1)}
        if function.end_lineno - function.lineno < LEAST_LINES or not body:
            continue
        yield from ((False, m) for m in mutants(source, [function.name]) if m.line in body)
        names = [n for n in ast.walk(function) if isinstance(n, ast.Name)]
        known = {n.id for n in names if isinstance(n.ctx, ast.Store) or n.id.isupper()}
        for name in names:
            near = {n.id for n in names if -6 < n.lineno - name.lineno <= 0} & known - {name.id}
            if near and name.id in known and name.lineno in body and isinstance(name.ctx, ast.Load):
                yield True, Mutant(name.lineno, name.col_offset, name.id, rng.choice(sorted(near)))


def statement_lines(source, line):
    """Those of the statement on a line, or of the head of a compound one."""
    spans = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.stmt):
            body = getattr(node, "body", None)
            end = max(node.lineno, body[0].lineno - 1) if body else node.end_lineno
            spans += [range(node.lineno, end + 1)] * (node.lineno <= line <= end)
    return spans[-1]


def check(pair, package):
    for name in [name for name in sys.modules if name.partition(".")[0] == package]:
        del sys.modules[name]
    return verify(pair, SETTINGS)


def lines_run(pair, package):
    seen = collections.defaultdict(set)

    def step(frame, *_):
        if not frame.f_code.co_filename.startswith(str(package)):
            return None
        seen[Path(frame.f_code.co_filename)].add(frame.f_lineno)
        return step

    sys.settrace(step)
    try:
        result = verify(pair, dataclasses.replace(SETTINGS, cases=4, explain=False))
    finally:
        sys.settrace(None)
    if result.verdict == "differ" or result.verdict == "error":
        print(f"{pair.name} is left out: {result.verdict} {result.reason}")
        return {}
    return seen


def one_token(pairs, package, seed):
    """A pair, a file, its changed text and the line, for ever. One in five changes a name."""
    rng, known = random.Random(seed), {}
    while True:
        pair = rng.choice(pairs)
        if pair.name not in known:
            known[pair.name] = [
                (file, *change)
                for file, lines in sorted(lines_run(pair, package).items())
                for change in changes(file.read_text(), lines, rng)
            ]
        of_a_name = rng.random() < 0.2
        if fitting := [change for change in known[pair.name] if change[1] == of_a_name]:
            file, _, mutant = rng.choice(fitting)
            yield pair, file, mutant.applied(file.read_text()), mutant.line


def mistakes(folder):
    pairs = {pair.name: pair for pair in read_pairs(folder / "parity.toml")}
    source = (folder / "ports.py").read_text()
    for made in tomllib.loads((folder / "mistakes.toml").read_text())["mistake"]:
        assert source.count(made["right"]) == 1, made["right"]
        line = source[: source.index(made["right"])].count("\n") + 1
        yield (
            pairs[made["pair"]],
            folder / "ports.py",
            source.replace(made["right"], made["wrong"]),
            line,
        )


def score(changed, package, count, shown):
    tally, seen, began = collections.Counter(), set(), time.process_time()
    for pair, file, text, line in changed:
        before = file.read_text()
        lines = statement_lines(text, line)
        if text in seen:
            continue
        seen.add(text)
        file.write_text(text)
        start = time.process_time()
        result = check(pair, package)
        file.write_text(before)
        if result.verdict != "differ":
            continue
        location = result.counterexample.location
        place = location and location.port
        is_right = place and Path(place.file) == file and place.line in lines
        outcome = "named" if is_right else "wrong" if place else "unsure"
        tally[outcome] += 1
        basis = location.basis if place else ""
        code = text.splitlines()[line - 1].strip()[:60]
        seconds = time.process_time() - start
        print(
            f"{outcome:6} {basis:12} {seconds:4.1f} s {pair.name} {file.name}:{line} {code}",
            flush=True,
        )
        if outcome in shown:
            print(render(result).partition("  To reproduce")[0])
        if tally.total() == count:
            break
    print(dict(tally), f"in {time.process_time() - began:.0f} s of Python's processor time")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, nargs="?")
    parser.add_argument("package", type=Path, nargs="?")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--skip", nargs="*", default=[], help="pairs to leave out")
    parser.add_argument("--show", nargs="*", default=[], help="wrong, unsure or named")
    given = parser.parse_args()
    sys.dont_write_bytecode = True
    with tempfile.TemporaryDirectory() as scratch:
        source = given.package or RESTRUCTURED
        copy = Path(scratch).resolve() / source.name
        shutil.copytree(source, copy, ignore=shutil.ignore_patterns("__pycache__"))
        sys.path.insert(0, str(copy.parent))
        if given.pairs:
            pairs = [p for p in read_pairs(given.pairs) if p.expect == "agree"]
            changed = one_token([p for p in pairs if p.name not in given.skip], copy, given.seed)
        else:
            for pair in read_pairs(copy / "parity.toml"):
                assert verify(pair, SETTINGS).verdict != "differ", pair.name
            changed = mistakes(copy)
        score(changed, copy.name, given.count, given.show)


if __name__ == "__main__":
    main()
