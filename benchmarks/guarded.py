"""How many one-token changes to a port turn its green build red.

    python benchmarks/guarded.py path/to/parity.toml [--mutants 30] [--seed 1]

The project must exit 0 as it is, with its differences accepted. Mutants are drawn from the bodies
of its paired functions, and each is checked with its own pair alone. One that stays green is then
run beside the unchanged port, in Python alone, on the real calls and on further cases. If no answer
changes, it does not count.
"""

import collections
import random
import tempfile
from pathlib import Path

import click
from mutants import mutants
from mutation import Subject, described

from pyml.parity.core.config import read_pairs


@click.command(help=__doc__)
@click.argument("config", type=Path)
@click.option("--mutants", "count", default=30)
@click.option("--seed", default=1)
def main(config: Path, count: int, seed: int) -> None:
    counts: collections.Counter[str] = collections.Counter()
    with tempfile.TemporaryDirectory() as scratch:
        subjects = [
            Subject(pair, Path(scratch) / "mutant.py")
            for pair in read_pairs(config)
            if not any(entry.is_unchecked for entry in pair.accepted)
        ]
        chance, green = random.Random(seed), set()
        own = {each: [*mutants(each.source, [each.function])] for each in subjects}
        for _ in range(count):
            # A function is drawn first, so that one long solver does not take all the mutants.
            subject = chance.choice([each for each in subjects if own[each]])
            mutant = own[subject].pop(chance.randrange(len(own[subject])))
            if subject not in green and subject.result(None).status:
                raise click.ClickException(f"{subject.pair.name} is not green as it is")
            green.add(subject)
            if subject.result(mutant).status:
                outcome = "red"
            else:
                outcome = "missed" if subject.changes_an_answer(mutant) else "unchanged"
            counts[outcome] += 1
            click.echo(f"{subject.pair.name}: {outcome}: {described(mutant, subject.source)}")
    click.echo(f"{counts.total()} mutants: {dict(counts.most_common())}")


if __name__ == "__main__":
    main()
