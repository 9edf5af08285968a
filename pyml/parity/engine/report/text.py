"""A Result as the text that the terminal, pytest and `assert_parity` all show."""

import collections
import dataclasses
import textwrap
from collections.abc import Iterator, Sequence

from pyml.parity.core.model import Counterexample, Difference, Evidence, Result, Verdict
from pyml.parity.core.text import on_one_line, shortened
from pyml.parity.engine.report import coverage
from pyml.parity.engine.report.location import diff_lines, location_lines

WIDTH = 110
UNCHANGED = "Unchanged since it was last checked, so not run again."
_LONGEST_NAME = 44


def render(result: Result, in_full: bool = True) -> str:
    """Returns a result's report.

    If not in full, it has no code to reproduce it, and a pass no counts.
    """
    details = "\n".join(filter(None, [overflow(result), *_details(result, in_full)]))
    return f"{headline(result)}\n{textwrap.indent(details, '  ')}".rstrip()


def render_beside(result: Result, first: Result) -> str:
    """Returns the short report of a pair that shares its cause with one already shown."""
    others = _others(result, result.counterexample) if result.counterexample else ()
    details = "\n".join([f"The cause is that of {first.name}.", *others])
    return f"{headline(result)}\n{textwrap.indent(details, '  ')}"


def headline(result: Result) -> str:
    """Returns the report's first line. What does not fit in it is the `overflow`."""
    verdict, joint, grounds = _statement(result)
    return verdict if overflow(result) or not grounds else verdict + joint + grounds


def overflow(result: Result) -> str:
    """Returns the witness or the reason, if it is too long for the headline; else nothing."""
    verdict, joint, grounds = _statement(result)
    if len(verdict + joint + grounds) <= WIDTH and "\n" not in grounds:
        return ""
    if result.counterexample:
        inputs = result.counterexample.inputs.items()
        lines = [shortened(f"{name} = {value}", 3 * WIDTH) for name, value in inputs]
        return "Input   " + "\n        ".join(lines) if lines else ""
    return grounds


def _statement(result: Result) -> tuple[str, str, str]:
    """Returns the headline in three parts: the verdict, a joining word, and the witness
    or reason.
    """
    name, example = shortened(on_one_line(result.name), _LONGEST_NAME), result.counterexample
    if result.verdict == "differ":
        inputs = example.inputs.items() if example else ()
        given = ", ".join(f"{key} = {value}" for key, value in inputs)
        if result.expect == "differ":
            return f"{name} differs, as expected", ", for ", given
        return f"{name} differs", " for ", given
    if result.verdict == "agree":
        count = _plural(result.cases, "case")
        scope = " (every input there is)" * bool(result.evidence.whole_domain and result.inputs)
        scope += f" ({result.evidence.real:,} real)" * bool(result.evidence.real)
        stale = 'but expect = "differ" says that it should not' * (result.expect == "differ")
        return f"{name} agrees on {count}{scope}{coverage.reaching(result.coverage)}", ", ", stale
    what = "could not run" if result.verdict == "error" else "is inconclusive"
    return f"{name} {what}", ": ", result.reason


def summary(results: Sequence[Result]) -> str:
    """Returns the counts of a run's verdicts, such as "3 agree, 1 differ"."""
    counts = collections.Counter(result.verdict for result in results)
    words = {"error": "could not run"}
    order: list[Verdict] = ["agree", "differ", "inconclusive", "error"]
    parts = [f"{counts[v]} {words.get(v, v)}" for v in order if counts[v]]
    if expected := sum(r.verdict == r.expect == "differ" for r in results):
        parts[bool(counts["agree"])] += f" ({expected} as expected)"
    if unchanged := sum(result.unchanged for result in results):
        parts[-1] += f"; {unchanged} unchanged"
    return ", ".join(parts)


def difference_line(difference: Difference) -> str:
    """Returns the sentence that says where and how two answers differ."""
    if difference.kind == "unraised":
        return (
            "The original's own code raises, and the port answers. Port that check, or declare "
            'errors = "ignore" if it may be left out.'
        )
    if difference.kind != "value":
        about = difference.where if difference.kind in ("shape", "type") else ""
        prefix = "the port raises " if difference.kind == "raised" else f"{about}: " * bool(about)
        return prefix + difference.detail
    original, port = _element(difference.original, False), _element(difference.port, True)
    line = f"{difference.where} is {original} in Octave, {port} in Python"
    if difference.gap is not None and difference.gap < float("inf"):
        allowed = "none" if _is_underflow(difference) else f"{difference.allowed:.2g}"
        line += f": a gap of {difference.gap:.2g}, where {allowed} is allowed"
    if difference.detail:
        line += f" ({difference.detail})"
    if difference.total > 1:
        line += f"; {difference.count} of {difference.total} elements differ"
    return line


