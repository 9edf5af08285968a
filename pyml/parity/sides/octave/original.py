"""An original in a live Octave: cases in, outcomes out."""

import contextlib
import math
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from pyml.parity.core import budget
from pyml.parity.core.errors import ParityError, Stalled, suggestion, tolerated
from pyml.parity.core.matlab.rewrite import Rewriting
from pyml.parity.core.model import DEFAULT_TIMEOUT, Case, Outcome, Pair, many
from pyml.parity.core.spec import Derivation
from pyml.parity.core.target import Target, resolve
from pyml.parity.core.values import Value
from pyml.parity.core.values.literals import assignments, octave_literal
from pyml.parity.sides.conventions import compared_of
from pyml.parity.sides.folder import Usage
from pyml.parity.sides.octave.answers import BatchAnswers, rows_of
from pyml.parity.sides.octave.callbacks import Callbacks
from pyml.parity.sides.octave.copy import Copies
from pyml.parity.sides.octave.effects import OctaveClock, OctaveFiles, OctavePrinted, OctaveWork
from pyml.parity.sides.octave.fields import Fields
from pyml.parity.sides.octave.figures.channels import OctaveFigures, OctavePictures
from pyml.parity.sides.octave.instruments import FEW_FILES, OctaveInstruments
from pyml.parity.sides.octave.obstacles import Obstacles
from pyml.parity.sides.octave.playing import OctaveArguments
from pyml.parity.sides.octave.process import OctaveFault
from pyml.parity.sides.octave.raised import Raised
from pyml.parity.sides.octave.reuse.memory import AnswerMemory, Batch
from pyml.parity.sides.octave.reuse.store import AnswerStore
from pyml.parity.sides.octave.session import Reply, Session, installed, one_line
from pyml.parity.sides.octave.supplies import STAND_INS, Supplies
from pyml.parity.sides.side import OctaveChannel, Request

# What these do cannot be undone, so their Octave serves no other pair.
_INDELIBLE = frozenset(
    {"mlock", "setenv", "putenv", "atexit", "autoload", "svd_driver", "fftw", "spparms", "groot"}
    | {"lsode_options", "quad_options", "output_precision", "debug_on_error", "PS1", "diary"}
)
_CHANNELS: dict[str, Callable[[], OctaveChannel]] = {
    "figure": OctaveFigures,
    "printed": OctavePrinted,
    "files": OctaveFiles,
    "arguments": OctaveArguments,
    "pictures": OctavePictures,
    "work": OctaveWork,
    "clock": OctaveClock,
}
_QUICK = 5e-4  # seconds for a call, past which the loop around it costs nothing to speak of
_FEWEST_TOGETHER, _TOGETHER, _TOGETHER_PATIENCE = 20, 250, 2.0
NO_GRAPHICS = re.compile("graphics toolkit|gnuplot")
_UNDEFINED = re.compile(r"Octave:undefined-function '([\w.]+)' undefined")
_NO_TOOLKIT = (
    "this Octave has no graphics toolkit, so its figures cannot be read. Install gnuplot "
    "(Debian and Ubuntu: apt install gnuplot-nox), or run: pyml octave install"
)


