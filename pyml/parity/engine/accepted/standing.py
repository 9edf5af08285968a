"""What a result says of its pair's accepted differences, and of all else that eases its check."""

from collections.abc import Iterator

from pyml.parity.core.accepted import Accepted
from pyml.parity.core.conventions import names_in
from pyml.parity.core.model import Loosened, Pair
from pyml.parity.engine.findings import Findings
from pyml.parity.engine.prepared import Prepared


def seen(pair: Pair, findings: Findings) -> tuple[Accepted, ...]:
    """Returns the accepted differences that showed in this check, and that still hold."""
    groups = findings.groups
    return tuple(
        e for e in pair.accepted if groups and e in groups.seen & {*groups.accepted.entries}
    )


def notes(pair: Pair, findings: Findings) -> Iterator[str]:
    """Yields a note on each accepted difference that has gone, or that did not cover its like."""
    if not (groups := findings.groups):
        return
    for entry in pair.accepted:
        alike = [f.id for f in findings.differences if f.signature.of_any_size == entry.signature]
        if entry in groups.accepted.withdrawn and alike:
            yield f"{entry.id} was accepted, but {groups.accepted.withdrawn[entry]}."
        elif alike and not {each.id for each in groups.accepted.withdrawn} & {*alike}:
            yield f"{alike[0]} is like the accepted {entry.id}, but on other inputs, or larger."
        elif findings.verdict == "agree" and entry not in seen(pair, findings):
            yield (
                f"The accepted difference {entry.id} is no longer seen. "
                "Delete its [[accepted]] table, so that it cannot come back unnoticed."
            )


def loosened(pair: Pair, ready: Prepared) -> Loosened:
    """Returns what the pair's declaration leaves out, and what it holds to a tolerance."""
    request, source = ready.bench.request, ready.subject.target.source
    ignored = []
    for key, _ in request.conventions.lines:
        for name in names_in(key):
            rule = request.conventions.rule(name)
            is_used = name.rpartition(".")[2] in ready.subject.target.words
            ignored += [name] * (is_used and (not rule.compared or bool(rule.only)))
    if pair.outputs is not None:
        compared = {output.position for output in request.outputs if not output.channel}
        named = enumerate(name for name in source.returns if name != "varargout")
        ignored += [name for place, name in named if place not in compared]
        whole = {output.name for output in request.outputs}
        ignored += [f"the rest of {root}" for root in request.roots if root not in whole]
    ignored += ["errors"] * (pair.errors == "ignore")
    tolerant = [output.name for output in request.outputs if output.rtol or output.atol]
    return Loosened(tuple(dict.fromkeys(ignored)), (*tolerant, *["compare"] * bool(pair.compare)))
