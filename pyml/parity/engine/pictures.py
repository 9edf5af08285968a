"""What each side draws, for the page of a pair whose figures are compared."""

from dataclasses import replace

from pyml.parity.core.values import count_elements
from pyml.parity.engine.findings import Findings
from pyml.parity.engine.phase import Check, Phase, Skip
from pyml.parity.sides.port.figures.channels import PortPictures


def _draw(check: Check, findings: Findings) -> Findings | Skip:
    """Adds the pictures for the witness, or else for the largest of the first cases."""
    bench = check.ready.bench
    trials = [found.ruling.trial for found in findings.differences[:1]] or findings.searched.agreed
    if not (check.settings.pictures and trials and "figure" in bench.request.compared_channels):
        return Skip("no figure is wanted")
    case = max((trial.case for trial in trials), key=lambda case: count_elements(case.values))
    request = replace(bench.request, outputs=(), channels=())
    outcomes = {"python": bench.port.run([case], request.watching(PortPictures()))}
    if live := bench.reference.live:
        outcomes["octave"] = live.run([case], request.watching(live.channel("pictures")))
    pictures = {name: outcome.channels["pictures"] for name, (outcome,) in outcomes.items()}
    return replace(findings, pictures=pictures)


DRAW = Phase("drawing the figures", _draw, share=0.9)
