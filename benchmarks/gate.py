"""Compare each pair's verdict, cause and line with those committed in gate.tsv.

    python benchmarks/gate.py            every pair; exits 1 if any result has changed
    python benchmarks/gate.py --quick    one pair in nine, as CI runs it
    python benchmarks/gate.py --update   accept the new results, to be reviewed in the diff

The pairs are the labelled corpus, the rare branches and the mistakes for locating. The committed
results are those of seed 1 on Octave 7.3.
"""

import ast
import collections
import csv
import json
import os
import shutil
import tempfile
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import click
import rare_branches

from pyml.parity.core.config import read_pairs
from pyml.parity.core.model import Pair, Result, Settings
from pyml.parity.engine.report.json import to_json
from pyml.parity.engine.workers import run_pairs

HERE = Path(__file__).resolve().parent
COMMITTED = HERE / "gate.tsv"
CORPUS = HERE.parent / "tests" / "corpus"
RESTRUCTURED = HERE / "locating" / "restructured"
QUICK_SHARE = 9  # odd, since right and wrong ports alternate among the rare branches


class Row(NamedTuple):
    name: str
    verdict: str
    cause: str  # the first two
    line: str  # of the port


class Labelled(NamedTuple):
    pair: Pair
    verdict: str
    cause: str = ""
    lines: range = range(0)  # of the statement that is wrong, where that is known


def corpus(scratch: Path) -> Iterator[Labelled]:
    labels = json.loads((CORPUS / "labels.json").read_text())
    for pair in read_pairs(CORPUS / "parity.toml"):
        label = labels[pair.name]
        yield Labelled(pair, label["verdict"], label.get("cause") or "")


def rare(scratch: Path) -> Iterator[Labelled]:
    for name in rare_branches.CASES:
        for twin, verdict in (("right", "agree"), ("wrong", "differ")):
            folder = Path(tempfile.mkdtemp(dir=scratch))
            pair = rare_branches.written_twin(name, twin == "right", folder)
            yield Labelled(replace(pair, name=f"{name}, {twin}"), verdict)


def mistakes(scratch: Path) -> Iterator[Labelled]:
    pairs = {pair.name: pair for pair in read_pairs(RESTRUCTURED / "parity.toml")}
    source = (RESTRUCTURED / "ports.py").read_text()
    listed = tomllib.loads((RESTRUCTURED / "mistakes.toml").read_text())["mistake"]
    for number, made in enumerate(listed, 1):
        before, after = source.split(made["right"])
        text = before + made["wrong"] + after
        folder = Path(shutil.copytree(RESTRUCTURED, scratch / f"mistake{number}"))
        (folder / "ports.py").write_text(text)
        name = f"{made['pair']} {number}"
        pair = replace(pairs[made["pair"]], name=name, folder=folder, config=None)
        yield Labelled(pair, "differ", lines=statement_lines(text, before.count("\n") + 1))


def statement_lines(source: str, line: int) -> range:
    """Returns the lines of the statement on a line, or of the head of a compound one."""
    spans = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.stmt):
            body = getattr(node, "body", None)
            end = max(node.lineno, body[0].lineno - 1) if body else node.end_lineno
            spans += [range(node.lineno, end + 1)] * (node.lineno <= line <= end)
    return spans[-1]


SETS = {"corpus": corpus, "rare": rare, "locating": mistakes}


def row_of(name: str, result: Result) -> Row:
    location = result.counterexample and result.counterexample.location
    line = location.port.line if location and location.port else ""
    return Row(name, result.verdict, " ".join(result.causes[:2]), str(line))


def scores(labelled: Labelled, row: Row) -> Iterator[str]:
    """Yields the name of each count to which this result adds one."""
    kind = "wrong ports" if labelled.verdict == "differ" else "right ports"
    yield kind
    if row.verdict == labelled.verdict:
        yield f"{kind} judged so"
    if labelled.cause in row.cause.split():
        yield "causes named"
    if labelled.lines and row.line:
        yield "lines right" if int(row.line) in labelled.lines else "lines wrong"


def committed() -> dict[str, Row]:
    with COMMITTED.open(newline="") as file:
        return {row["name"]: Row(**row) for row in csv.DictReader(file, dialect="excel-tab")}


def commit(rows: dict[str, Row]) -> None:
    with COMMITTED.open("w", newline="") as file:
        csv.writer(file, "excel-tab", lineterminator="\n").writerows([Row._fields, *rows.values()])


@click.command(help=__doc__)
@click.option("--quick", is_flag=True)
@click.option("--update", is_flag=True)
@click.option("-k", "word", default="", help="Only the pairs with this in their name.")
@click.option("--jobs", type=int)
@click.option("--json", "json_file", type=Path, help="Also write the whole results.")
def main(quick: bool, update: bool, word: str, jobs: int | None, json_file: Path | None) -> None:
    before, now = committed(), {}
    totals: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"  # no earlier witness may help
        every = {
            f"{name}/{each.pair.name}": each
            for name, make in SETS.items()
            for each in make(Path(scratch))
        }
        names = [name for name in every if word in name][:: QUICK_SHARE if quick else 1]
        pairs = [replace(every[name].pair, name=name) for name in names]
        for name, result in zip(names, run_pairs(pairs, Settings(seed=1), jobs), strict=True):
            now[name] = row = row_of(name, result)
            results.append(result)
            totals[name.partition("/")[0]].update(scores(every[name], row))
            if row != before.get(name):
                click.echo(f"{name}: {before.get(name, ('',))[1:]} is now {row[1:]}")
    for name, counts in totals.items():
        click.echo(f"{name}: {', '.join(f'{n} {what}' for what, n in sorted(counts.items()))}")
    if json_file:
        json_file.write_text(to_json(results, 1))
    changed = sum(row != before.get(name) for name, row in now.items())
    click.echo(f"{changed} of {len(now)} results changed, on Octave {results[0].octave}")
    if update:
        commit({name: row for name in every if (row := now.get(name, before.get(name)))})
    raise SystemExit(int(changed > 0 and not update))


if __name__ == "__main__":
    main()
