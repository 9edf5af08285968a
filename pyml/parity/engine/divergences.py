"""Whether a verdict holds for MATLAB too, or rests on a place where Octave answers otherwise.

The cases that decided it run again on a copy of the original that has MATLAB's documented answers.
Under MATLAB's dialect every case has run on that copy, and only the notes are left to write.

If the port fits the copy and not the original, the whole search runs again on the copy. That is the
test of the proposal to use MATLAB's dialect.
"""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from pyml.parity.compare.judge import Ruling, Status
from pyml.parity.core import budget, steps
from pyml.parity.core.matlab.divergences import divergences
from pyml.parity.core.model import Case, Divergent, Outcome, Pair, Trial, in_words
from pyml.parity.core.proposals import AS_MATLAB
from pyml.parity.core.values import fingerprint
from pyml.parity.engine.findings import Findings
from pyml.parity.engine.phase import Check
from pyml.parity.engine.prepared import Prepared, judge_for
from pyml.parity.sides.bench import Bench

STEP = "looking for places where MATLAB answers otherwise"
# Of the cases that agreed, one in so many runs again, and at least so many.
_RARE_SHARE, _COMMON_SHARE = (4, 48), (16, 16)
_COMMON = {"short-circuit", "backslash", "complex-order", "format-fraction", "mean-empty"}
_COMMON |= {"mean-complex"}
_SCANNED = 64  # cases whose inputs are searched for the values that a divergence needs
_FOR_SCANNING = 400_000  # operations
_JUDGED = 8  # cases, of those that met the same places
_EXPLAINED = (Status.AGREES, Status.EMPTY, Status.NONFINITE, Status.REJECTED, Status.BOTH_RAISED)
_SHOWN = (
    "The answer shown as Octave's has MATLAB's documented one at that place. "
    "Octave itself, and so the code that reproduces it, gives another."
)
_TO_RECORD = 'To record MATLAB\'s answers instead, set dialect = "matlab".'


class Review(NamedTuple):
    findings: Findings  # as they stand, unless the check is run again
    as_matlab: Check | None = None  # the check to run again, with MATLAB's answers
    concluded: Callable[[Findings], Findings] = lambda again: again  # given what that one finds


def review(check: Check, findings: Findings) -> Review:
    """Returns the findings with notes on MATLAB's answers, or asks for a second check with them.

    If the copy fails, or there is no time for it, Octave's verdict stands.
    """
    ready, trials = check.ready, _deciding(findings)
    findings = _as_held(findings) if check.pair.dialect == "matlab" else findings
    with steps.attempt(STEP):
        if check.pair.dialect == "matlab":
            return Review(findings.with_notes(*_unread(ready)))
        if findings.verdict == "inconclusive":
            return _of_rejections(check, findings)
        if trials := _worth_running(ready, trials):
            matlab = _with_answers(check.pair, ready, check.settings.timeout)
            if findings.differences:
                return _of_difference(findings, ready, replace(check, ready=matlab))
            return Review(_noted(findings, _resting_on(trials, matlab), "follows Octave"))
    return Review(findings)


def _as_held(findings: Findings) -> Findings:
    """Returns the findings of a check with MATLAB's answers, with notes on where it used them."""
    if findings.differences:
        witnesses = (found.ruling.trial for found in findings.differences if found.counterexample)
        places = sorted({place for trial in witnesses for place in trial.original.divergences})
        noted = _noted(findings, places)
        return noted.with_notes(_SHOWN) if places else noted
    added = findings.branches.added if findings.branches else ()
    trials = (*findings.searched.clear_cut, *added)
    places = sorted({place for trial in trials for place in trial.original.divergences})
    if findings.verdict != "agree":
        return _noted(findings, places)
    held = [f"Held to MATLAB's documented answer {in_words(places)}."] if places else []
    return replace(findings, divergences=places).with_notes(*held)


def _unread(ready: Prepared) -> Iterator[str]:
    """Yields a note on the files that keep Octave's answers, since they cannot be rewritten."""
    if names := [parsed.file.name for parsed in ready.files if parsed.file and not parsed.ok]:
        yield f"pyml cannot parse {', '.join(names)}, so the answers there are Octave's."


