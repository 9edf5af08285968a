"""How the port is called in a replay: worked out from the port as it is now, not as it was."""

import math
import re

from pyml.parity.core.conventions import DRAWS, Conventions, Line
from pyml.parity.core.model import Case, Outcome, Pair
from pyml.parity.core.proposals import Proposal, of_conventions
from pyml.parity.core.target import Target
from pyml.parity.core.values import count_elements
from pyml.parity.engine.calls.experimenter import Experimenter, observed, under
from pyml.parity.engine.calls.moves import Moves
from pyml.parity.engine.calls.reconcile import Reconciler
from pyml.parity.engine.calls.scores import AGREES, score
from pyml.parity.engine.recording.contents import Recording
from pyml.parity.inputs.calls.declared import DeclaredArguments
from pyml.parity.sides.bench import Bench
from pyml.parity.sides.reference import LiveReference

_SAMPLE = 48  # cases
_FROM_1 = re.compile(r"(\w+)(?:\([\w, ]*\))? integer in 1\.\.[A-Za-z]")  # up to a size: a position
# The notes of a live check that speak of how its port is called.
_OF_THE_PORT = re.compile(r"Worked out from the real calls|.* agree with this under \[conventions")


def subscripts(
    pair: Pair, recording: Recording, original: LiveReference, bench: Bench
) -> list[Line]:
    """Returns the arguments that the original uses as subscripts, which only Octave can tell."""
    if not (cases := _real_calls(pair, recording)):
        return []
    declared, names = _declared(pair, recording), recording.arguments
    probe = Experimenter(pair.outputs, names, original, bench.port, declared).probe
    return Moves(declared, names, cases, original.target, bench.port.loaded, probe, True).subscripts


def relearnt(
    pair: Pair, target: Target, recording: Recording, bench: Bench
) -> tuple[Bench, list[str], list[Proposal]]:
    """Returns the bench with the conventions that a live check would run with now.

    With it come the notes on those that it would adopt, and the proposals of the others.
    """
    proposals = [Proposal(*each) for each in recording.proposals]
    if not (cases := _real_calls(pair, recording)):
        return bench, recording.notes, proposals
    declared = _declared(pair, recording)
    before = tuple((key, text) for key, text in recording.conventions[len(declared.lines) :])
    known = recording.subscripts
    if known is None:  # an earlier release kept only those that its port counted from 0
        roots = recording.arguments
        known = [(k, t) for k, t in before if t.startswith("index") and k.split(".")[0] in roots]
    # These rest on the original alone, which a replay cannot ask again.
    declared = declared.extended((k, t) for k, t in before if t == "ignored" or k == DRAWS)
    proposals = [each for each in proposals if each.text == "ignored" or not each.is_convention]
    moves = Moves(
        declared,
        recording.arguments,
        cases,
        target,
        bench.port.loaded,
        lambda _: Outcome(),
        pair.outputs is not None,
        [(key, text) for key, text in known],
    )
    reconciler = Reconciler(moves, lambda lines, some: observed(bench, lines, some), math.inf)
    learnt = reconciler.reconciled()
    notes = [*learnt.notes, *(note for note in recording.notes if not _OF_THE_PORT.match(note))]
    proposals += of_conventions(learnt.proposed)
    return under(bench, declared.extended(learnt.lines)), notes, proposals


def recounted(recording: Recording, bench: Bench) -> str:
    """Returns a reason if the port now counts positions from another base than when it was
    recorded.

    Inference reads from the port whether it counts from 0 or from 1, so the inputs are then stale.
    """
    entries = [entry for entry in recording.cases if not entry.outcome.error][:_SAMPLE]
    if not (recording.inferred and entries):
        return ""
    cases = [entry.case for entry in entries]
    roles = dict(zip(recording.arguments, (form.role for form in cases[0].forms), strict=False))
    lines = [(name, "integer") for name, role in roles.items() if role == "index"]
    lines = lines or [(name, "index") for name in _FROM_1.findall(recording.inputs)]

    def failing(conventions: Conventions) -> int:
        return sum(score(each) < AGREES for each in observed(bench, conventions, cases))

    usual = bench.request.conventions
    if not lines or 2 * failing(usual.extended(lines)) >= failing(usual):
        return ""
    names = " and ".join(name for name, _ in lines)
    return f"the port now counts {names} from {int(lines[0][1] == 'integer')}"


def _declared(pair: Pair, recording: Recording) -> Conventions:
    """Returns the conventions that the user wrote, under [conventions] and under [arguments]."""
    said = DeclaredArguments(pair.arguments, recording.arguments)
    return Conventions((*said.lines, *pair.conventions), pair.folder)


def _real_calls(pair: Pair, recording: Recording) -> list[Case]:
    """Returns the recorded real calls, the smallest first; none where inputs are declared."""
    if pair.inputs is not None or not recording.real_calls:
        return []
    cases = (entry.case for entry in recording.examples if entry.case.source == "real")
    return sorted(cases, key=lambda case: count_elements(case.values))
