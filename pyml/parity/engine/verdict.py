"""The verdict: whether a difference stands, or else whether enough was seen to say "agree"."""

import contextlib
import re
from collections.abc import Sequence
from dataclasses import replace

from pyml.parity.compare.constants import too_wide
from pyml.parity.compare.judge import WITHOUT_ANSWER, Judge
from pyml.parity.core import steps
from pyml.parity.core.errors import ParityError
from pyml.parity.core.model import UNKNOWN
from pyml.parity.core.spec import Output
from pyml.parity.core.values import Value, fingerprint
from pyml.parity.engine.coverage import phases as coverage
from pyml.parity.engine.effects import files_left_out
from pyml.parity.engine.findings import Findings
from pyml.parity.engine.ledger import Searched
from pyml.parity.engine.phase import Check, Phase
from pyml.parity.engine.stopping import FEWEST_CASES
from pyml.parity.sides.bench import Bench

_FEWEST_REAL = 3
_CANNOT_BE_CALLED = re.compile(r"\[Octave:(undefined-function|invalid-fun-call)\]$|return list")


def _weigh(check: Check, findings: Findings) -> Findings:
    """Adds the verdict: "differ" if a witness stands, and "agree" if the evidence is enough."""
    ready, meter = check.ready, findings.branches
    unwritten = [found.ruling.trial.port.unwritten for found in findings.differences]
    written = [found for found in findings.differences if not found.ruling.trial.port.unwritten]
    findings = replace(findings, differences=written)
    if unwritten and not written:
        return replace(findings, reason=waiting_for(unwritten))
    witnesses = [found.ruling.trial for found in findings.differences[:1]]
    findings = findings.with_notes(*meter.notes()) if meter and not witnesses else findings
    reason = ""
    # A pass waits for this, but a difference that has been found outlives the budget.
    with steps.attempt("running the original again") if witnesses else contextlib.nullcontext():
        reason = ready.contradiction(witnesses or findings.searched.agreed, bool(witnesses))
    # A port that raises differs, however unsteady its original is.
    if witnesses and (not reason or witnesses[0].port.error):
        return replace(findings, verdict="differ")
    findings = replace(findings, coverage=coverage.coverage_of(check, findings))
    if not reason and (swallowed := _swallowed(findings)):
        return replace(findings, reason=swallowed, is_waived=_was_so_when_accepted(findings))
    if reason := reason or _too_thin(check, findings):
        return replace(findings, verdict="inconclusive", reason=reason)
    return replace(findings, verdict="agree").with_notes(*_caveats(findings, ready.bench))


WEIGH = Phase("weighing the evidence", _weigh)


def waiting_for(functions: Sequence[str]) -> str:
    """Returns why a port that raises NotImplementedError in these functions has no verdict."""
    return f"it waits for {', '.join(dict.fromkeys(functions))}, which raises NotImplementedError"


def _swallowed(findings: Findings) -> str:
    """Returns a reason if accepted differences left too few cases with values to compare."""
    evidence = findings.searched.evidence
    answered = evidence.compared - evidence.unanswered
    if not evidence.unanswered or answered >= (_FEWEST_REAL if evidence.real else FEWEST_CASES):
        return ""
    if answered and evidence.whole_domain:
        return ""
    return (
        f"accepted differences leave nothing to compare in {evidence.unanswered:,} of its "
        f"{evidence.compared:,} cases"
    )


def _was_so_when_accepted(findings: Findings) -> bool:
    """Returns whether the user accepted differences that, even then, took up most of the cases."""
    entries = findings.groups.accepted.entries if findings.groups else {}
    counts = [entry.cases for entry in entries if entry.kind in WITHOUT_ANSWER]
    return sum(failed / max(tried, 1) for failed, tried in counts) > 1 / 2


def _too_thin(check: Check, findings: Findings) -> str:
    """Returns the first reason why finding no difference is not a pass; empty if there is none."""
    ready = check.ready
    reason = _unknown(findings) or _too_few_cases(findings.searched, ready.judge)
    reason = reason or "\n".join(ready.scope.omissions)
    if not reason and check.pair.outputs is None and (live := ready.reference.live):
        cases = [trial.case for trial in findings.searched.agreed]
        reason = files_left_out(live, cases, ready.bench.request, ready.scope.outputs)
    return reason or _unfinished() or coverage.shortfall(findings.coverage, check.settings.cover)


def _unknown(findings: Findings) -> str:
    """Returns a reason if the port was to be held to an answer of MATLAB's that is not known."""
    added = findings.branches.added if findings.branches else ()
    for error in (findings.searched.unknown, *(trial.original.error for trial in added)):
        if error.endswith(UNKNOWN):
            where = error.removesuffix(UNKNOWN).strip()
            return f"{where}, so some cases were not compared. Narrow the inputs, or edit that line"
    return ""


def _unfinished() -> str:
    """Returns the first step that was cut short and that a pass would rest on; empty if
    none was.
    """
    for skipped in steps.so_far():
        if skipped.is_needed:
            remedy = ". Raise --budget" * (skipped.reason == steps.OUT_OF_TIME)
            return f"pyml did not finish {skipped}{remedy}"
    return ""


