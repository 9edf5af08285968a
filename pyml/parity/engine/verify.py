"""One check, from a declared pair to its result. `examine` has the course of it."""

import functools
import math
import os
import shlex
import time
from collections.abc import Sequence
from dataclasses import replace

from pyml.parity.core import budget, garbage, steps
from pyml.parity.core.accepted import Draft, Signature
from pyml.parity.core.budget import OutOfBudget
from pyml.parity.core.errors import Outdated, ParityError, Undecided, reason_of, tolerated
from pyml.parity.core.model import (
    DEFAULT_TIMEOUT,
    Counterexample,
    Loosened,
    OtherFailure,
    Pair,
    Progress,
    Result,
    Settings,
    Uses,
    WitnessCase,
    new_seed,
)
from pyml.parity.engine import (
    divergences,
    edges,
    pictures,
    prepare,
    proposals,
    recall,
    search,
    timing,
    uses,
    verdict,
)
from pyml.parity.engine.accepted import standing, unchecked
from pyml.parity.engine.accepted.classes import AcceptedClasses
from pyml.parity.engine.calls import wider
from pyml.parity.engine.coverage import large
from pyml.parity.engine.coverage import phases as coverage
from pyml.parity.engine.differences.groups import Groups
from pyml.parity.engine.findings import Findings, Found
from pyml.parity.engine.kept import phases as kept
from pyml.parity.engine.phase import Check, Phase
from pyml.parity.inputs.calls.store import target_of
from pyml.parity.sides.port import load

# Of the budget. The rest is for keeping what was found, and for steps that notice the end late.
_WORKING_SHARE = 0.93
# Each of these looks for differences that the search has missed.
_FURTHER = (
    edges.SECOND_LOOK,
    wider.WIDEN,
    coverage.MEASURE,
    large.LARGE_INPUTS,
    coverage.LONG_SEQUENCES,
    coverage.STEER,
)


def examine(check: Check) -> Findings:
    """Returns the verdict on a prepared pair, with its differences ranked and explained."""
    findings = verdict.WEIGH(check, look(check))
    if findings.verdict == "differ" and check.settings.explain:
        # Imported late, as in `look`, so that a pass does not wait for it.
        from pyml.parity.engine.differences import witnesses

        for phase in (witnesses.WITNESS, proposals.PROPOSE, recall.KEEP):
            findings = phase(check, findings)
    return pictures.DRAW(check, findings)


def look(check: Check) -> Findings:
    """Returns what the cases show, with every difference that has not been accepted."""
    judge, accepted = check.ready.judge, AcceptedClasses(check.pair, check.ready.bench.names)
    groups = Groups(judge, accepted, check.settings.known)
    findings = Findings(check.ready.seed, groups)
    judge.known = groups.is_known  # so that no difference hides the next
    if accepted.entries:
        from pyml.parity.engine.accepted import guard

        findings = guard.SPREAD(check, search.SEARCH(check, guard.SNAPSHOTS(check, findings)))
    else:
        findings = search.SEARCH(check, findings)
    for phase in _FURTHER:
        findings = _look_further(phase, check, findings)
    # However wrong the port is, the kept witnesses run, so that a recording gets them.
    try_kept = replace(kept.TRY_KEPT, share=0.5) if findings.differs else kept.TRY_KEPT
    findings = try_kept(check, findings)
    findings = _look_further(recall.RECALL, check, findings)
    if not findings.differs:
        findings = coverage.MEASURE_THE_REST(check, findings)
    judge.known = groups.is_excused
    if findings.differs:
        from pyml.parity.engine.differences import describe

        findings = describe.DESCRIBE(check, findings)
    return findings


def _look_further(phase: Phase, check: Check, findings: Findings) -> Findings:
    """Runs a phase that looks for more, unless the port is so wrong that it would tell nothing.

    Once there is a difference to report, no fault in the phase may hide it.
    """
    if not (findings.groups and findings.differs):
        return phase(check, findings)
    gross = (group.count for kind, group in findings.groups.open.items() if not kind.is_small)
    if (
        check.settings.every
        and not findings.groups.is_full
        and 2 * max(gross, default=0) <= findings.searched.evidence.compared
    ):
        with tolerated(Undecided), steps.attempt(phase.name, share=0.25):
            return phase(check, findings)
    return findings


