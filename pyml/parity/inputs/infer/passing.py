"""Which arguments may be left out, and which of the values made up for them are of use.

A plan is a spec in the making, with one guess for each slot. A slot is an argument, or a field.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pyml.parity.core.errors import ParityError
from pyml.parity.core.values import OMITTED
from pyml.parity.inputs.infer.clues import Clues
from pyml.parity.inputs.infer.plan import InputPlan
from pyml.parity.inputs.infer.probe import Prober
from pyml.parity.inputs.infer.reading import Unknowns
from pyml.parity.inputs.infer.tags import Tag

_NOT_DATA = frozenset({".m", ".py", ".pyc", ".toml", ".md", ".rst", ".sh", ".html", ".c", ".ipynb"})
_MOST_FILES = 12
_LARGEST_FILE = 1_000_000  # bytes


def with_optional(plan: InputPlan, unknowns: Unknowns, clues: Clues, prober: Prober) -> InputPlan:
    """Returns the plan with `optional` on what the original still answers without.

    That is tried for the last arguments, as far as the port has defaults, and for each field that
    `isfield` asks about.
    """
    names, passing = unknowns.names, dict(plan.passing)
    (usual,) = prober.ask([plan])
    values = usual.case.values
    if counts := range(len(names) - 1, unknowns.fewest - 1, -1):
        fewer = [(*values[:count], *[OMITTED] * (len(values) - count)) for count in counts]
        answers = prober.answers([usual.case._replace(values=given) for given in fewer])
        taken = [count for count, answer in zip(counts, answers, strict=True) if answer.health]
        passing |= dict.fromkeys(names[min(taken, default=len(names)) :], "optional")
    for guess in plan.guesses:
        others = tuple(other for other in plan.guesses if other is not guess)
        has_other_fields = any(other.argument == guess.argument for other in others)
        if (
            Tag.OPTIONAL_FIELD in clues.of[guess.name].tags
            and has_other_fields
            and not plan.holder(guess)
        ):
            (answer,) = prober.ask([replace(plan, guesses=others)])
            passing |= {guess.name: "optional"} if answer.health else {}
    return replace(plan, passing=passing)


def offer_files(slots: Sequence[str], clues: Clues, folders: Sequence[Path]) -> None:
    """Gives each slot that names a file its choices: a made-up name to write, or files to read."""
    for slot in slots:
        clue = clues.of[slot]
        if Tag.FILE_TO_WRITE in clue.tags:
            clue.choices = ["written.txt"]
        elif Tag.FILE_TO_READ in clue.tags:
            clue.choices = [*_data_files(folders)]
            if not clue.choices:
                raise no_file(slot)
        if clue.has(Tag.FILE_TO_WRITE, Tag.FILE_TO_READ):
            clue.tags.discard(Tag.OPEN_CHOICE)


def no_file(slot: str) -> ParityError:
    """Returns the error for a slot that names a file to read, when there is none to pass."""
    return ParityError(
        f"'{slot}' names a data file, and none that the original can read is beside it. Put one "
        f"there, or declare some: {slot} in {{'first.dat', 'second.dat'}}"
    )


def _data_files(folders: Sequence[Path]) -> list[str]:
    """Returns the small data files in these folders, as paths from the first folder.

    Those of the last folder, which is the original's own, come first.
    """
    start = folders[0].resolve()
    files = [file for folder in folders[::-1] for file in sorted(folder.resolve().glob("[!.]*.*"))]
    names = (
        (file.relative_to(start) if file.is_relative_to(start) else file).as_posix()
        for file in files
        if file.suffix not in _NOT_DATA and file.is_file() and file.stat().st_size < _LARGEST_FILE
    )
    return [name for name in dict.fromkeys(names) if name.isprintable()][:_MOST_FILES]


def without_useless_choices(plan: InputPlan, clues: Clues, prober: Prober) -> InputPlan:
    """Returns the plan without the made-up choices that the original refuses.

    A choice that the code itself names stays, even if it is refused.
    """
    for guess in plan.guesses:
        clue = clues.of[guess.name]
        named = () if Tag.FILE_TO_READ in clue.tags else (*clue.choices, clue.default)
        made_up = [
            c for c in guess.choices[1:] if c not in named and Tag.DIMENSION not in clue.tags
        ]
        # One at a time, since a handle may be one on which a solver never ends.
        answers = {c: prober.ask([plan.changed(guess, choices=(c,))])[0] for c in made_up}
        # One that leads to what Octave cannot run stays too, so that this is reported.
        behind = prober.original.obstacle_behind
        health = {c: a.health for c, a in answers.items() if not behind(a.outcome, False)}
        if health:
            (usual,) = prober.ask([plan])
            needed = usual.health if guess.kind == "handle" or Tag.FILE_TO_READ in clue.tags else 1
            kept = tuple(c for c in guess.choices if health.get(c, needed) >= needed)
            plan = plan.changed(guess, choices=kept)
    return plan