def _too_few_cases(searched: Searched, judge: Judge) -> str:
    """Returns why the search's cases are too thin as evidence; empty if they are enough."""
    evidence, tried, outputs = searched.evidence, searched.evidence.tried, judge.outputs
    if not tried:
        return "no input satisfies the spec, so nothing was run"
    if evidence.rejected == tried and _CANNOT_BE_CALLED.search(evidence.rejection):
        raise ParityError(f"the original cannot be called so: {evidence.rejection}")
    if searched.opaque:
        return searched.opaque
    if judge.is_replay and judge.undecided:
        return (
            f"{judge.undecided} case{'s show' if judge.undecided > 1 else ' shows'} a gap that "
            "cannot be told from rounding, as the recording lacks its noise. Check the pair with "
            "Octave, or run `pyml record` with this port"
        )
    if evidence.undecided:
        return (
            f"{evidence.undecided} of {tried} cases show a gap that cannot be told from rounding, "
            "as its noise could not be measured. Declare rtol or atol if the gap is acceptable"
        )
    if evidence.both_raised == tried:
        return f"both sides raise on all {tried} cases. Narrow the inputs to what they can answer"
    useless = {
        "were rejected by the original": evidence.rejected,
        # In a small domain, NaN on both sides is all that there is to see.
        "gave only NaN or Inf": 0
        if evidence.whole_domain and evidence.compared
        else evidence.nonfinite,
        "were ill-conditioned": evidence.ill_conditioned,
    }
    if not evidence.compared or sum(useless.values()) > evidence.compared + evidence.both_raised:
        what = max(useless, key=useless.__getitem__)
        advice = "Narrow the inputs to what it can answer"
        if evidence.rejected == tried:  # so the inputs may have nothing to do with it
            advice = (
                "If MATLAB accepts the failing call, this Octave lacks that form of it. "
                "If not, change the inputs"
            )
        return f"{useless[what]} of {tried} cases {what}. {advice}"
    if searched.omission:
        return searched.omission
    if not outputs and not evidence.both_raised:
        return 'there is no output to compare. For a plot, set outputs = "figure"'
    if outputs and searched.empty == evidence.compared:
        if all(output.is_figure for output in outputs):
            return "neither side draws anything, so there is nothing to compare"
        if not evidence.whole_domain or any(output.channel for output in outputs):
            return (
                f"all {evidence.compared} answers were empty, so no value was compared. "
                "Declare inputs or examples on which the original finds something"
            )
    if evidence.compared < min(searched.wanted, FEWEST_CASES) and not (
        evidence.whole_domain or evidence.real
    ):
        why = "the pair is slow" if searched.out_of_time else "few inputs satisfy the spec"
        return f"only {evidence.compared} cases were compared, as {why}"
    takes_input = any(trial.case.values for trial in searched.agreed)
    if evidence.real and evidence.compared < min(searched.wanted, _FEWEST_REAL) and takes_input:
        return (
            f"only {evidence.real} real call{'s' * (evidence.real > 1)} could be compared, and "
            f"{evidence.compared - evidence.real or 'no'} variation. "
            "Capture more calls, or say what may vary under [arguments]"
        )
    return too_wide(judge, [trial for trial in searched.clear_cut if not trial.original.error])


def _caveats(findings: Findings, bench: Bench) -> list[str]:
    """Returns the notes on what weakens a pass."""
    searched, notes = findings.searched, []
    evidence = searched.evidence
    is_few = evidence.compared < FEWEST_CASES and any(t.case.values for t in searched.agreed)
    if evidence.real and is_few:
        notes.append(f"{evidence.compared} cases are thin evidence. Capture more, or set --cases.")
    if bench.outputs and 2 * searched.empty > evidence.compared and not evidence.whole_domain:
        notes.append(
            f"{searched.empty} of the answers were empty, which is weak evidence. "
            "Narrow the inputs, or add examples."
        )
    if fields := searched.agreed and _other_fields(
        searched.agreed[0].original.values, bench.outputs
    ):
        notes.append(f"Not compared, as outputs does not name them: {', '.join(fields)}.")
    if bench.reference.plots and "figure" not in bench.request.compared_channels:
        notes.append("The original also plots. To compare that, add figure to the outputs.")
    if bench.outputs and not _answers_vary(findings) and evidence.compared > 1:
        notes.append("The original gave the same answer to every input, which is weak evidence.")
    return notes


def _answers_vary(findings: Findings) -> bool:
    """Whether the original gave two different answers, in the search or in the cases
    added since.
    """
    added = findings.branches.added if findings.branches else ()
    trials = (*findings.searched.agreed[:1], *added)
    return findings.searched.varied or len({fingerprint(t.original.values) for t in trials}) > 1


def _other_fields(values: Sequence[Value], outputs: Sequence[Output]) -> list[str]:
    """Returns the fields of a struct that are not compared, since `outputs` names only others of
    it.
    """
    named = {".".join(output.name.split(".")[:2]) for output in outputs}
    structs = {o.root: values[o.slot] for o in outputs if o.root not in named}
    fields = (f"{root}.{field}" for root, struct in structs.items() for field in struct)
    return [field for field in fields if field not in named]
