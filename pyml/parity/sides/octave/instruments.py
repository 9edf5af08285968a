"""What can be learnt of a live original by running edited copies of its files."""

from collections.abc import Collection, Sequence

from pyml.parity.core.matlab.parser import Parsed
from pyml.parity.core.target import Target
from pyml.parity.sides.octave.branches import OctaveBranches
from pyml.parity.sides.octave.copy import Copies
from pyml.parity.sides.octave.session import Session
from pyml.parity.sides.side import Channel

_FEW_FILES = 8  # so few that all count as in use, which spares asking Octave


class OctaveInstruments:
    def __init__(self, target: Target, copies: Copies, session: Session) -> None:
        self._target, self._copies, self._session = target, copies, session

    def files_in_use(self, and_named: bool = False) -> list[Parsed]:
        target, every = self._target, self._copies.parsed()
        if len(every) <= _FEW_FILES:
            return every
        run = self._session.functions_run(clears="clear" in target.words)
        run |= {target.file.stem} if target.file else target.source.words
        if and_named:
            run = run.union(*(s.words for file, s in target.files.items() if file.stem in run))
        return [parsed for parsed in every if not parsed.file or parsed.file.stem in run]

    def branches(self, refused: Collection[str] = ()) -> OctaveBranches:
        files = self.files_in_use(and_named=True)
        return OctaveBranches(self._target, files, self._copies, refused)

    def as_matlab(self, names: Sequence[str]) -> tuple[Channel, set[str]]:
        from pyml.parity.sides.octave.divergences import AsMatlab

        files = self.files_in_use()
        channel = AsMatlab(names, files, self._target.files)
        return channel, {name for parsed in files for name, _ in channel.rewriting.edits(parsed)}
