"""Both sides of a pair, side by side: cases in, trials out."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pyml.parity.core.effort import Effort
from pyml.parity.core.errors import ParityError, suggestion
from pyml.parity.core.model import Case, Outcome, Trial, many
from pyml.parity.core.spec import Output
from pyml.parity.core.values import count_elements, fields_of
from pyml.parity.core.values.literals import assignments
from pyml.parity.sides.conventions import as_asked, from_port
from pyml.parity.sides.port import Port, obstacles
from pyml.parity.sides.port.call import matched_names
from pyml.parity.sides.reference import Reference
from pyml.parity.sides.side import Channel, Request

_COUNTED = 8  # cases whose work is counted, unless the first is slow
_SCREENED_BYTES = 32e6
_LARGE = 1_000_000  # elements: too many to plot, so the port need not wait for that news


@dataclass
class Bench:
    reference: Reference
    port: Port
    request: Request
    spare_time: Callable[[], None] = lambda: None  # work to do while Octave is busy
    longest_batch: float = 0.0  # in seconds: no case so far took longer, on either side
    port_channels: tuple[Channel, ...] = ()  # in which the port always runs, innermost
    # What the original has just answered when cases were screened, by the identity of each.
    _screened: dict[int, tuple[Case, Outcome]] = field(default_factory=dict, init=False)

    @property
    def outputs(self) -> tuple[Output, ...]:
        return self.request.outputs

    @property
    def names(self) -> Sequence[str]:
        return self.request.names

    def run(self, cases: Sequence[Case], *channels: Channel, may_hang: bool = False) -> list[Trial]:
        """Returns a trial for each case. If the port `may_hang` on one, that raises Stalled.

        The port runs while Octave does, unless it needs Octave's draws.
        """
        early: list[Outcome] = []
        began = time.monotonic()

        def overlap() -> None:
            early[:] = early or self.port.run(cases, self._for_port(channels, may_hang))
            self.spare_time()

        # A port must wait for Octave's draws, and for the news that it is likely to plot.
        is_first = not self.reference.seconds_per_case
        is_large = is_first and bool(cases) and count_elements(cases[0].values) > _LARGE
        waits = self.reference.draws or (is_first and not is_large)
        request = self.request.watching(*channels)
        known = self._screened if not request.channels else {}
        if known and all(id(case) in known for case in cases):
            originals = [known[id(case)][1] for case in cases]
        else:
            originals = self.reference.run(cases, request, None if waits else overlap)
        if self.reference.draws:
            cases = [c._replace(draws=o.draws) for c, o in zip(cases, originals, strict=True)]
            early = []
        ports = early or self.port.run(cases, self._for_port(channels, may_hang))
        self.longest_batch = max(self.longest_batch, time.monotonic() - began)
        for case, original, port in zip(cases, originals, ports, strict=True):
            if port.error and not original.error:
                obstacles.check(port.error, case)
        return list(many(Trial, cases, originals, self.split(cases, ports, originals)))

    def run_port(self, cases: Sequence[Case], *channels: Channel) -> list[Outcome]:
        return self.split(cases, self.port.run(cases, self._for_port(channels)), None)

    def patience(self, least: float) -> float:
        """Returns the seconds after which a call on an untried input is taken to hang."""
        return least + 200 * self.reference.seconds_per_case

    def effort(self, cases: Sequence[Case]) -> Effort:
        """Returns the work of a call, counted on the first few of these. A replay's is none."""
        if not (cases and (live := self.reference.live)):
            return Effort()
        request = self.request.watching(live.channel("work"))
        first, rest = cases[:1], cases[1:_COUNTED]
        outcomes = live.run(first, request)
        if (effort := Effort.counted(first, outcomes, live.plots, bool(live.writes))).is_slow:
            return effort
        outcomes += live.run(rest, request)
        return Effort.counted([*first, *rest], outcomes, live.plots, bool(live.writes))

    def probe_original(
        self, cases: Sequence[Case], *channels: Channel, patience: float | None = None
    ) -> list[Outcome]:
        """Runs inputs that may lie outside the domain. Raises Stalled if one hangs or crashes."""
        patience = patience or max(self.patience(1), 1 + 3 * self.longest_batch)
        return self.reference.run(cases, replace(self.request.watching(*channels), probe=patience))

    def screen(self, cases: Sequence[Case], patience: float, *channels: Channel) -> list[Outcome]:
        """Returns what `probe_original` does, and remembers the answers, so that running these is
        free.
        """
        outcomes = self.probe_original(cases, *channels, patience=patience)
        if len(self._screened) * self.reference.bytes_per_case > _SCREENED_BYTES:
            self._screened.clear()
        pairs = zip(cases, outcomes, strict=True)
        self._screened |= {id(pair[0]): pair for pair in pairs if not pair[1].error}
        return outcomes

    def probe_port(self, cases: Sequence[Case], *channels: Channel) -> list[Outcome]:
        """Returns the port's outcomes on inputs that may lie outside the domain.

        Raises Stalled on a hang.
        """
        request = self._for_port(channels, may_hang=True)
        return self.split(cases, self.port.run(cases, request), None)

    def _for_port(self, channels: Sequence[Channel], may_hang: bool = False) -> Request:
        request = self.request.watching(*channels, *self.port_channels)
        probe = 2 + 3 * self.longest_batch if may_hang else request.probe
        return replace(request, plots=self.reference.plots, probe=probe)

    def split(
        self, cases: Sequence[Case], ports: list[Outcome], originals: list[Outcome] | None
    ) -> list[Outcome]:
        """Returns the port's outcomes with one value for each output, and with the conventions
        undone.

        An answer of the wrong form is an error of the pair if the original answered that case.
        """
        roots, conventions = self.request.roots, self.request.conventions
        is_whole = len(roots) == 1 and not self.request.by_name
        if is_whole and not conventions:
            return ports
        split = []
        for place, outcome in enumerate(ports):
            if not outcome.error:
                try:
                    returned = as_asked(outcome.values[0], cases[place].asked, len(roots))
                    parts = [returned] if is_whole else self._parts(returned, roots)
                    values = (*from_port(self.request, parts), *outcome.values[1:])
                    outcome = Outcome(values, *outcome[1:])
                except ParityError as problem:
                    if originals and not originals[place].error:
                        given = assignments(self.names, cases[place].values)
                        raise ParityError(f"{problem} (for {given})") from None
                    outcome = Outcome(error=str(problem), channels=outcome.channels)
            split.append(outcome)
        return split

    def _parts(self, returned: Any, roots: Sequence[str]) -> Sequence[Any]:
        """Returns the port's one answer as a value for each output: a tuple's items, or fields by
        name.
        """
        if not roots:
            return ()
        if not self.request.by_name and isinstance(returned, tuple | list):
            if len(returned) == len(roots):
                return returned
            raise ParityError(wrong_count(len(returned), roots))
        named = fields_of(returned)
        if named is None and self.request.by_name:
            raise ParityError(
                "the port of a script must return a dict, dataclass or named tuple of its "
                f"variables, not {type(returned).__name__}"
            )
        matched = matched_names(roots, list(map(str, named or ())))
        if named is None or not (self.request.by_name or len(matched) == len(roots)):
            raise ParityError(wrong_count(int(returned is not None), roots))
        for root in roots:
            if root not in matched:
                hint = suggestion(root, map(str, named))
                raise ParityError(f"the port returns no variable '{root}'.{hint}")
        return [named[matched[root]] for root in roots]


def wrong_count(returned: int, roots: Sequence[str]) -> str:
    values = f"{returned} value{'s' * (returned != 1)}"
    return f"the port returns {values}, but the outputs are {len(roots)}: {', '.join(roots)}"
