"""One check, from a declared pair to its result. `examine` has the course of it."""

import functools
import math
import os
import shlex
import time
from dataclasses import replace

from pyml.parity.core import budget, steps
from pyml.parity.core.budget import OutOfBudget
from pyml.parity.core.errors import ParityError, Undecided, reason_of
from pyml.parity.core.model import (
    DEFAULT_TIMEOUT,
    Counterexample,
    OtherFailure,
    Pair,
    Progress,
    Result,
    Settings,
    Uses,
    new_seed,
)
from pyml.parity.core.target import resolve
from pyml.parity.engine import divergences, edges, pictures, prepare, recall, search, uses, verdict
from pyml.parity.engine.coverage import large
from pyml.parity.engine.coverage import phases as coverage
from pyml.parity.engine.findings import Findings
from pyml.parity.engine.phase import Check
from pyml.parity.sides.port import load

# Each of these looks for a difference, and runs only while none has been found.
LOOKING = (
    recall.ANY_WITNESS,
    search.SEARCH,
    edges.SECOND_LOOK,
    coverage.MEASURE,
    large.LARGE_INPUTS,
    coverage.LONG_SEQUENCES,
    coverage.STEER,
    coverage.MEASURE_THE_REST,
    recall.WITNESS_OF_THE_SEED,
)


def examine(check: Check) -> Findings:
    """Returns the verdict on a prepared pair, with each difference shrunk and explained."""
    findings = Findings(check.ready.seed)
    for phase in LOOKING:
        if not findings.differences:
            findings = phase(check, findings)
    findings = verdict.WEIGH(check, findings)
    if findings.verdict == "differ" and check.settings.explain:
        # Imported late, so that a pass does not wait for all that explains a difference.
        from pyml.parity.engine import differences

        for phase in (
            differences.SHORTEN,
            differences.FIND_ALIKE,
            differences.SHRINK,
            differences.EXPLAIN,
            differences.FIND_OTHERS,
            recall.KEEP,
        ):
            findings = phase(check, findings)
    return pictures.DRAW(check, findings)


def verify(pair: Pair, settings: Settings, progress: Progress | None = None) -> Result:
    """Returns the result of a check. A fault of the pair is the verdict "error", never raised."""
    began = time.monotonic()
    seed = new_seed() if settings.seed is None else settings.seed
    settings, progress = replace(settings, seed=seed), progress or (lambda phase: None)
    target = loaded = ready = used = run = None
    try:
        with budget.spending(settings.seconds), steps.recorded() as skipped:
            progress("loading")
            target = resolve(pair)
            if settings.replay:
                from pyml.parity.engine.recording.replay import replayed as prepared
            else:
                prepared = prepare.live
                prepare.warm_up()
            loaded = load(pair.port, pair.folder, settings.timeout, target.folders)
            progress("choosing inputs" if pair.inputs is None else "drawing inputs")
            with prepared(pair, target, loaded, settings) as ready:
                seed, agrees = ready.seed, functools.partial(_agrees, settings)
                check = Check(pair, settings, ready, progress, agrees)
                findings = examine(check)
                # Where Octave is not MATLAB, the port may have to be held to MATLAB's answers too.
                review = divergences.review(check, findings)
                findings = review.findings
                if review.as_matlab:
                    with steps.attempt(divergences.STEP):
                        findings = review.concluded(examine(review.as_matlab))
                with budget.spending(math.inf):
                    used = uses.watched(pair, target, ready) if settings.tracks else None
                    if target.modern and (instruments := ready.reference.instruments):
                        run = {parsed.file for parsed in instruments.files_in_use()}
    except OutOfBudget:
        phase = "comparing" if ready else "its inputs were being prepared"
        reason = f"its budget of {settings.seconds:g} s ran out while {phase}"
        findings = Findings(seed, reason=f"{reason}. Raise it with --budget")
    except Undecided as problem:
        findings = Findings(seed, reason=str(problem))
    except (ParityError, OSError) as problem:
        findings = Findings(seed, verdict="error", reason=reason_of(problem))

    notes = target.notes(run) if target else []
    if ready and ready.judge.comparison:
        notes.append(f"Compared by {ready.judge.comparison.label}, not by the rounding rule.")
    notes += [*(ready.scope.notes if ready else ()), *findings.notes]
    notes += [f"Not finished: {each}." for each in skipped if str(each) not in findings.reason]
    reported = findings.differences[:1] if findings.verdict == "differ" else ()
    return Result(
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
        counterexample=_counterexample(findings) if reported else None,
        explanations=[each for found in reported for each in found.explanations],
        notes=notes,
        skipped=list(skipped),
        divergences=list(findings.divergences),
        rerun=_rerun(pair, settings, findings.seed),
        original_source=target.source.text if target else "",
        port_source=loaded.source if loaded else "",
        pictures=findings.pictures,
        coverage=findings.coverage,
        port_defined_at=loaded.defined_at if loaded else None,
        uses=used or (uses.guessed(pair, target) if settings.tracks else Uses()),
    )


def _counterexample(findings: Findings) -> Counterexample | None:
    """Returns the first difference with the others inside it; None if it was not written out."""
    first, *rest = findings.differences
    others = (OtherFailure(f.counterexample, [*f.explanations]) for f in rest if f.counterexample)
    return first.counterexample and replace(first.counterexample, others=tuple(others))


def _agrees(settings: Settings, pair: Pair, seed: int) -> bool:
    """Whether a quick check of a pair agrees.

    Explaining uses it to test advice on `inputs` or `outputs`.
    """
    quick = replace(settings, seed=seed, recall=False, pictures=False, explain=False, tracks=False)
    return verify(pair, replace(quick, budget=budget.left())).verdict == "agree"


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
    words += ["--cases", str(settings.cases)] if settings.cases else []
    words += ["--cover", f"{settings.cover:g}"] if settings.cover else []
    words += ["--budget", f"{settings.budget:g}"] if settings.budget else []
    words += ["--timeout", f"{settings.timeout:g}"] if settings.timeout != DEFAULT_TIMEOUT else []
    words += ["--replay"] if settings.replay else ["--seed", str(seed)]
    return shlex.join(["pyml", "check", *words])