def verify(pair: Pair, settings: Settings, progress: Progress | None = None) -> Result:
    """Returns the result of a check. A fault of the pair is the verdict "error", never raised."""
    began = time.monotonic()
    seed = new_seed() if settings.seed is None else settings.seed
    settings, progress = replace(settings, seed=seed), progress or (lambda phase: None)
    target = loaded = ready = used = run = times = None
    drafts: tuple[Draft, ...] = ()
    witnesses: tuple[WitnessCase, ...] = ()
    stand_ins: Sequence[str] = ()
    try:
        with (
            budget.spending(_WORKING_SHARE * settings.seconds),
            steps.recorded() as skipped,
            garbage.rarely_collected(),
        ):
            progress("loading")
            target = target_of(pair)
            if settings.replay:
                from pyml.parity.engine.recording.replay import replayed as prepared
            else:
                prepared = prepare.live
                prepare.warm_up()
            loaded = load(pair.port, pair.folder, settings.timeout, target.folders)
            if loaded.is_stub:
                raise Undecided(verdict.waiting_for([loaded.name]))
            progress("choosing inputs" if pair.inputs is None else "drawing inputs")
            with prepared(pair, target, loaded, settings) as ready:
                seed = ready.seed
                agrees = functools.partial(_agrees, replace(settings, seed=seed))
                check = Check(pair, settings, ready, progress, agrees)
                findings = examine(check)
                # Where Octave is not MATLAB, the port may have to be held to MATLAB's answers too.
                review = divergences.review(check, findings)
                findings = review.findings
                if review.as_matlab:
                    with steps.attempt(divergences.STEP):
                        findings = review.concluded(examine(review.as_matlab))
                with budget.spending(math.inf):
                    drafts = _drafts(check, findings)
                    if settings.hands_over and findings.verdict == "differ":
                        witnesses = tuple(kept.handed_over(check, findings))
                    stand_ins = ready.reference.stand_ins()
                    used = uses.watched(pair, target, ready) if settings.tracks else None
                    if target.modern and (instruments := ready.reference.instruments):
                        run = {parsed.file for parsed in instruments.files_in_use()}
                times = timing.measured(ready) if settings.explain else None
    except Outdated:
        return verify(pair, replace(settings, reuses=False), progress)
    except OutOfBudget:
        phase = "comparing" if ready else "its inputs were being prepared"
        reason = f"its budget of {settings.seconds:g} s ran out while {phase}"
        findings = Findings(seed, reason=f"{reason}. Raise it with --budget")
    except Undecided as problem:
        findings = Findings(seed, reason=str(problem))
    except (ParityError, OSError) as problem:
        findings = Findings(seed, verdict="error", reason=reason_of(problem))

    notes = target.notes(run) if target else []
    if stand_ins:
        notes.append(f"pyml stood in for what this Octave lacks: {', '.join(stand_ins)}.")
    if ready and ready.judge.comparison:
        notes.append(f"Compared by {ready.judge.comparison.label}, not by the rounding rule.")
    notes += [*(ready.scope.notes if ready else ()), *findings.notes]
    notes += [*standing.notes(pair, findings)]
    if findings.held and findings.verdict != "differ":
        notes.append(f"Held fixed in every case: {'; '.join(findings.held)}.")
    notes += [f"Not finished: {each}." for each in skipped if str(each) not in findings.reason]
    findings = proposals.assuming(findings, ready.scope.proposals if ready else ())
    reported = [found for found in findings.differences if found.counterexample]
    if settings.tracks:
        used = kept.with_their_file(used or uses.guessed(pair, target), pair, findings.verdict)
    result = Result(
        pair.name,
        findings.verdict,
        findings.reason,
        findings.seed,
        octave=ready.reference.version if ready else "",
        seconds=time.monotonic() - began,
        original=pair.original,
        port=loaded.label if loaded else str(pair.port),
        inputs=ready.scope.inputs if ready else pair.inputs if isinstance(pair.inputs, str) else "",
        outputs=ready.scope.outputs if ready else "",
        inferred=bool(ready and ready.scope.inferred),
        real_calls=ready.scope.real_calls if ready else 0,
        expect=pair.expect,
        evidence=findings.searched.evidence,
        counterexample=_counterexample(reported),
        explanations=[each for found in reported[:1] for each in found.explanations],
        notes=notes,
        skipped=list(skipped),
        divergences=list(findings.divergences),
        rerun=_rerun(pair, settings, findings.seed),
        original_source=target.source.text if target else "",
        port_source=loaded.source if loaded else "",
        pictures=findings.pictures,
        coverage=findings.coverage,
        port_defined_at=loaded.defined_at if loaded else None,
        uses=used or Uses(),
        accepted=standing.seen(pair, findings),
        proposals=tuple(findings.proposals),
        held=tuple(findings.held),
        stand_ins=tuple(stand_ins),
        drafts=drafts,
        loosened=standing.loosened(pair, ready) if ready else Loosened(),
        witnesses=witnesses,
        timing=times,
        is_waived=findings.is_waived,
    )
    return unchecked.waived(pair, result, settings.replay)


