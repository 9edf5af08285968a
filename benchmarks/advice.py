"""How often the line that pyml names is right, and how often the edit that it gives is a mend.

    python benchmarks/advice.py benchmarks/mistakes/aside [-k WORD] [--show]

Each folder within holds an original, a wrong port and `mistake.toml`. The wrong port is checked.
Its edit is then applied to a copy with `patch`, and the copy must agree on another seed.
"""

import collections
import os
import shutil
import subprocess
import tempfile
import tomllib
from pathlib import Path

import click

from pyml.parity.core.model import Pair, Result, Settings
from pyml.parity.engine.report.text import render
from pyml.parity.engine.workers import run_pairs


def label_of(folder: Path) -> dict:
    return tomllib.loads((folder / "mistake.toml").read_text())


def pair_of(folder: Path) -> Pair:
    label = label_of(folder)
    port = f"wrong.py:{label['function']}"
    spec = label["inputs"], label.get("outputs")
    packages = tuple(label.get("packages", ()))
    return Pair(folder.name, f"{folder.name}.m", port, *spec, folder, packages=packages)


def diff_of(result: Result) -> str:
    return result.explanations[0].diff if result.explanations else ""


def patched(folder: Path, diff: str) -> Path:
    """Returns a copy of the folder, with the diff applied to its wrong port."""
    copy = Path(shutil.copytree(folder, folder.parent / "patched" / folder.name))
    subprocess.run(["patch", "--silent", copy / "wrong.py"], input=f"{diff}\n".encode(), check=True)
    return copy


def line_score(folder: Path, result: Result) -> str:
    location = result.counterexample and result.counterexample.location
    if not (location and location.port):
        return "no line"
    named = range(location.port.line, location.port.last_line + 1)
    return "line right" if set(named) & set(label_of(folder)["lines"]) else "line wrong"


@click.command(help=__doc__)
@click.argument("mistakes", type=click.Path(exists=True, path_type=Path))
@click.option("-k", "words", multiple=True, help="Only the mistakes with this in their name.")
@click.option("--show", is_flag=True, help="Print each report.")
@click.option("--seed", default=1)
def main(mistakes: Path, words: tuple[str, ...], show: bool, seed: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"  # no earlier witness may help
        copy = Path(shutil.copytree(mistakes, Path(scratch).resolve() / "mistakes"))
        folders = sorted(file.parent for file in copy.glob("*/mistake.toml"))
        folders = [f for f in folders if not words or any(word in f.name for word in words)]
        checked = run_pairs(list(map(pair_of, folders)), Settings(seed=seed), None)
        results = dict(zip(folders, checked, strict=True))
        edited = [patched(f, diff_of(result)) for f, result in results.items() if diff_of(result)]
        again = run_pairs(list(map(pair_of, edited)), Settings(seed=seed + 1), None)
        verdicts = {result.name: result.verdict for result in again}
        totals: collections.Counter[str] = collections.Counter()
        for folder, result in results.items():
            edit = {None: "no edit", "agree": "edit mends"}.get(verdicts.get(result.name))
            scores = line_score(folder, result), edit or "edit fails"
            totals.update(scores)
            said = f"{result.verdict:8}{scores[0]:12}{scores[1]:12}{result.seconds:5.1f} s"
            click.echo(f"{result.name:24}{said}  {' '.join(result.causes)}")
            if show:
                click.echo(render(result).partition("  To reproduce")[0].replace(f"{folder}/", ""))
    click.echo(f"Of {len(results)}: {', '.join(f'{n} {s}' for s, n in sorted(totals.items()))}")


if __name__ == "__main__":
    main()
