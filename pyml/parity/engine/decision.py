"""From a prepared pair to a verdict: look for a difference, then explain it or weigh the rest."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from pyml.parity.core import budget
from pyml.parity.core.coverage import Coverage
from pyml.parity.core.errors import ParityError
from pyml.parity.core.model import (
    Divergent,
    Evidence,
    Pair,
    Progress,
    Settings,
    Trial,
    Verdict,
)
from pyml.parity.core.spec import parse_inputs
from pyml.parity.core.target import Target
from pyml.parity.core.values import count_elements
from pyml.parity.engine import verdict
from pyml.parity.engine.coverage import explore
from pyml.parity.engine.coverage.explore import Explored
from pyml.parity.engine.edges import difference_near
from pyml.parity.engine.effects import files_left_out
from pyml.parity.engine.findings import Findings
from pyml.parity.engine.prepare import Prepared
from pyml.parity.engine.recall import Recall
from pyml.parity.engine.search import Search
from pyml.parity.engine.sequences import shortest
from pyml.parity.sides.octave.figures.channels import OctavePictures
from pyml.parity.sides.port.figures.channels import PortPictures

if TYPE_CHECKING:
    from pyml.parity.engine.counterexample import Failure

_RECALLED = "The witness of an earlier run still differs."


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    reason: str = ""
    evidence: Evidence = field(default_factory=Evidence)
    failure: "Failure | None" = None
    notes: Sequence[str] = ()
    pictures: dict[str, list[bytes]] = field(default_factory=dict)
    seed: int | None = None  # that of an earlier run, whose witness still differs
    trials: Sequence[Trial] = ()  # the witness, or some that agreed
    divergences: Sequence[Divergent] = ()
    coverage: Coverage = field(default_factory=Coverage)


def look(
    ready: Prepared, settings: Settings, progress: Progress | None
) -> tuple[Findings, Explored]:
    """The search and, unless it finds a difference, the steering that follows it."""
    inputs = parse_inputs(ready.inputs) if ready.inputs else None
    search = Search(ready.judge, settings.cases or ready.wanted, progress, inputs)
    findings = search.run(ready.feed, ready.examples)
    found = findings.found or difference_near(findings, ready.judge, ready.domain)
    if found or not (findings.evidence.compared and settings.explore):
        return findings, Explored(found, Coverage())
    if progress:
        progress("steering into the branches")
    explored = explore.explore(ready, findings)
    varied = findings.varied or explored.varies_from(findings.agreed)
    return replace(findings, varied=varied), explored


def decide(
    pair: Pair,
    target: Target,
    settings: Settings,
    progress: Progress,
    agrees: Callable[[Pair, int], bool],  # another whole check, on a seed, for testing advice
    ready: Prepared,
) -> Decision:
    recall, seed = Recall(pair, target, ready), ready.seed
    if recalled := recall.difference() if settings.recall else None:
        findings, explored = Findings(None, Evidence(compared=1)), Explored(None, Coverage())
    else:
        findings, explored = look(ready, settings, progress)
        # A seed repeats its search, and then answers for the witnesses that it has shown.
        if not explored.found and settings.explain and not settings.recall:
            recalled = recall.difference(seed)
    if recalled:
        explored, seed = Explored(recalled[0], Coverage(), notes=[_RECALLED]), recalled[1]
    found = explored.found
    evidence = findings.evidence
    if ready.sampler:
        evidence = replace(evidence, families=ready.sampler.named(evidence.families))
    seen = Decision("inconclusive", "", evidence, notes=explored.notes, coverage=explored.coverage)

    trials = [found.trial] if found else findings.agreed
    raises = found and found.trial.port.error  # which no unsteadiness of the original excuses
    if not raises and (reason := ready.contradiction(trials, bool(found))):
        return replace(seen, reason=reason)
    if not found:
        return _without_difference(pair, ready, settings, findings, seen)
    if not settings.explain:
        return Decision("differ", evidence=evidence)
    # Late, so that a pass does not wait for all that explains a difference to be imported.
    from pyml.parity.engine.counterexample import investigate

    progress("shrinking and explaining a difference")
    ready = replace(ready, judge=ready.judge.like(found))
    with budget.share(0.3):
        found = shortest(found, ready.judge, ready.domain(found.trial.case))
    failure = investigate(pair, target, ready, found, settings, lambda other: agrees(other, seed))
    recall.keep([failure.witness, *failure.further], seed)
    pictures = _pictures(ready, [failure.witness]) if settings.pictures else {}
    notes = [*seen.notes, *failure.notes]
    return Decision("differ", "", evidence, failure, notes, pictures, seed, [failure.witness])


def _without_difference(
    pair: Pair, ready: Prepared, settings: Settings, findings: Findings, seen: Decision
) -> Decision:
    reason = verdict.shortfall(findings, ready.judge) or "\n".join(ready.omissions)
    if not reason and ready.original and pair.outputs is None:
        cases = [trial.case for trial in findings.agreed]
        reason = files_left_out(ready.original, cases, ready.bench.request, ready.outputs)
    reason = reason or explore.shortfall(seen.coverage, settings.cover)
    return replace(
        seen,
        verdict="inconclusive" if reason else "agree",
        reason=reason,
        notes=[*seen.notes, *(() if reason else verdict.caveats(findings, ready.bench))],
        pictures=_pictures(ready, findings.agreed) if settings.pictures else {},
        trials=[trial for trial in findings.telling if not trial.original.error],
    )


def _pictures(ready: Prepared, trials: Sequence[Trial]) -> dict[str, list[bytes]]:
    """What each side draws for the largest of these cases."""
    bench, pictures = ready.bench, {}
    if not trials or "figure" not in bench.request.compared_channels:
        return {}
    case = max((trial.case for trial in trials), key=lambda case: count_elements(case.values))
    request = replace(bench.request, outputs=(), channels=(OctavePictures(), PortPictures()))
    with budget.share(0.9), contextlib.suppress(ParityError):  # the verdict does not rest on them
        for name, side in (("python", bench.port), ("octave", ready.original)):
            if side:
                pictures[name] = side.run([case], request)[0].channels["pictures"]
    return pictures
