"""Edits that put the original's own statement into the port: in place of a part, or as a step."""

import ast
import collections
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pyml.parity.explain.causes import Cause
from pyml.parity.explain.locate.locator import Aim, Locator
from pyml.parity.explain.locate.trace import Event, SiteKind, SourceStatement, plain
from pyml.parity.explain.repair.guided import is_about
from pyml.parity.explain.repair.sites import EditSite, Replacement
from pyml.parity.explain.translate import statements
from pyml.parity.explain.translate.scenes import Scenes
from pyml.parity.explain.translate.statements import Translation
from pyml.parity.explain.translate.translator import Translator, targets_in

_MOST_REPLACED = 4  # statements of the port
_MOST_PLACES = 10  # before which a step is inserted
_MOST_PARTS = 200  # edits within one statement
_NO_VARIABLES = {"np", "math", "true", "false", "not", "and", "or", "if", "else"}
Proposal = tuple[EditSite, Replacement]


def from_the_original(
    locator: Locator, sites: Sequence[tuple[Aim, EditSite]]
) -> Iterator[list[Proposal]]:
    """Returns the edits for each suspected statement, and for each place the steps it may lack.

    `sites` are the port's statements that ran, the most suspected first. Of one statement's edits,
    those that leave it shortest come first. The steps lead if the traces show one to be missing.
    """
    places = sorted(sites, key=lambda each: _distance(each[1], sites[0][1]))[:_MOST_PLACES]
    suspects = sites[:_MOST_REPLACED]
    lines = {(site.routine.file, site.node.lineno) for _, site in (*suspects, *places)}
    all_scenes = Scenes(locator.tracing, lines)
    translators: dict[SourceStatement, dict[object, Translator]] = collections.defaultdict(dict)

    def placed(aim: Aim, site: EditSite, original: SourceStatement) -> Iterator[_Transplant]:
        for result in range(len(targets_in(original)) or 1):
            scenes = all_scenes.of(aim.statement, original, result)
            # A total that Octave computes once has no place in each pass of the port's loop.
            if scenes and not (site.loop and all(_is_in_no_loop(s.event) for s in scenes)):
                translator = Translator(scenes, site.routine, translators[aim.statement])
                guards = statements.lacking_guards(
                    translator, locator.tracing.matching, aim.statement
                )
                yield _Transplant(site, translator, guards)

    def replacements(aim: Aim, site: EditSite) -> list[Proposal]:
        originals = dict.fromkeys(filter(None, [aim.counterpart, *locator.lacking]))
        made = [place for original in originals for place in placed(aim, site, original)]
        found = [proposal for place in made for proposal in place.whole()]
        found += itertools.islice((each for place in made for each in place.in_part()), _MOST_PARTS)
        return sorted(found, key=lambda each: len(each[1].text) - len(each[0].text()))

    def insertions(aim: Aim, site: EditSite) -> list[Proposal]:
        made = [place for original in locator.unported for place in placed(aim, site, original)]
        steps = [[*place.steps()] for place in made]
        edits = [*itertools.chain(*steps)]
        firsts = [own[0] for own in steps[::-1] if own]  # in the original's order
        if len(firsts) > 1:
            edits.append(firsts[0]._replace(text="\n".join(edit.text for edit in firsts)))
        return [(site, site.inserting(edit)) for edit in edits]

    rounds = itertools.starmap(replacements, suspects), itertools.starmap(insertions, places)
    return itertools.chain(*(rounds[::-1] if locator.location().unported else rounds))


def _is_in_no_loop(event: Event) -> bool:
    return not event.passes and not event.site.statement.is_loop and not event.frame.caller


def _distance(site: EditSite, suspect: EditSite) -> tuple[bool, float]:
    """Returns a key that is least just before and after the suspect, where a step is missed."""
    return site.routine is not suspect.routine, abs(site.node.lineno - suspect.node.lineno - 0.5)


