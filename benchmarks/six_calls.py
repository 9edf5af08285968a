"""The verdicts on the labelled corpus when each original is known only by six ordinary calls.

    python benchmarks/six_calls.py [-k WORD]

The calls are the first ordinary cases of each original's spec that it answers. The spec is then
dropped, but for which arguments are positions.
"""

import collections
import json
import os
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import click

from pyml.parity.core.config import read_pairs
from pyml.parity.core.model import Case, Pair, Settings
from pyml.parity.core.target import resolve
from pyml.parity.core.values import count_elements
from pyml.parity.engine import prepare
from pyml.parity.engine.workers import run_pairs
from pyml.parity.inputs.calls import store
from pyml.parity.inputs.calls.owners import owner_of
from pyml.parity.sides.port import load

CORPUS = Path(__file__).resolve().parent.parent / "tests" / "corpus"
SETTINGS = Settings(seed=1, explain=True)
CALLS = 6


def oddness(case: Case) -> tuple[int, bool]:
    """Returns a sort key that is least for a case of ordinary values, and not too few of them."""
    families = case.sample.families if case.sample else ()
    is_tiny = count_elements(case.values) < len(case.values) + 4
    return sum(family != "ordinary" for family in families), is_tiny


def with_six_calls(pairs: list[Pair]) -> list[Pair]:
    """Stores the calls of one original, and returns its pairs without their inputs."""
    pair, target = pairs[0], resolve(pairs[0])
    port = load(pair.port, pair.folder, SETTINGS.timeout, target.folders)
    with prepare.live(pair, target, port, SETTINGS) as ready:
        bench = ready.bench
        trials = bench.run(sorted(ready.supply.first, key=oddness)[: 4 * CALLS])
        answered = [trial for trial in trials if not trial.original.error][:CALLS]
        calls = [
            store.CapturedCall(t.case.values, bench.request.asked, {}, t.original.draws)
            for t in answered
        ]
        captured = store.Captured(calls, ready.effort.per_case)
    forms = zip(bench.names, answered[0].case.forms, strict=True)
    positions = tuple((name, "index") for name, form in forms if form.role == "index")
    store.write_all({store.file_of(pair): {owner_of(pair): captured}})
    return [replace(each, inputs=None, conventions=positions) for each in pairs]


@click.command(help=__doc__)
@click.option("-k", "word", default="", help="Only the originals with this in their name.")
def main(word: str) -> None:
    labels = json.loads((CORPUS / "labels.json").read_text())
    totals: collections.Counter[str] = collections.Counter()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"  # no earlier witness may help
        copy = Path(shutil.copytree(CORPUS, Path(scratch).resolve() / "corpus"))
        (copy / "parity.calls").mkdir()
        by_original = collections.defaultdict(list)
        for pair in read_pairs(copy / "parity.toml"):
            by_original[pair.original] += [pair] * (word in pair.original)
        pairs = [pair for own in by_original.values() if own for pair in with_six_calls(own)]
        for result in run_pairs(pairs, SETTINGS, None):
            label, first = labels[result.name]["verdict"], result.counterexample
            found = [first, *(other.counterexample for other in first.others)] if first else []
            ring = ", only when widened" * ({each.source for each in found} == {"widened"})
            totals[f"{label} is judged {result.verdict}{ring}"] += 1
            if label != result.verdict or ring:
                said = f"{first.inputs} {first.when}" if first else result.reason
                click.echo(f"{result.name}: {label} is judged {result.verdict}{ring}. {said}"[:240])
    click.echo("\n".join(f"{count:4} {what}" for what, count in sorted(totals.items())))


if __name__ == "__main__":
    main()
