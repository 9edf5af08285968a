"""What can be learnt of a live original by running edited copies of its files."""

import functools
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pyml.parity.core.location import Place
from pyml.parity.core.matlab.parser import Parsed
from pyml.parity.core.model import Case, Dialect
from pyml.parity.core.target import Target
from pyml.parity.sides.octave.branches import OctaveBranches
from pyml.parity.sides.octave.copy import Copies

if TYPE_CHECKING:
    from pyml.parity.sides.octave.divergences import MatlabAnswers

FEW_FILES = 8  # so few that all count as in use, which spares asking Octave


class OctaveInstruments:
    def __init__(
        self, target: Target, copies: Copies, files_run: Callable[[], set[Path]], dialect: Dialect
    ) -> None:
        self._target, self._copies, self._files_run = target, copies, files_run
        self.dialect = dialect
        self.version = ""  # of Octave, once it is open

    def files_in_use(self, and_named: bool = False) -> list[Parsed]:
        target, every = self._target, self._copies.parsed()
        if len(every) <= FEW_FILES:
            return every
        run = {file.stem for file in self._files_run()}
        run |= {target.file.stem} if target.file else target.source.words
        if and_named:
            run = run.union(*(s.words for file, s in target.files.items() if file.stem in run))
        return [parsed for parsed in every if not parsed.file or parsed.file.stem in run]

    def as_written(self, place: Place) -> Place:
        """Returns a place in the code that ran with the user's own path and text.

        A value is left out if only the rewritten code has a name for it.
        """
        file = Path(self._copies.as_users(place.file))
        place = replace(place, file=str(file), callers=tuple(map(self.as_written, place.callers)))
        if not (file in self._target.files and (source_map := self._copies.source_map(file))):
            return place
        text = source_map.quoted(place.text, place.line)
        is_added = "pyml_" in place.value and "pyml_" not in text
        return replace(place, text=text, value="" if is_added else place.value)

    def branches(self, refused: Collection[str] = ()) -> OctaveBranches:
        files = self.files_in_use(and_named=True)
        return OctaveBranches(self._target, files, self._copies, refused)

    def divergences(self, cases: Sequence[Case]) -> set[str]:
        return self.matlab.channel(cases).in_use

    @functools.cached_property
    def matlab(self) -> "MatlabAnswers":
        """Under MATLAB's dialect, a file must be ready before it first runs, so all are."""
        from pyml.parity.sides.octave.divergences import MatlabAnswers

        files = self._copies.parsed() if self.dialect == "matlab" else self.files_in_use()
        return MatlabAnswers(self._target, files, self.version)