def _deciding(findings: Findings) -> Sequence[Trial]:
    """Returns the trials that the verdict rests on: a written witness, or the cases that agreed."""
    if findings.verdict == "agree":
        return [trial for trial in findings.searched.clear_cut if not trial.original.error]
    return [found.ruling.trial for found in findings.differences[:1] if found.counterexample]


def notes_for_recording(pair: Pair, ready: Prepared, trials: Sequence[Trial]) -> list[str]:
    """Returns notes on where these answers are not MATLAB's, whatever port they are to judge."""
    if pair.dialect == "matlab":
        return list(_unread(ready))
    with steps.attempt(STEP):
        if trials := _worth_running(ready, trials):
            places = sorted(frozenset().union(*_changed(trials, _as_matlab(ready.bench))))
            return [*_notes(places), _TO_RECORD] if places else []
    return []


def _notes(places: Sequence[Divergent], port: str = "") -> Iterator[str]:
    """Yields a note for each divergence, with all of its places.

    `port` says which side it follows.
    """
    for name, own in itertools.groupby(places, lambda place: place.name):
        entry = divergences()[name]
        said = [entry.summary, port and f"The port {port}.", entry.portable]
        yield f"MATLAB answers otherwise {in_words(list(own))}: {' '.join(filter(None, said))}"


