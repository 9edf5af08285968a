"""Edits that put the original's own statement into the port: in place of a part, or as a step."""

import ast
import itertools
from collections.abc import Iterator, Sequence

from pyml.parity.explain.causes import Cause
from pyml.parity.explain.locate.locator import Aim, Locator
from pyml.parity.explain.locate.trace import Event, SourceStatement
from pyml.parity.explain.repair.guided import is_about
from pyml.parity.explain.repair.sites import EditSite, Replacement
from pyml.parity.explain.translate import statements
from pyml.parity.explain.translate.scenes import Stage
from pyml.parity.explain.translate.statements import Code
from pyml.parity.explain.translate.translator import Translator, targets_in

_MOST_REPLACED = 4  # statements of the port
_MOST_PLACES = 10  # before which a step is inserted
_MOST_PARTS = 200  # edits within one statement
Proposal = tuple[EditSite, Replacement]


def from_the_original(
    locator: Locator, sites: Sequence[tuple[Aim, EditSite]]
) -> Iterator[list[Proposal]]:
    """Yields the edits for each suspected statement, and then the steps that the port may lack.

    `sites` are the port's statements that ran, the most suspected first. Of one statement's edits,
    those that leave it shortest come first.
    """
    places = sorted(sites, key=lambda each: _distance(each[1], sites[0][1]))[:_MOST_PLACES]
    suspects = sites[:_MOST_REPLACED]
    lines = {(site.routine.file, site.node.lineno) for _, site in (*suspects, *places)}
    stage = Stage(locator.tracing, lines)

    def translators(aim: Aim, site: EditSite, original: SourceStatement) -> Iterator[Translator]:
        for result in range(len(targets_in(original)) or 1):
            scenes = stage.scenes(aim.statement, original, result)
            # A total that Octave computes once has no place in each pass of the port's loop.
            if scenes and not (site.loop and all(_is_in_no_loop(s.event) for s in scenes)):
                yield Translator(scenes, site.routine)

    for aim, site in suspects:
        originals = dict.fromkeys(filter(None, [aim.counterpart, *locator.lacking]))
        made = [each for original in originals for each in translators(aim, site, original)]
        found = [proposal for each in made for proposal in _whole(each, site, locator)]
        found += itertools.islice(
            (p for each in made if _holds_always(each, locator) for p in _in_part(each, site)),
            _MOST_PARTS,
        )
        yield sorted(found, key=lambda each: len(each[1].text) - len(each[0].text()))
    yield [
        (site, site.inserting(_replacement(code, site, translator)))
        for original, (aim, site) in itertools.product(locator.unported, places)
        for translator in translators(aim, site, original)
        for code in _steps(translator, locator)
    ]


def _is_in_no_loop(event: Event) -> bool:
    return not event.passes and not event.site.statement.is_loop and not event.frame.caller


def _distance(site: EditSite, suspect: EditSite) -> tuple[bool, float]:
    """Returns a key that is least just before and after the suspect, where a step is missed."""
    return site.routine is not suspect.routine, abs(site.node.lineno - suspect.node.lineno - 0.5)


def _holds_always(translator: Translator, locator: Locator) -> bool:
    """Whether a value may be used without its condition. That of `if n > 1, y = 0` may not."""
    is_constant = not any(source.site.writes for source in translator.scenes[0].event.sources)
    return not (is_constant and statements.lacking_guards(translator, locator.tracing.matching))


def _whole(translator: Translator, site: EditSite, locator: Locator) -> Iterator[Proposal]:
    """Yields the original's statement or its value for the port's, perhaps under a condition."""
    is_simple = isinstance(site.node, ast.Assign | ast.AugAssign | ast.Expr)
    if is_simple and _holds_always(translator, locator):
        target = site.text().partition("=")[0].partition("[")[0].rstrip(" +-*/")
        yield from (
            (site, _replacement(c, site, translator))
            for c in statements.assignments(translator)
            if c.text.startswith(target)
        )
    conditions = statements.conditions(translator, locator.tracing.matching)
    for code, value in itertools.product(statements.values(translator), site.expressions()[:1]):
        texts = [f"{code.text} if {condition} else {value.operand()}" for condition in conditions]
        texts += [code.text] * _holds_always(translator, locator)
        yield from ((value, _replacement(code._replace(text=t), site, translator)) for t in texts)


def _in_part(translator: Translator, site: EditSite) -> Iterator[Proposal]:
    """Yields the original's value, or a part of it, for each part of the port's statement."""
    codes = dict.fromkeys([*statements.values(translator), *statements.lacking_parts(translator)])
    for code, inner in itertools.product(codes, site.expressions()):
        if code.text != ast.unparse(inner.node) and translator.may_be_wrong(inner.text()):
            yield inner, _replacement(code, site, translator)


def _steps(translator: Translator, locator: Locator) -> Iterator[Code]:
    """Yields the original's statement as one to insert, under any condition that the port lacks."""
    error = translator.scenes[0].case.trial.original.error
    if error and not targets_in(translator.statement):
        is_true = translator.scenes[0].event.raw
        for code in statements.values(translator):
            condition = code.text if is_true else f"not ({code.text})"
            yield Code(f"if {condition}:\n\traise ValueError({error!r})")
        return
    steps = [*statements.assignments(translator)]
    yield from steps if _holds_always(translator, locator) else ()
    if conditions := statements.conditions(translator, locator.tracing.matching):
        steps += [Code(f"return {code.text}") for code in statements.results(translator)]
        for condition, step in itertools.product(conditions, steps):
            yield step._replace(text=f"if {condition}:\n\t{step.text}")


def _replacement(code: Code, site: EditSite, translator: Translator) -> Replacement:
    """Returns the edit. It cites a row of the guide only if the port made that row's mistake."""
    calls = filter(None, map(site.call, ast.walk(site.node)))
    row = code.row if code.row and any(is_about(code.row, call) for call in calls) else None
    text = site.routine.quoted(code.text)
    return Replacement(Cause.OTHER, text, row=row, follows=translator.statement)
