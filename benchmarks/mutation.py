"""How many one-token changes to real ports a default check catches.

    PYTHONPATH=PYPOWER:BCTPY python benchmarks/mutation.py MATPOWER/lib BCT [--most 12] [-k NAME]

A mutant that passes is then run beside the unchanged port on 4,000 more inputs of the same spec,
in Python alone. If no answer changes it is listed as unchanged, and has to be read: it may be
equivalent, or differ only where those inputs do not go either.
"""

import argparse
import collections
import importlib.util
import itertools
import random
import re
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from mutants import Mutant, mutants

from pyml.parity.core.config import read_pairs
from pyml.parity.core.errors import ParityError
from pyml.parity.core.model import Case, Outcome, Pair, Result, Settings
from pyml.parity.core.target import resolve
from pyml.parity.engine import prepare
from pyml.parity.engine.verify import verify
from pyml.parity.sides.port import Port, load
from pyml.parity.sides.side import Request

SETTINGS = Settings(seed=1, timeout=5, explain=False, every=False)  # some mutants never end
MORE = 4000


class Subject:
    """A pair whose port is a copy of its module, which can be changed."""

    def __init__(self, pair: Pair, file: Path) -> None:
        module, _, self.function = str(pair.port).partition(":")
        spec = importlib.util.find_spec(module)

        def absolute(found: re.Match[str]) -> str:
            return f"from {importlib.util.resolve_name(found[1], spec.parent)} import"

        self.source = re.sub(r"from (\.[\w.]*) import", absolute, Path(spec.origin).read_text())
        self.pair, self._file = replace(pair, port=f"{file}:{self.function}"), file

    def result(self, mutant: Mutant | None) -> Result:
        self._write(mutant)
        return verify(self.pair, SETTINGS)

    def verdict(self, mutant: Mutant | None) -> str:
        result = self.result(mutant)
        return "hangs" if "no answer within" in result.reason else result.verdict

    def changes_an_answer(self, mutant: Mutant) -> bool:
        other = replace(SETTINGS, seed=2, cases=MORE if self.pair.inputs else None)
        with prepare.live(self.pair, resolve(self.pair), self._load(None), other) as ready:
            drawn = itertools.chain.from_iterable(ready.supply.feed.blocks([]))
            count = 2 * ready.supply.wanted if ready.supply.wanted else MORE
            cases = [*ready.supply.examples, *itertools.islice(drawn, count)]
            before, again = (self._run(None, cases, ready.bench.request) for _ in range(2))
            try:
                after = self._run(mutant, cases, ready.bench.request)
                return not all(map(is_same, before, again, after))
            except ParityError:
                return True

    def _write(self, mutant: Mutant | None) -> None:
        text = mutant.applied(self.source) if mutant else self.source
        self._file.write_text(text)

    def _load(self, mutant: Mutant | None):
        self._write(mutant)
        return load(self.pair.port, self.pair.folder, SETTINGS.timeout)

    def _run(self, mutant: Mutant | None, cases: list[Case], request: Request) -> list[Outcome]:
        return Port(self._load(mutant), SETTINGS.timeout).run(cases, request)


def is_same(before: Outcome, again: Outcome, after: Outcome) -> bool:
    """Returns whether an answer is as before, but for a timing, which no second call repeats."""
    if before.error or after.error:
        return bool(before.error)
    first, second, third = (list(numbers(each.values)) for each in (before, again, after))
    return len(first) == len(third) and all(
        is_close(a, c) or not is_close(a, b) for a, b, c in zip(first, second, third, strict=False)
    )


def is_close(a: np.ndarray, b: np.ndarray) -> bool:
    return a.shape == b.shape and np.allclose(a, b, 1e-9, 1e-12, equal_nan=True)


def numbers(value: object) -> Iterator[np.ndarray]:
    if isinstance(value, dict):
        yield from numbers([*value.values()])
    elif isinstance(value, str):
        yield np.array([*map(ord, value)])
    elif callable(value) or value is None:
        return
    elif isinstance(value, tuple | list):
        yield from itertools.chain.from_iterable(map(numbers, value))
    else:
        yield np.asarray(value.toarray() if hasattr(value, "toarray") else value, complex)


def score(pair: Pair, most: int, counts: collections.Counter[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        subject = Subject(replace(pair, folder=Path(folder)), Path(folder) / "mutant.py")
        if (verdict := subject.verdict(None)) != "agree":
            print(f"{pair.name}: left out, as the unchanged port is {verdict}", flush=True)
            return
        every = list(mutants(subject.source, [subject.function]))
        for mutant in sorted(random.Random(1).sample(every, min(most, len(every)))):
            verdict = subject.verdict(mutant)
            if verdict == "agree":
                verdict = "missed" if subject.changes_an_answer(mutant) else "unchanged"
            counts[verdict] += 1
            if verdict not in ("differ", "hangs"):
                print(f"{pair.name}: {verdict}: {described(mutant, subject.source)}", flush=True)


def described(mutant: Mutant, source: str) -> str:
    line = source.split("\n")[mutant.line - 1].strip()
    return f"{mutant.old!r} to {mutant.new!r} at {mutant.line}:{mutant.column}: {line}"


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folders", nargs=2, type=Path, help="of MATPOWER's and the BCT's files")
    options.add_argument("--most", type=int, default=16, help="mutants of one function")
    options.add_argument("-k", default="", help="a pattern for the names of the pairs")
    given = options.parse_args()
    counts: collections.Counter[str] = collections.Counter()
    for pair in read_pairs(Path(__file__).with_suffix(".toml")):
        folder = given.folders[str(pair.port).startswith("bct")].resolve()
        if re.search(given.k, pair.name):
            score(replace(pair, path=(str(folder),)), given.most, counts)
    print(f"{counts.total()} mutants: {dict(counts.most_common())}")


if __name__ == "__main__":
    main()