def _is_underflow(difference: Difference) -> bool:
    """Whether all that is allowed is the few smallest numbers beside 0."""
    return not difference.allowed or (difference.original == 0 and difference.allowed < 1e-30)


def closest_call(evidence: Evidence) -> str:
    """Returns a sentence on the gap that came nearest to its allowance."""
    if evidence.largest_gap:
        gap, allowed = evidence.largest_gap, evidence.allowed
        return f"Largest gap for its allowance: {gap:.2g}, where {allowed:.2g} was allowed."
    is_equal = evidence.compared and not evidence.excused
    return "Every value compared was exactly equal." if is_equal else ""


def evidence_lines(evidence: Evidence) -> Iterator[str]:
    """Yields a sentence on each kind of case that was not plain evidence of agreement."""
    unused = {"only NaN or Inf": evidence.nonfinite, "ill-conditioned": evidence.ill_conditioned}
    if listed := [f"{_plural(count, 'case')} {what}" for what, count in unused.items() if count]:
        yield f"No evidence: {', '.join(listed)}."
    if evidence.excused:
        yield f"Excused as ill-conditioned: {_plural(evidence.excused, 'element')}."
    if evidence.both_raised:
        yield f"Both sides raise on {_plural(evidence.both_raised, 'more case')}."
    if evidence.rejected:
        rejected = _plural(evidence.rejected, "case")
        yield f"The original rejected {rejected}, such as {evidence.rejection}"
    if evidence.accepted_by_port:
        yield f"The port accepts an input that the original rejects: {evidence.accepted_by_port}"


def _details(result: Result, in_full: bool) -> Iterator[str]:
    """Yields the lines below the headline."""
    if result.unchanged:
        yield UNCHANGED
        if not result.status:
            return
    if result.inferred:
        yield f'Inferred: inputs = "{result.inputs}"'
    if "tol " in result.outputs:
        yield f"Declared tolerance, on top of rounding: {result.outputs}"
    if result.counterexample:
        yield from _difference(result, result.counterexample)
        yield from _reproductions(result.counterexample) if in_full else ()
    elif result.verdict == "agree" or (result.verdict != "error" and result.outputs):
        yield from coverage.not_reached(result.coverage)
        yield from evidence_lines(result.evidence) if in_full or result.status else ()
    yield from result.notes
    if result.inferred and result.inputs and result.counterexample:
        yield "If this input is outside the function's domain, declare narrower inputs."
    if result.rerun and result.verdict in ("differ", "inconclusive"):
        yield f"Rerun: {result.rerun}"


def _difference(result: Result, example: Counterexample) -> Iterator[str]:
    """Yields the lines on one difference: both answers, its location and its likely causes."""
    if example.source != "generated":
        found = "a real call" if example.source == "real" else "a variation of a real call"
        yield f"Found on {found}."
    if example.octave:
        yield f"Octave  {example.octave}"
    if example.python:
        yield f"Python  {example.python}"
    if example.difference.kind != "raised" or not example.python:
        yield difference_line(example.difference)
    yield from location_lines(example.location)
    for place, explanation in enumerate(result.explanations[:2]):
        rank = "Also possible" if place else "Likely cause"
        yield f"{rank} ({explanation.cause}): {explanation.evidence}"
        if not place:
            yield from (f"  {line}" for line in diff_lines(explanation.diff))
        if explanation.remedy:
            yield textwrap.indent(explanation.remedy, "  ")
    difference = example.difference
    is_plain = difference.where.startswith("figure") and difference.gap is None  # as a label is
    is_plain |= bool(example.location and example.location.port)
    if not (result.explanations or is_plain) and difference.kind in ("value", "shape", "type"):
        yield "The cause is unknown: no explanation that pyml tests fits the failing cases."
    yield from _others(result, example)


def _others(result: Result, example: Counterexample) -> Iterator[str]:
    """Yields the further ways in which the pair differs, each indented under its input."""
    for other, explanations in example.others:
        given = ", ".join(f"{key} = {value}" for key, value in other.inputs.items())
        yield shortened(f"It also differs in another way{given and ', for '}{given}", 2 * WIDTH)
        lines = _difference(dataclasses.replace(result, explanations=explanations[:1]), other)
        yield textwrap.indent("\n".join(lines), "  ")


def _reproductions(example: Counterexample) -> Iterator[str]:
    for language, code in (("Octave", example.octave_code), ("Python", example.python_code)):
        if code:
            yield f"To reproduce in {language}:\n{textwrap.indent(code, '  ')}"


def _element(value: object, python: bool) -> str:
    """Returns one element of an answer as its own language would write it."""
    # Late, so that reporting a pass does not wait for NumPy.
    import numpy as np

    from pyml.parity.core.values.literals import brief, number_text

    if isinstance(value, np.bool_):
        return str(value) if python else str(value).lower()
    return (
        number_text(value)
        if getattr(value, "ndim", 1) == 0 and not isinstance(value, str)
        else brief(value, python=python)
    )


def _plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
