"""The places in a port at which edits are tried, with the most suspected first."""

import ast
import types
from collections.abc import Iterator
from typing import Any

from pyml.parity.explain.locate.locator import Aim, Locator
from pyml.parity.explain.repair.sites import EditSite, OriginalCode, sites_of
from pyml.parity.explain.routine import Routine
from pyml.parity.explain.study import Study
from pyml.parity.sides.port.instrument import Definition

_MOST_ROUTINES = 6  # that are edited where no trace says which
_LONGEST_STATEMENT = 400  # characters of an original that stand for its statement, if none is known
_BLOCKS = (ast.For, ast.While, ast.If, ast.FunctionDef)


class Sites:
    """The nodes of the statements that the traces point at are `near`, and the others `far`."""

    def __init__(self, study: Study, locator: Locator | None) -> None:
        self.near: list[EditSite] = []
        self.far: list[EditSite] = []
        self.around: list[EditSite] = []  # all of the function that is most suspected, run or not
        self.statements: list[tuple[Aim, EditSite]] = []  # the node of each statement that ran
        source, routines = study.original, _routines_of(study)
        whole = OriginalCode(
            frozenset(source.numbers), source.code[:_LONGEST_STATEMENT], source.words
        )
        if locator is None:
            self.near = [
                s for routine in routines[:_MOST_ROUTINES] for s in sites_of(routine, whole)
            ]
            return
        aims = locator.aims
        for rank, site in sorted(_ranked(routines, aims, whole), key=lambda each: each[0]):
            aim = aims[rank]
            if locator.has_original:
                written = aim.counterpart.place.text if aim.counterpart else ""
                site.original = whole._replace(statement=written)
            (self.near if aim.is_near else self.far).append(site)
            self.around = self.around or sites_of(site.routine, whole)
            is_own = (
                isinstance(site.node, ast.stmt) and site.node.lineno == aim.statement.place.line
            )
            if is_own and locator.has_original and not isinstance(site.node, ast.FunctionDef):
                self.statements.append((aim, site))


def _ranked(
    routines: list[Routine], aims: list[Aim], original: OriginalCode
) -> Iterator[tuple[int, EditSite]]:
    """Yields each site that bears on a statement that ran, with the rank of the first such."""
    ranks: dict[tuple[str, int], int] = {}
    for rank, aim in enumerate(aims):
        place = aim.statement.place
        for line in range(place.line, place.last_line + 1):
            ranks.setdefault((place.file, line), rank)
    for routine in routines:
        lines = range(routine.node.lineno, (routine.node.end_lineno or 0) + 1)
        if any((routine.file, line) in ranks for line in lines):
            for site in sites_of(routine, original):
                places = ((routine.file, getattr(node, "lineno", 0)) for node in _concerned(site))
                if found := [ranks[place] for place in places if place in ranks]:
                    yield min(found), site


def _concerned(site: EditSite) -> list[Any]:
    """Returns the nodes whose statements an edit at this site may mend."""
    top = [site, *site.ancestors()][-1].node
    if top is not site.routine.node:  # a constant of the module concerns those that read it
        name = ast.unparse(top.targets[0])
        return [node for node in ast.walk(site.routine.node) if getattr(node, "id", "") == name]
    if isinstance(site.node, ast.Break | ast.Continue):  # which give no value
        return [site.node, site.above]
    return [site.node, *(site.node.body if isinstance(site.node, _BLOCKS) else ())]


def _routines_of(study: Study) -> list[Routine]:
    """Returns the functions of the port that can be edited.

    A library's own function becomes a lambda that calls it, so that its options can be tried.
    """
    function, count = study.bench.port.loaded.function, len(study.bench.names)
    name = getattr(function, "__name__", "")
    if study.sandbox.definitions or not name.isidentifier():
        return [*map(Routine, study.sandbox.definitions)]
    if not study.sandbox.computes(function):
        return []
    arguments = ", ".join(["x"] if count == 1 else [f"x{place + 1}" for place in range(count)])
    source = f"lambda {arguments}: {name}({arguments})"
    node: Any = ast.parse(source, mode="eval")
    call: types.FunctionType = eval(compile(node, "<port>", "eval"), {name: function})
    return [Routine(Definition(call, "<port>", source, node.body), is_call=True)]
