"""Whether a search that found no difference saw enough to say "agree"."""

import re
from collections.abc import Sequence

from pyml.parity.compare.constants import too_wide
from pyml.parity.compare.judge import Judge
from pyml.parity.core.errors import ParityError
from pyml.parity.core.spec import Output
from pyml.parity.core.values import Value
from pyml.parity.engine.findings import Findings
from pyml.parity.engine.search import FEWEST_CASES
from pyml.parity.sides.bench import Bench

_FEWEST_REAL = 3
_CANNOT_BE_CALLED = re.compile(r"\[Octave:(undefined-function|invalid-fun-call)\]$|return list")


def shortfall(findings: Findings, judge: Judge) -> str:
    """Why the evidence is too thin; empty if it is enough."""
    evidence, tried, outputs = findings.evidence, findings.evidence.tried, judge.outputs
    if not tried:
        return "no input satisfies the spec, so nothing was run"
    if evidence.rejected == tried and _CANNOT_BE_CALLED.search(evidence.rejection):
        raise ParityError(f"the original cannot be called so: {evidence.rejection}")
    if findings.opaque:
        return findings.opaque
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
        return f"{useless[what]} of {tried} cases {what}. Narrow the inputs to what it can answer"
    if findings.omission:
        return findings.omission
    if not outputs and not evidence.both_raised:
        return 'there is no output to compare. For a plot, set outputs = "figure"'
    if outputs and findings.empty == evidence.compared:
        if all(output.is_figure for output in outputs):
            return "neither side draws anything, so there is nothing to compare"
        if not evidence.whole_domain or any(output.channel for output in outputs):
            return (
                f"all {evidence.compared} answers were empty, so no value was compared. "
                "Declare inputs or examples on which the original finds something"
            )
    if evidence.compared < min(findings.wanted, FEWEST_CASES) and not (
        evidence.whole_domain or evidence.real
    ):
        why = "the original is slow" if findings.out_of_time else "few inputs satisfy the spec"
        return f"only {evidence.compared} cases were compared, as {why}"
    takes_input = any(trial.case.values for trial in findings.agreed)
    if evidence.real and evidence.compared < min(findings.wanted, _FEWEST_REAL) and takes_input:
        return (
            f"only {evidence.compared} real call{'s' * (evidence.compared > 1)} could be compared, "
            "and no variation. Capture more calls, or say what may vary under [arguments]"
        )
    return too_wide(judge, [trial for trial in findings.telling if not trial.original.error])


def caveats(findings: Findings, bench: Bench) -> list[str]:
    """What an "agree" should add."""
    evidence, notes = findings.evidence, []
    is_few = evidence.compared < FEWEST_CASES and any(t.case.values for t in findings.agreed)
    if evidence.real and is_few:
        notes.append(f"{evidence.compared} cases are thin evidence. Capture more, or set --cases.")
    if findings.out_of_time:
        notes.append(
            f"The original is slow, so {evidence.compared} cases ran in place of "
            f"{findings.wanted}. Set --cases and --budget to run more."
        )
    if bench.outputs and 2 * findings.empty > evidence.compared and not evidence.whole_domain:
        notes.append(
            f"{findings.empty} of the answers were empty, which is weak evidence. "
            "Narrow the inputs, or add examples."
        )
    if fields := findings.agreed and _other_fields(
        findings.agreed[0].original.values, bench.outputs
    ):
        notes.append(f"Not compared, as outputs does not name them: {', '.join(fields)}.")
    if bench.reference.plots and "figure" not in bench.request.compared_channels:
        notes.append("The original also plots. To compare that, add figure to the outputs.")
    if bench.outputs and not findings.varied and evidence.compared > 1:
        notes.append("The original gave the same answer to every input, which is weak evidence.")
    return notes


def _other_fields(values: Sequence[Value], outputs: Sequence[Output]) -> list[str]:
    named = {".".join(output.name.split(".")[:2]) for output in outputs}
    structs = {o.root: values[o.slot] for o in outputs if o.root not in named}
    fields = (f"{root}.{field}" for root, struct in structs.items() for field in struct)
    return [field for field in fields if field not in named]
