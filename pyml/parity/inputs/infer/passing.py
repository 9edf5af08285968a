"""Which arguments may be left out, and which of the values made up for them are of use."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pyml.parity.core.errors import ParityError
from pyml.parity.core.values import OMITTED
from pyml.parity.inputs.infer.arguments import Arguments
from pyml.parity.inputs.infer.clues import Clues
from pyml.parity.inputs.infer.header import Header
from pyml.parity.inputs.infer.plan import Plan
from pyml.parity.inputs.infer.probe import Prober

_LOOKS_AT_ARGUMENTS = frozenset({"nargin", "exist", "varargin", "arguments"})
_NOT_DATA = frozenset({".m", ".py", ".pyc", ".toml", ".md", ".rst", ".sh", ".html", ".c", ".ipynb"})
_MOST_FILES = 12
_LARGEST_FILE = 1_000_000  # bytes


def with_optional(
    plan: Plan, header: Header, arguments: Arguments, clues: Clues, prober: Prober
) -> Plan:
    """Those at the end that both sides do without, and the fields that the original asks after."""
    names, passing = arguments.names, dict(plan.passing)
    (usual,) = prober.ask([plan])
    values = usual.case.values
    has_defaults = "=" in header.source.code.partition("(")[2].partition(")")[0]
    if has_defaults or not _LOOKS_AT_ARGUMENTS.isdisjoint(header.words):
        counts = range(len(names) - 1, arguments.required - 1, -1)
        fewer = [(*values[:count], *[OMITTED] * (len(values) - count)) for count in counts]
        answers = prober.answers([usual.case._replace(values=given) for given in fewer])
        taken = [count for count, answer in zip(counts, answers, strict=True) if answer.health]
        passing |= dict.fromkeys(names[min(taken, default=len(names)) :], "optional")
    for guess in plan.guesses:
        others = tuple(other for other in plan.guesses if other is not guess)
        has_kin = any(other.argument == guess.argument for other in others)
        if "tested" in clues.of[guess.name].tags and has_kin and not plan.holder(guess):
            (answer,) = prober.ask([replace(plan, guesses=others)])
            passing |= {guess.name: "optional"} if answer.health else {}
    return replace(plan, passing=passing)


def offer_files(slots: Sequence[str], clues: Clues, folders: Sequence[Path]) -> None:
    """A name to write to is made up. One to read must be of a file that is at hand."""
    for slot in slots:
        clue = clues.of[slot]
        if "written" in clue.tags:
            clue.choices = ["written.txt"]
        elif "read" in clue.tags:
            clue.choices = [*_data_files(folders)]
            if not clue.choices:
                raise no_file(slot)
        clue.tags -= {"open"} if clue.tags & {"written", "read"} else set()


def no_file(slot: str) -> ParityError:
    return ParityError(
        f"'{slot}' names a data file, and none that the original can read is beside it. Put one "
        f"there, or declare some: {slot} in {{'first.dat', 'second.dat'}}"
    )


def _data_files(folders: Sequence[Path]) -> list[str]:
    """By their names from the first folder, the last folder's first."""
    start = folders[0].resolve()
    files = [file for folder in folders[::-1] for file in sorted(folder.resolve().glob("[!.]*.*"))]
    names = (
        (file.relative_to(start) if file.is_relative_to(start) else file).as_posix()
        for file in files
        if file.suffix not in _NOT_DATA and file.is_file() and file.stat().st_size < _LARGEST_FILE
    )
    return [name for name in dict.fromkeys(names) if name.isprintable()][:_MOST_FILES]


def without_useless_choices(plan: Plan, clues: Clues, prober: Prober) -> Plan:
    """A choice that the code names stays, even if it is refused. One that was made up does not."""
    for guess in plan.guesses:
        clue = clues.of[guess.name]
        named = () if "read" in clue.tags else (*clue.choices, clue.default)
        made_up = [c for c in guess.choices[1:] if c not in named and "dimension" not in clue.tags]
        # One at a time, since a handle may be one on which a solver never ends.
        answers = {c: prober.ask([plan.changed(guess, choices=(c,))])[0] for c in made_up}
        # One that leads to what Octave cannot run stays too, so that this is reported.
        behind = prober.original.obstacle_behind
        health = {c: a.health for c, a in answers.items() if not behind(a.outcome, False)}
        if health:
            (usual,) = prober.ask([plan])
            needed = usual.health if guess.kind == "handle" or "read" in clue.tags else 1
            kept = tuple(c for c in guess.choices if health.get(c, needed) >= needed)
            plan = plan.changed(guess, choices=kept)
    return plan
