"""Whether a verdict holds for MATLAB too, or rests on a place where Octave answers otherwise.

The cases that decided it run again on a copy of the original that has MATLAB's documented answers.
"""

import functools
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pyml.parity.compare.judge import Ruling, Status
from pyml.parity.core import steps
from pyml.parity.core.matlab.divergences import Divergence, divergences
from pyml.parity.core.model import Case, Divergent, Outcome, Pair, Trial
from pyml.parity.core.target import Target
from pyml.parity.core.values import fingerprint, leaves_of
from pyml.parity.engine.findings import Findings
from pyml.parity.engine.phase import Check
from pyml.parity.engine.prepared import Prepared, judge_for
from pyml.parity.sides.side import Channel

STEP = "looking for places where MATLAB answers otherwise"
# Of the cases that agreed, one in so many runs again, and at least so many.
_RARE_SHARE, _COMMON_SHARE = (4, 48), (16, 16)
_COMMON = {"short-circuit", "backslash", "complex-order", "format-fraction", "mean-empty"}
_SCANNED = 64  # cases whose inputs are searched for the values that a divergence needs
_FOR_SCANNING = 400_000  # operations
_JUDGED = 8  # cases, of those that met the same places
_EXPLAINED = (Status.AGREES, Status.EMPTY, Status.NONFINITE, Status.REJECTED, Status.BOTH_RAISED)
_SHOWN = "The answer shown as Octave's has MATLAB's documented one at that place."
# Code that may make such values out of others.
_MAKES = {
    "complex": re.compile(
        r"\b(complex|sqrtm?|log(2|10|m)?|a(cos|sin|tan)h?|i?fft[2n]?|eigs?|roots|hilbert|freqz)\b"
        r"|[\d.][ij]\b|\* *[ij]\b|\b[ij] *\*|\^(?! *-?\d+(?![.\d]))"
    ),
    "nan": re.compile(r"\b(NaN|nan)\b"),
    "text": re.compile(r"[^\0-\x7f]|\bchar *\([ \[]*(1[3-9]\d|[2-9]\d\d|\d{4})"),
}


class Review(NamedTuple):
    findings: Findings  # as they stand, unless the check is run again
    as_matlab: Check | None = None  # the check to run again, with MATLAB's answers
    concluded: Callable[[Findings], Findings] = lambda again: again  # given what that one finds


def review(check: Check, findings: Findings) -> Review:
    """Returns the findings with notes on MATLAB's answers, or asks for a second check with them.

    If the copy fails, or there is no time for it, Octave's verdict stands.
    """
    ready, trials = check.ready, _deciding(findings)
    if not trials:
        return Review(findings)
    with steps.attempt(STEP):
        if watch := _watch(ready, trials):
            channel, trials = watch
            matlab = _with_answers(check.pair, ready, channel, check.settings.timeout)
            if findings.differences:
                return _of_difference(findings, ready, replace(check, ready=matlab))
            places = _resting_on(trials, ready, matlab, channel)
            return Review(_noted(findings, places, "follows Octave"))
    return Review(findings)


def _deciding(findings: Findings) -> Sequence[Trial]:
    """Returns the trials that the verdict rests on: a written witness, or the cases that agreed."""
    if findings.verdict == "agree":
        return [trial for trial in findings.searched.clear_cut if not trial.original.error]
    return [found.ruling.trial for found in findings.differences[:1] if found.counterexample]


def notes_for_recording(ready: Prepared, trials: Sequence[Trial]) -> list[str]:
    """Returns notes on where these answers are not MATLAB's, whatever port they are to judge."""
    with steps.attempt(STEP):
        if watch := trials and _watch(ready, trials):
            by_places = _changed(watch[1], ready, watch[0])
            return list(_notes(sorted(frozenset().union(*by_places))))
    return []


def _notes(places: Sequence[Divergent], port: str = "") -> Iterator[str]:
    """Yields a note for each divergence, with all of its places.

    `port` says which side it follows.
    """
    for name, own in itertools.groupby(places, lambda place: place.name):
        entry = divergences()[name]
        said = [entry.summary, port and f"The port {port}.", entry.portable]
        yield f"MATLAB answers otherwise {_where(list(own))}: {' '.join(filter(None, said))}"