def _drafts(check: Check, findings: Findings) -> tuple[Draft, ...]:
    """Returns what `pyml accept` would write for each difference of a project's pair."""
    if not (check.pair.config and any(found.counterexample for found in findings.differences)):
        return ()
    from pyml.parity.engine.accepted.drafts import drafts

    return tuple(drafts(check, findings))


def _counterexample(reported: Sequence[Found]) -> Counterexample | None:
    """Returns the worst difference with the others inside it; None if there is none."""
    failures = [
        OtherFailure(replace(found.counterexample, follows=found.follows), [*found.explanations])
        for found in reported
        if found.counterexample
    ]
    return replace(failures[0].counterexample, others=(*failures[1:],)) if failures else None


def _agrees(settings: Settings, pair: Pair, known: frozenset[Signature]) -> bool:
    """Returns whether a quick check agrees, but for the known differences. It tests advice."""
    quick = replace(settings, recall=False, pictures=False, explain=False, tracks=False)
    quick = replace(quick, hands_over=False, every=False, known=known, budget=budget.left())
    result = verify(pair, replace(quick, reuses=False))
    return result.verdict == "agree" or result.reason == proposals.ONLY_ASSUMED


def _rerun(pair: Pair, settings: Settings, seed: int) -> str:
    """Returns the command that repeats this check, or just its seed where no command could."""
    if not isinstance(pair.port, str) or not isinstance(pair.inputs, str | None):
        return f"pass seed={seed}"
    if pair.config:
        file = os.path.relpath(pair.config)
        words = [*([] if file == "parity.toml" else [file]), "-k", pair.name]
    elif pair.setup or len(pair.examples) or pair.compare:
        return f"pass seed={seed}"
    else:
        words = [pair.original, pair.port]
        options = [("--inputs", pair.inputs), ("--outputs", pair.outputs)]
        options += [("--path", folder) for folder in pair.path]
        options += [("--package", package) for package in pair.packages]
        words += [word for name, value in options if value is not None for word in (name, value)]
    if pair.is_dialect_asked or (pair.dialect != "octave" and not pair.config):
        words += ["--dialect", pair.dialect]
    words += ["--cases", str(settings.cases)] if settings.cases else []
    words += ["--cover", f"{settings.cover:g}"] if settings.cover else []
    words += ["--budget", f"{settings.budget:g}"] if settings.budget else []
    words += ["--timeout", f"{settings.timeout:g}"] if settings.timeout != DEFAULT_TIMEOUT else []
    words += ["--replay"] if settings.replay else ["--seed", str(seed)]
    return shlex.join(["pyml", "check", *words])