def _worth_running(ready: Prepared, trials: Sequence[Trial]) -> Sequence[Trial]:
    """Returns the trials to run again with MATLAB's answers.

    There are none if the code has no construct at which those could differ from Octave's.
    """
    if not (trials and (instruments := ready.reference.instruments)):
        return ()
    budget.check()  # a library's files take long to search
    if not (used := instruments.divergences([trial.case for trial in _spread(trials, _SCANNED)])):
        return ()
    one_in, fewest = _COMMON_SHARE if used <= _COMMON else _RARE_SHARE
    return _spread(trials, max(len(trials) // one_in, fewest))


def _spread(trials: Sequence[Trial], count: int) -> Sequence[Trial]:
    """Returns about so many of the trials, evenly spaced."""
    return trials[:: -(-len(trials) // count)]


def _as_matlab(bench: Bench) -> Bench:
    return replace(bench, request=replace(bench.request, as_matlab=True))


def _with_answers(pair: Pair, ready: Prepared, timeout: float) -> Prepared:
    """Returns the prepared pair as it would be under MATLAB's dialect."""
    judge = judge_for(pair, _as_matlab(ready.bench), ready.has_guessed_inputs, timeout)
    judge.known = ready.judge.known
    return replace(ready, judge=judge, contradiction=lambda *_: "")


def _changed(trials: Sequence[Trial], matlab: Bench) -> dict[frozenset[Divergent], list[Case]]:
    """Returns the cases whose result is another with MATLAB's answers, by the places
    that they met.
    """
    cases = [trial.case for trial in trials]
    by_places: dict[frozenset[Divergent], list[Case]] = {}
    for trial, outcome in zip(trials, matlab.probe_original(cases), strict=True):
        if outcome.divergences and _answers_differ(outcome, trial.original):
            by_places.setdefault(frozenset(outcome.divergences), []).append(trial.case)
    return by_places


def _resting_on(trials: Sequence[Trial], matlab: Prepared) -> list[Divergent]:
    """Returns the places at which MATLAB's answer would end the agreement."""
    by_places = _changed(trials, matlab.bench)
    resting: set[Divergent] = set()
    for places in sorted(by_places, key=len):
        if resting.isdisjoint(places):
            rulings = _ruled(matlab, by_places[places][:_JUDGED])
            if any(ruling.status in (Status.DIFFERS, Status.REJECTED) for ruling in rulings):
                resting |= places
    return sorted(resting)


def _of_rejections(check: Check, findings: Findings) -> Review:
    """Returns the review of a check that may lack evidence since only Octave refuses its inputs."""
    rejected = [trial for trial in findings.searched.clear_cut if trial.original.error]
    if not (cases := [trial.case for trial in _worth_running(check.ready, rejected)]):
        return Review(findings)
    matlab = _with_answers(check.pair, check.ready, check.settings.timeout)
    answered = (outcome for outcome in matlab.bench.probe_original(cases) if not outcome.error)
    if not (places := sorted({place for outcome in answered for place in outcome.divergences})):
        return Review(findings)
    noted = _noted(findings, places)

    def concluded(on_copy: Findings) -> Findings:
        if on_copy.verdict == "agree":
            return replace(noted, proposals=[*noted.proposals, AS_MATLAB])
        return noted

    return Review(noted, replace(check, ready=matlab), concluded)


def _of_difference(findings: Findings, ready: Prepared, as_matlab: Check) -> Review:
    """Returns the review of a difference: whether MATLAB's answers explain it, or only cloud it."""
    witness, matlab = findings.differences[0].ruling.trial, as_matlab.ready
    (ruling,) = matlab.judge.screen([witness.case])
    answer = ruling.trial.original
    places = answer.divergences if _answers_differ(answer, witness.original) else []
    if places:
        matlab.judge.settle([ruling])
    if places and ruling.status in _EXPLAINED:
        has_no_answer = bool(answer.error)
        unblamed = functools.partial(_unblamed, ready, places, has_no_answer)
        return Review(findings, as_matlab, unblamed)
    # The port has a fault of its own. Where a divergence would cloud it, it is shown on the copy.
    noted = _noted(findings, places, "matches neither" if ruling.status is Status.DIFFERS else "")

    def clearer(on_copy: Findings) -> Findings:
        return _as_held(on_copy) if _follows_neither(on_copy, ready) else noted

    has_others = len(findings.differences) > 1
    if (places and _only_fits(ruling, witness)) or (has_others and _explains_any(ready, matlab)):
        return Review(noted, as_matlab, clearer)
    return Review(noted)


def _unblamed(
    ready: Prepared, places: list[Divergent], has_no_answer: bool, on_copy: Findings
) -> Findings:
    """Returns the verdict once the first difference is put down to these places, not to the port.

    `on_copy` is what a second check found, with MATLAB's answers. If that agrees, it has tested
    the dialect, which is then proposed.
    """
    if _follows_neither(on_copy, ready):
        return _as_held(on_copy)
    reason = f"the port differs from Octave where MATLAB does too, {in_words(places)}"
    if on_copy.verdict == "differ":
        if others := on_copy.differences[0].ruling.trial.original.divergences:
            reason += f". On other inputs it follows Octave, {in_words(others)}"
        return _noted(Findings(ready.seed, reason=reason), sorted({*places, *others}))
    if count := on_copy.searched.evidence.compared:
        how = "Elsewhere it agrees" if has_no_answer else "It matches MATLAB's documented answer"
        reason += f". {how} on {count:,} case{'s' * (count != 1)}"
    undecided = replace(on_copy, verdict="inconclusive", reason=reason, notes=(), differences=())
    if on_copy.verdict == "agree":
        undecided = replace(undecided, proposals=[*on_copy.proposals, AS_MATLAB])
    return _noted(undecided, places)


def _answers_differ(one: Outcome, other: Outcome) -> bool:
    return one.error != other.error or fingerprint(one.values) != fingerprint(other.values)


def _explains_any(ready: Prepared, matlab: Prepared) -> bool:
    """Whether MATLAB's answers account for a difference among the first cases."""
    count = min(_SCANNED, ready.effort.affordable(_FOR_SCANNING))
    rulings = matlab.judge.screen(cases) if (cases := ready.supply.feed.first[:count]) else []
    cases = [
        r.trial.case for r in rulings if r.status in _EXPLAINED and r.trial.original.divergences
    ]
    return any(ruling.status is Status.DIFFERS for ruling in _ruled(ready, cases))


def _follows_neither(on_copy: Findings, ready: Prepared) -> bool:
    """Whether the second check's witness differs from the plain original too, so the port is to
    blame.
    """
    witnesses = [trial.case for trial in _deciding(on_copy) if on_copy.verdict == "differ"]
    return any(ruling.status is Status.DIFFERS for ruling in _ruled(ready, witnesses))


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


def _noted(findings: Findings, places: Sequence[Divergent], port: str = "") -> Findings:
    return replace(findings, divergences=places).with_notes(*_notes(places, port))