def _watch(ready: Prepared, trials: Sequence[Trial]) -> tuple[Channel, Sequence[Trial]] | None:
    """Returns the channel that gives MATLAB's answers, and the trials worth running with it.

    It returns None if the code has no construct at which they could differ from Octave's.
    """
    if not (instruments := ready.reference.instruments):
        return None
    target = ready.subject.target
    code = "\n".join(source.code for source in {target.source, *target.files.values()})
    named = [
        e
        for e in divergences().values()
        if e.holds_on(ready.reference.version) and _names(e, target, code)
    ]
    given = _kinds(_spread(trials, _SCANNED)) if any(e.needs for e in named) else set()
    names = [
        e.name for e in named if not e.needs or e.needs in given or _MAKES[e.needs].search(code)
    ]
    if not names:
        return None
    channel, used = instruments.as_matlab(names)
    if not used:
        return None
    one_in, fewest = _COMMON_SHARE if used <= _COMMON else _RARE_SHARE
    return channel, _spread(trials, max(len(trials) // one_in, fewest))


def _names(entry: Divergence, target: Target, code: str) -> bool:
    """Whether the code uses a function or an operator that this divergence concerns."""
    has_operator = any(operator in code for operator in entry.operators)
    return has_operator or entry.needs == "text" or not target.words.isdisjoint(entry.calls)


def _spread(trials: Sequence[Trial], count: int) -> Sequence[Trial]:
    """Returns about so many of the trials, evenly spaced."""
    return trials[:: -(-len(trials) // count)]


def _kinds(trials: Iterable[Trial]) -> set[str]:
    """Returns which of "text" (beyond ASCII), "complex" and "nan" occur among the inputs."""
    found: set[str] = set()
    for leaf in (leaf for trial in trials for leaf in leaves_of(trial.case.values)):
        if isinstance(leaf, str):
            if not leaf.isascii():
                found.add("text")
        elif isinstance(leaf, np.ndarray) and leaf.dtype.kind in "fc":
            if leaf.dtype.kind == "c":
                found.add("complex")
            if np.isnan(leaf).any():
                found.add("nan")
    return found


def _with_answers(pair: Pair, ready: Prepared, channel: Channel, timeout: float) -> Prepared:
    """Returns the prepared pair with MATLAB's answers in the original in place of Octave's."""
    bench = replace(ready.bench, request=ready.bench.request.watching(channel))
    judge = judge_for(pair, bench, ready.has_guessed_inputs, timeout)
    judge.known = ready.judge.known
    return replace(ready, judge=judge, contradiction=lambda *_: "")


def _changed(
    trials: Sequence[Trial], ready: Prepared, channel: Channel
) -> dict[frozenset[Divergent], list[Case]]:
    """Returns the cases whose result is another with MATLAB's answers, by the places
    that they met.
    """
    cases = [trial.case for trial in trials]
    by_places: dict[frozenset[Divergent], list[Case]] = {}
    for trial, outcome in zip(trials, ready.bench.probe_original(cases, channel), strict=True):
        places = outcome.channels[channel.name]
        if places and _answers_differ(outcome, trial.original):
            by_places.setdefault(places, []).append(trial.case)
    return by_places


def _resting_on(
    trials: Sequence[Trial], ready: Prepared, matlab: Prepared, channel: Channel
) -> list[Divergent]:
    """Returns the places at which MATLAB's answer would end the agreement."""
    by_places = _changed(trials, ready, channel)
    resting: set[Divergent] = set()
    for places in sorted(by_places, key=len):
        if resting.isdisjoint(places):
            rulings = _ruled(matlab, by_places[places][:_JUDGED])
            if any(ruling.status in (Status.DIFFERS, Status.REJECTED) for ruling in rulings):
                resting |= places
    return sorted(resting)


def _of_difference(findings: Findings, ready: Prepared, as_matlab: Check) -> Review:
    """Returns the review of a difference: whether MATLAB's answers explain it, or only cloud it."""
    witness, matlab = findings.differences[0].ruling.trial, as_matlab.ready
    (ruling,) = matlab.judge.screen([witness.case])
    places = _met(ruling.trial) if _answers_differ(ruling.trial.original, witness.original) else []
    if places:
        matlab.judge.settle([ruling])
    if places and ruling.status in _EXPLAINED:
        has_no_answer = bool(ruling.trial.original.error)
        unblamed = functools.partial(_unblamed, ready, places, has_no_answer)
        return Review(findings, as_matlab, unblamed)
    # The port has a fault of its own. Where a divergence would cloud it, it is shown on the copy.
    noted = _noted(findings, places, "matches neither" if ruling.status is Status.DIFFERS else "")

    def clearer(on_copy: Findings) -> Findings:
        return _as_shown(on_copy) if _follows_neither(on_copy, ready) else noted

    has_others = len(findings.differences) > 1
    if (places and _only_fits(ruling, witness)) or (has_others and _explains_any(ready, matlab)):
        return Review(noted, as_matlab, clearer)
    return Review(noted)


def _unblamed(
    ready: Prepared, places: list[Divergent], has_no_answer: bool, on_copy: Findings
) -> Findings:
    """Returns the verdict once the first difference is put down to these places, not to the port.

    `on_copy` is what a second check found, with MATLAB's answers.
    """
    if _follows_neither(on_copy, ready):
        return _as_shown(on_copy)
    reason = f"the port differs from Octave where MATLAB does too, {_where(places)}"
    if on_copy.verdict == "differ":
        if others := _met(on_copy.differences[0].ruling.trial):
            reason += f". On other inputs it follows Octave, {_where(others)}"
        return _noted(Findings(ready.seed, reason=reason), sorted({*places, *others}))
    if count := on_copy.searched.evidence.compared:
        how = "Elsewhere it agrees" if has_no_answer else "It matches MATLAB's documented answer"
        reason += f". {how} on {count:,} case{'s' * (count != 1)}"
    undecided = replace(on_copy, verdict="inconclusive", reason=reason, notes=(), differences=())
    return _noted(undecided, places)


def _answers_differ(one: Outcome, other: Outcome) -> bool:
    return one.error != other.error or fingerprint(one.values) != fingerprint(other.values)


def _explains_any(ready: Prepared, matlab: Prepared) -> bool:
    """Whether MATLAB's answers account for a difference among the first cases."""
    count = min(_SCANNED, ready.effort.affordable(_FOR_SCANNING))
    rulings = matlab.judge.screen(cases) if (cases := ready.supply.feed.first[:count]) else []
    cases = [r.trial.case for r in rulings if r.status in _EXPLAINED and _met(r.trial)]
    return any(ruling.status is Status.DIFFERS for ruling in _ruled(ready, cases))


def _follows_neither(on_copy: Findings, ready: Prepared) -> bool:
    """Whether the second check's witness differs from the plain original too, so the port is to
    blame.
    """
    witnesses = [trial.case for trial in _deciding(on_copy) if on_copy.verdict == "differ"]
    return any(ruling.status is Status.DIFFERS for ruling in _ruled(ready, witnesses))


def _as_shown(on_copy: Findings) -> Findings:
    """Returns the second check's findings, with a note if MATLAB's answer is the one shown."""
    places = _met(on_copy.differences[0].ruling.trial)
    noted = _noted(on_copy, places)
    return noted.with_notes(_SHOWN) if places else noted


def _only_fits(ruling: Ruling, witness: Trial) -> bool:
    """Whether the port's answer has the form of MATLAB's, and not that of Octave's."""
    is_misshapen = witness.difference is not None and witness.difference.kind == "shape"
    is_judged = is_misshapen and ruling.status is Status.DIFFERS
    return is_judged and all(difference.kind == "value" for difference in ruling.differences)


def _ruled(ready: Prepared, cases: Sequence[Case]) -> list[Ruling]:
    """Returns the final rulings on these cases."""
    rulings = ready.judge.screen(cases) if cases else []
    ready.judge.settle(rulings)
    return rulings


def _met(trial: Trial) -> list[Divergent]:
    """Returns the places at which this call got MATLAB's answer in place of another from Octave."""
    return sorted(trial.original.channels.get("matlab", ()))


def _noted(findings: Findings, places: Sequence[Divergent], port: str = "") -> Findings:
    return replace(findings, divergences=places).with_notes(*_notes(places, port))


def _where(places: Sequence[Divergent]) -> str:
    """Returns the places in words, such as "at f.m:3 (mean-empty)"."""
    lines = dict.fromkeys(f"{Path(place.file).name}:{place.line}" for place in places if place.file)
    names = ", ".join(dict.fromkeys(place.name for place in places))
    return f"at {', '.join(lines)} ({names})" if lines else f"in the original ({names})"