class _Transplant(NamedTuple):
    """A statement of the port, and one of the original's that is translated for that place."""

    site: EditSite
    translator: Translator
    guards: Sequence[Event]  # the tests that led to the original's, and not to the port's

    def whole(self) -> Iterator[Proposal]:
        """Yields the original's statement or value for the port's, perhaps under a condition."""
        site, translator = self.site, self.translator
        if isinstance(site.node, ast.Assign | ast.AugAssign) and self._holds_always:
            target = site.text().partition("=")[0].partition("[")[0].rstrip(" +-*/")
            assignments = statements.assignments(translator)
            yield from ((site, self._edit(c)) for c in assignments if c.text.startswith(target))
        is_test = translator.scenes[0].event.site.kind is SiteKind.TEST
        if is_test != isinstance(site.node, ast.If | ast.While):
            return
        conditions = statements.conditions(translator, self.guards)
        for code, value in itertools.product(statements.values(translator), site.expressions()[:1]):
            texts = [
                f"{code.text} if {condition} else {value.operand()}" for condition in conditions
            ]
            texts += [code.text] * (self._holds_always and not (is_test and not _names(code.text)))
            yield from ((value, self._edit(code._replace(text=text))) for text in texts)

    def in_part(self) -> Iterator[Proposal]:
        """Yields the original's value, or a part of it, for a like part of the port's statement."""
        translator = self.translator
        codes = [*statements.values(translator), *statements.lacking_parts(translator)]
        named = {plain(translator.scenes[0].event.site.name.rpartition(".")[2])}
        for inner in filter(self._may_be_wrong, self.site.expressions() * self._holds_always):
            own = _names(inner.text())
            for code in dict.fromkeys(codes):
                is_like = own & (_names(code.text) | named) or not own
                if is_like and code.text != ast.unparse(inner.node):
                    yield inner, self._edit(code)._replace(is_guess=True)

    def steps(self) -> Iterator[Replacement]:
        """Yields the original's statement as one to insert, under the conditions that it needs."""
        translator, scene = self.translator, self.translator.scenes[0]
        if (error := scene.case.trial.original.error) and scene.event.site.kind is SiteKind.TEST:
            for code in statements.values(translator):
                condition = code.text if scene.event.raw else f"not ({code.text})"
                yield self._edit(Translation(f"if {condition}:\n\traise ValueError({error!r})"))
            return
        is_needed = not statements.changes_nothing(translator)
        steps = [*statements.assignments(translator)] if is_needed else []
        conditions = statements.conditions(translator, self.guards)
        returns = [Translation(f"return {c.text}") for c in statements.results(translator)] * bool(
            conditions
        )
        for condition, step in itertools.product(conditions, [*steps, *returns]):
            yield self._edit(step._replace(text=f"if {condition}:\n\t{step.text}"))
        for step in steps * self._holds_always:
            yield self._edit(step)

    @property
    def _holds_always(self) -> bool:
        """Whether the value may be used without its condition. That of `if n, y = 0` may not."""
        sources = self.translator.scenes[0].event.sources
        return not self.guards or any(source.site.writes for source in sources)

    def _may_be_wrong(self, part: EditSite) -> bool:
        """Whether to try another value for a part. To give a helper another is to work round it."""
        call = part.call(part.above)
        is_passed = call and part.is_own(call) and isinstance(part.node, ast.Name)
        return not is_passed and self.translator.may_be_wrong(part.text())

    def _edit(self, code: Translation) -> Replacement:
        """Returns the edit. It cites a guide's row only if the port made that row's mistake."""
        calls = filter(None, map(self.site.call, ast.walk(self.site.node)))
        row = code.row if code.row and any(is_about(code.row, call) for call in calls) else None
        text, follows = self.site.routine.quoted(code.text), self.translator.statement
        return Replacement(Cause.OTHER, text, row=row, follows=follows, is_guess=False)


def _names(code: str) -> set[str]:
    """Returns the variables and fields that some Python reads, spelt as both languages would."""
    return set(map(plain, re.findall(r"\b[A-Za-z_]\w*\b(?!\()", code))) - _NO_VARIABLES