class Original:
    """The one `LiveReference` there is. sides/reference.py says what each member is for."""

    def __init__(
        self,
        pair: Pair,
        target: Target,
        timeout: float,
        reusable: bool = True,
        recalls: bool = False,
    ) -> None:
        """With `recalls`, Octave is spared the calls that it answered in this pair's last check."""
        self._reusable = reusable
        self._store = AnswerStore(pair, target, timeout) if recalls else None
        self._memory: AnswerMemory | None = None
        self._loaded: set[Path] = set()
        self.target = target
        self.draws = False  # whether it has been seen to draw random numbers
        self.let_draws = False
        self.plots = False
        self.seconds_per_case = 0.0
        self.bytes_per_case = 1.0
        self.copies = Copies(target, _modernising(target))
        self._obstacles = Obstacles(pair, target)
        self._timeout = timeout
        self._raised = Raised(target)
        self._can_draw: bool | None = None
        self._derived_any = False
        self._may_go_together = True
        self._fields = Fields(pair, target)
        opening = {
            **self._fields.common,
            "code": self._fields.player.code(self.copies.base.code, ()),
            "file": str(self.copies.base.file or ""),
            "copy": list(map(str, self.copies.base.folders)),
            "folders": list(map(str, target.folders)),
            "names": [file.stem for folder in target.folders for file in folder.glob("*.m")],
        }
        self.supplies = Supplies(target, pair.packages, self._obstacles.off_path)
        # Of a function that was cleared Octave keeps only the name, even from pair to pair.
        self._clears = self._fields.has_classes or target.starts_afresh or target.clears_functions
        needs_unused = self._clears and len(target.sources) > FEW_FILES
        self.session = Session(opening, timeout, self.supplies, needs_unused)
        self.handle_calls = Callbacks(target, lambda: Session(opening, timeout, self.supplies))
        self.instruments = OctaveInstruments(target, self.copies, self._files_run, pair.dialect)

    def open(self) -> None:
        try:
            described = self.session.open()
        except ParityError as problem:
            raise self._obstacles.on_opening(problem) from None
        self.version: str = described["version"]
        self.instruments.version = self.version
        self.takes = int(described["takes"].item())  # negative where it is not fixed
        self.gives = int(described["gives"].item())
        if self._store:
            self._memory = AnswerMemory(self._store, self.session, self._files_loaded)

    def close(self) -> None:
        self.session.close(reusable=self._reusable and _INDELIBLE.isdisjoint(self.target.words))
        self.handle_calls.close()
        self.copies.close()

    def usage(self) -> Usage:
        # Any `clear` counts here, since `clear f` forgets a function and no file may be missed.
        usage = self.session.usage(self._clears or "clear" in self.target.words)
        return usage | self._memory.usage if self._memory else usage

    def stand_ins(self) -> list[str]:
        return self.supplies.stand_ins_among(self._files_run()) if self.supplies.folders else []

    def keep_answers(self) -> None:
        """Leaves the answers so far to the pair's next check, if it is to have them."""
        if self._memory:
            with budget.spending(math.inf), tolerated(ParityError, OSError):
                self._memory.write(self.usage)

    def distrust(self) -> None:
        if self._memory:
            self._memory.distrust()

    def _files_run(self) -> set[Path]:
        return self._memory.files_run() if self._memory else self._files_loaded()

    def _files_loaded(self) -> set[Path]:
        """Returns the files that Octave itself has run, with the user's own for each copy."""
        loaded = self.session.files_run(self._clears)
        self._loaded |= {Path(self.copies.as_users(str(file))) for file in loaded}
        return set(self._loaded)

    @property
    def preamble(self) -> list[str]:
        loading = [f"pkg load {package}" for package in self.supplies.packages]
        is_lacking = STAND_INS in self.supplies.folders
        return loading + [f"addpath({octave_literal(str(STAND_INS))}, '-end');"] * is_lacking

    def channel(self, name: str) -> OctaveChannel:
        return _CHANNELS[name]()

    def obstacle_behind(self, outcome: Outcome, only_outcome: bool) -> ParityError | None:
        return self._obstacles.behind(outcome, only_outcome)

    @property
    def live(self) -> "Original":
        return self

    @property
    def private_folders(self) -> list[tuple[Path, str]]:
        folder = self.session.folder
        return [(folder.home, "."), (folder.temp, "<temp>"), (folder.root, "<temp>")]

    @property
    def written(self) -> set[str]:
        return self.session.folder.written

    @property
    def writes(self) -> int:
        return self.session.folder.writes

    def run(
        self, cases: Sequence[Case], request: Request, meanwhile: Callable[[], None] | None = None
    ) -> list[Outcome]:
        """Returns an outcome for each case.

        The batch is run again if it turns out to plot or to draw.
        """
        if not cases:
            return []
        compared = request.compared_channels
        if "figure" in compared and not self.enable_graphics():
            raise ParityError(_NO_TOOLKIT)
        channels = [channel for channel in request.channels if isinstance(channel, OctaveChannel)]
        channels += [_CHANNELS[name]() for name in compared]
        as_matlab = request.as_matlab or self.instruments.dialect == "matlab"
        if as_matlab and (matlab := self.instruments.matlab.channel(cases)).in_use:
            channels.append(matlab)
        try:
            answers = self._answers(cases, request, channels, meanwhile)
        except OctaveFault as fault:
            if fault.call is None or fault.call >= len(cases):
                raise
            if request.probe:
                raise Stalled(fault.call) from None
            given = assignments(request.names, cases[fault.call].values)
            raise ParityError(f"{fault} for {given}") from None
        if _has_plotted(answers) and not self.plots:
            self.enable_graphics()
            return self.run(cases, request)
        if answers.drew:
            self.draws = True
            return self.run(cases, request)
        if not request.probe and not request.channels:
            self.seconds_per_case = answers.seconds / len(cases) + 1e-9
            self.bytes_per_case = answers.size / len(cases)
        outcomes = self._outcomes(answers, request)
        if request.conventions:
            outcomes = [compared_of(request.conventions, request.roots, o) for o in outcomes]
        for place, problem in answers.problems.items():
            outcomes[place] = self._raised.outcome(*problem)._replace(draws=outcomes[place].draws)
            undefined = self.target.is_script and _UNDEFINED.match(" ".join(problem[:2]))
            if undefined and undefined[1] in request.names and not request.probe:
                raise _cleared(request)
        if not request.probe:
            self._obstacles.check(outcomes)
        if channels:
            outcomes = [
                outcome.with_channels({c.name: c.read(r) for c, r in zip(channels, raw)}, compared)  # noqa: B905
                for outcome, raw in zip(outcomes, answers.seen, strict=True)
            ]
        return list(map(matlab.unless_unknown, outcomes)) if as_matlab else outcomes

    def _answers(
        self,
        cases: Sequence[Case],
        request: Request,
        channels: Sequence[OctaveChannel],
        meanwhile: Callable[[], None] | None,
    ) -> BatchAnswers:
        """Returns Octave's answers, of which its last check may have some."""
        copy = self.copies.rewritten(
            tuple(r for channel in channels for r in channel.rewritings),
            tuple(r for channel in channels for r in channel.afterwards),
        )
        shared = self._fields.shared(cases[0].forms, request, channels, copy)
        is_watched = self.draws or self.plots

        def from_octave(some: Sequence[Case], meanwhile: Callable[[], None] | None) -> BatchAnswers:
            fields = shared | self._fields.of_cases(some, request, channels, copy, is_watched)
            reply = self._ask(fields, len(some), request, meanwhile)
            return BatchAnswers.read(reply, len(some), self.session.exchanged_bytes)

        if not self._memory:
            return from_octave(cases, meanwhile)
        is_reusable = not (request.afresh or request.keep_state)
        batch = Batch(
            cases,
            shared,
            copy,
            self.draws,
            self.seconds_per_case,
            is_reusable and all(channel.is_reusable for channel in channels),
            from_octave,
            lambda answers: not answers.drew and (self.plots or not _has_plotted(answers)),
        )
        return self._memory.answers(batch, meanwhile)

    def _ask(
        self,
        fields: dict[str, Any],
        count: int,
        request: Request,
        meanwhile: Callable[[], None] | None,
    ) -> Reply:
        """Returns Octave's reply.

        Quick calls go together, until a fault or a written file needs its case.
        """
        is_quick = count >= _FEWEST_TOGETHER and 0 < self.seconds_per_case < _QUICK
        is_plain = not (fields["careful"] or fields["channels"] or fields["listed"])
        if is_quick and is_plain and fields["columns"] and self._may_go_together:
            with contextlib.suppress(OctaveFault):
                patience = min(_TOGETHER_PATIENCE, self._timeout)
                reply = self.session.ask(
                    "run", fields | {"together": _TOGETHER}, meanwhile, patience
                )
                if not self.writes:
                    return reply
            self._may_go_together = False
        patience = (request.probe or self._timeout) + (self._memory.slowest if self._memory else 0)
        patience = min(patience, self._timeout)
        return self.session.ask("run", fields | {"together": 0}, meanwhile, patience)

    def enable_graphics(self) -> bool:
        """Sets Octave up to keep figures, and returns whether it has a toolkit to do so."""
        if self._can_draw is None:
            self.plots, self._can_draw = True, self.session.enable_graphics()
        return self._can_draw

    def load(self, file: Path) -> Value:
        return self.session.ask("load", {"file": str(file.resolve())})["variables"]

    def derive(
        self,
        derivations: Sequence[Derivation],
        names: list[str],
        rows: list[tuple[Value, ...]],
        streams: Sequence[int],
        wanted: Sequence[str],
    ) -> list[tuple[Value, ...] | None]:
        reply = self.session.ask(
            "derive", self._fields.deriving(derivations, names, rows, streams, wanted)
        )
        kept = reply["kept"].ravel().tolist()
        self._derived_any |= any(kept)
        self.let_draws |= bool(reply["drew"])
        if reply["problem"] and (not self._derived_any or _UNDEFINED.match(reply["problem"])):
            failed = derivations[int(reply["step"].item()) - 1]
            statement = f"let {failed.name} =" if failed.name else "where"
            problem = one_line(reply["problem"].partition(" ")[2])
            raise ParityError(f"in inputs: '{statement} {failed.code}' fails: {problem}")
        derived = iter(rows_of(reply["columns"], sum(kept)))
        return [next(derived) if keep else None for keep in kept]

    def _outcomes(self, answers: BatchAnswers, request: Request) -> list[Outcome]:
        """Returns the answers as outcomes, each with the random numbers that it drew."""
        if not answers.draws:
            return list(many(Outcome, answers.returned))
        outcomes = []
        for row, draws in zip(answers.returned, answers.draws, strict=True):
            self.draws |= bool(draws)
            is_workspace = self.target.is_script and isinstance(row[0], dict)
            outcome = self._script_outcome(row[0], request) if is_workspace else Outcome(row)
            outcomes.append(outcome._replace(draws=draws))
        return outcomes

    def _script_outcome(self, variables: dict[str, Value], request: Request) -> Outcome:
        """Returns the variables of a script's workspace that are its outputs, or all if none is
        named.
        """
        spared = re.search(r"\bclear\w*\b[^\n;]*-(x|ex\w+)\b", self.target.source.code)
        if variables.pop("pyml_uncleared", None) is None and request.names and not spared:
            raise _cleared(request)
        if not request.outputs:
            return Outcome((variables,))
        for root in request.roots:
            if root not in variables:
                hint = suggestion(root, self.target.source.assigned.keys() - {root})
                error = f"the script leaves no variable '{root}'.{hint} [Octave:undefined-function]"
                return Outcome(error=error)
        return Outcome(tuple(variables[root] for root in request.roots))


def ask_octave(
    original: str, folder: str, path: tuple[str, ...], packages: tuple[str, ...], setup: str
) -> None:
    """From now on, has Octave evaluate the handles that have no twin. Reproductions call this."""
    pair = Pair("", original, "", folder=Path(folder), path=path, packages=packages, setup=setup)
    Original(pair, resolve(pair), DEFAULT_TIMEOUT)


def _modernising(target: Target) -> list[Rewriting]:
    """Returns the rewriting that the original needs on this Octave, if any.

    Octave is asked what it has only if that could matter.
    """
    rewriting = target.modernising.with_all_it_may_need(target.sources)
    if rewriting != target.modernising:
        rewriting = rewriting.on(installed().version, "datatypes" in installed().packages)
    return [rewriting] if target.modern or rewriting.mended else []


def _has_plotted(answers: BatchAnswers) -> bool:
    return answers.plotted or any(NO_GRAPHICS.search(p[1]) for p in answers.problems.values())


def _cleared(request: Request) -> ParityError:
    """Returns the error for a script whose own `clear` erases its inputs."""
    return ParityError(
        f"the script's own 'clear' erases the declared inputs ({', '.join(request.names)}). "
        'Check it with inputs = "", or remove the clear.'
    )
