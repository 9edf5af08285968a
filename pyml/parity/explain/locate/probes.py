"""Rewriting the port's functions so that they hand each value that they compute to a tracer."""

import ast
from dataclasses import dataclass, field
from typing import Any

from pyml.parity.core.location import Place
from pyml.parity.explain.locate.trace import Path, SiteKind, SourceStatement, ValueSite
from pyml.parity.sides.port.instrument import Definition, Function, probe_call
from pyml.parity.sides.port.signatures import signature_of

RESULT = "<result>"  # the variable that a return statement sets
_PARTS = (ast.BinOp, ast.Call, ast.Compare, ast.Subscript, ast.ListComp)
_UNTOUCHED = (ast.Lambda, ast.JoinedStr, ast.Slice)


@dataclass
class PortSites:
    """What the probes were put at. A probe names its site by its place in `sites`."""

    sites: list[ValueSite] = field(default_factory=list)
    statements: list[SourceStatement] = field(default_factory=list)
    # By a parameter's site: its default, and the site that stands for taking that default.
    defaults: dict[int, tuple[Any, int]] = field(default_factory=dict)


class PortRewriter:
    """Puts probes into one definition, in place. Each hands the value at a site to the tracer."""

    def __init__(self, sites: PortSites, node: Function, definition: Definition) -> None:
        self._made, self._definition = sites, definition
        self._lines = definition.source.encode().splitlines()
        self._exit = 0
        self._function(node, None)

    def _function(self, node: Function, outer: SourceStatement | None) -> None:
        """Puts in probes for a function's entry, parameters, body and exit.

        A generator is left alone.
        """
        if any(isinstance(part, ast.Yield | ast.YieldFrom) for part in ast.walk(node)):
            return
        given = [*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs]
        ends = [node.args.defaults[-1]] if node.args.defaults else given[-1:]
        name = getattr(node, "name", "lambda")
        head = self._statement(node, ends[0] if ends else None, outer, (), name)
        head.is_function = True
        known = None if outer else signature_of(self._definition.function, follow_wrapped=False)
        probes: list[ast.expr] = [probe_call("saw", self._site(SiteKind.ENTRY, head))]
        for name in (argument.arg for argument in given):
            number = self._site(SiteKind.PARAMETER, head, name, writes=(name,))
            if declared := getattr(known, "parameters", {}).get(name):
                own = self._site(SiteKind.STORE, head, name, writes=(name,))
                self._made.defaults[number] = declared.default, own
            probes.append(ast.NamedExpr(ast.Name(name, ast.Store()), _saw("given", number, name)))
        around, self._exit = self._exit, self._site(SiteKind.EXIT, head, reads=((RESULT,),))
        if isinstance(node, ast.Lambda):
            result = self._result(node.body, self._statement(node.body, node.body, head, ()))
            both = ast.Tuple([*probes, result], ast.Load())
            node.body = ast.Subscript(both, ast.Constant(-1), ast.Load())
        else:
            # A function that returns nothing works through its arguments.
            end = self._site(SiteKind.EXIT, head, reads=tuple((a.arg,) for a in given))
            body = self._block(node.body, head, ())
            node.body = [*map(ast.Expr, probes), *body, ast.Expr(probe_call("saw", end))]
        self._exit = around

    def _block(
        self, body: list[ast.stmt], function: SourceStatement, guards: tuple[SourceStatement, ...]
    ) -> list[ast.stmt]:
        """Returns these statements with their probes.

        `guards` are the branches and loops around them.
        """
        probed = []
        for node in body:
            after: list[ast.stmt] = []
            inner = guards
            if isinstance(node, ast.FunctionDef):
                self._function(node, function)
            elif isinstance(node, ast.If | ast.While | ast.For):
                head = node.iter if isinstance(node, ast.For) else node.test
                statement = self._statement(node, head, function, guards)
                statement.is_loop = not isinstance(node, ast.If)
                inner = (*guards, statement)
            elif not hasattr(node, "body") and not isinstance(node, ast.Match):
                after = self._simple(node, self._statement(node, node, function, guards))
            if not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.AsyncFunctionDef):
                for holder in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
                    for part in ("body", "orelse", "finalbody"):
                        if block := getattr(holder, part, None):
                            setattr(holder, part, self._block(block, function, inner))
            if isinstance(node, ast.If | ast.While | ast.For):
                after = self._head(node, inner[-1])
            probed += [node, *(ast.copy_location(probe, node) for probe in after)]
        return probed

    def _head(
        self, node: ast.If | ast.While | ast.For, statement: SourceStatement
    ) -> list[ast.stmt]:
        """Puts probes on a condition or a loop's variable, and returns those to follow the
        statement.
        """
        reads = statement.reads
        if not isinstance(node, ast.For):
            site = self._site(SiteKind.TEST, statement, "", reads, starts_pass=statement.is_loop)
            tested = probe_call("tested", site, self._parts(node.test, statement, False))
            node.test = ast.copy_location(tested, node.test)  # or it would raise at the block's end
            return []
        node.iter = self._parts(node.iter, statement, False)
        first = len(self._made.sites)
        stores = self._stores([node.target], statement, reads)
        for site_of in self._made.sites[first : first + 1]:
            site_of.starts_pass = True
        node.body[:0] = (ast.copy_location(store, node.iter) for store in stores)
        return [ast.Expr(probe_call("saw", self._site(SiteKind.LOOP, statement, "", reads)))]

    def _simple(self, node: ast.stmt, statement: SourceStatement) -> list[ast.stmt]:
        """Puts probes into a statement that has no body, and returns those to follow it."""
        if isinstance(node, ast.Return | ast.Break | ast.Continue):
            for guard in reversed(statement.guards):
                guard.jumps |= not (guard.is_loop and isinstance(node, ast.Continue))
                if guard.is_loop and not isinstance(node, ast.Return):
                    break
        if isinstance(node, ast.Return):
            node.value = self._result(node.value or ast.Constant(None), statement)
        elif isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign) and node.value:
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            is_plain = isinstance(targets[0], ast.Name) and not isinstance(node, ast.AugAssign)
            reads = _reads(node.value) if is_plain else statement.reads
            stores = self._stores(targets, statement, reads, node.value)
            is_field = (
                isinstance(node, ast.Assign) and len(targets) == 1 and len(_path(targets[0])) > 1
            )
            node.value = self._parts(node.value, statement, not (is_plain or is_field))
            if is_field:  # seen on its way in, where it can be swapped, and with no second look
                probe: Any = stores.pop()
                probe.value.func.attr = "storing"
                probe.value.args[1] = node.value
                node.value = probe.value
            return stores
        elif isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
            # A call for its effect changes its receiver or its first argument, as append does.
            function, changed = call.func, call.args[:1]
            owner = _path(function.value) if isinstance(function, ast.Attribute) else ()
            if owner and owner[0] not in self._definition.function.__globals__:
                changed = [getattr(function, "value")]  # noqa: B009
            whole = [ast.Subscript(n, ast.Slice()) for n in changed if _path(n)]
            is_output = _callee(call) in ("print", "len")
            stores = self._stores([] if is_output else whole, statement, statement.reads)
            node.value = self._parts(call, statement, False)
            site = self._site(SiteKind.STORE, statement, reads=statement.reads)
            return stores or [ast.Expr(probe_call("saw", site))]
        elif isinstance(node, ast.Delete):
            return [ast.Expr(probe_call("saw", self._site(SiteKind.STORE, statement)))]
        return []

    def _stores(
        self, targets: Any, statement: SourceStatement, reads: tuple[Path, ...], value: Any = None
    ) -> list[ast.stmt]:
        """Returns a probe for each variable that these targets of an assignment set."""
        probes: list[ast.stmt] = []
        for target in targets:
            if isinstance(target, ast.Tuple | ast.List | ast.Starred):
                inner = getattr(target, "elts", None) or [getattr(target, "value", None)]
                probes += self._stores(inner, statement, reads, value)
                continue
            whole = target
            while not _path(whole) and isinstance(whole, ast.Subscript | ast.Attribute):
                whole = whole.value
            if not (path := _path(whole)):
                continue
            name = ast.unparse(whole)
            call = self._call(value if whole is target else None)
            site = self._site(
                SiteKind.STORE, statement, name, reads, path, whole is not target, **call
            )
            for guard in statement.guards:
                guard.controls.add(path)
            probe = _saw("saw", site, name)
            # A name that is set again can take another value; elements are swapped in place.
            is_name = isinstance(target, ast.Name)
            probes.append(ast.Assign([target], probe) if is_name else ast.Expr(probe))
        return probes

    def _result(self, node: ast.expr, statement: SourceStatement) -> ast.expr:
        """Returns a returned expression wrapped in probes for its value and for the function's
        exit.
        """
        return probe_call("left", self._exit, self._returned(node, statement, (RESULT,)))

    def _returned(self, node: ast.expr, statement: SourceStatement, path: Path) -> ast.expr:
        """Returns it wrapped in a probe.

        Each item of a tuple or dict that is written out gets its own.
        """
        if isinstance(node, ast.Tuple) and not any(isinstance(n, ast.Starred) for n in node.elts):
            items = enumerate(node.elts)
            node.elts = [self._returned(n, statement, (*path, str(k))) for k, n in items]
            return node
        if isinstance(node, ast.Dict) and all(isinstance(k, ast.Constant) for k in node.keys):
            named = zip((str(getattr(k, "value", "")) for k in node.keys), node.values, strict=True)
            node.values = [self._returned(n, statement, (*path, key)) for key, n in named]
            return node
        name = ast.unparse(node) if _path(node) else path[-1] if path[-1].isidentifier() else ""
        site = self._site(SiteKind.RESULT, statement, name, _reads(node), path, **self._call(node))
        return probe_call("saw", site, self._parts(node, statement, False))

    def _parts(self, node: Any, statement: SourceStatement, is_whole: bool = True) -> Any:
        """Returns an expression with its operations, calls and subscripts wrapped in probes.

        `is_whole` is false where the node's own value is recorded in another way.
        """
        if isinstance(node, _UNTOUCHED) or not isinstance(
            getattr(node, "ctx", ast.Load()), ast.Load
        ):
            return node
        site = None
        if is_whole and _is_part(node):
            text = self._text(node)
            site = self._site(SiteKind.PART, statement, text, _reads(node), **self._call(node))
        if isinstance(node, ast.Attribute) and ast.unparse(node) in ("np.empty", "np.empty_like"):
            node.attr = node.attr.replace("empty", "zeros")  # as the original's array starts
        for name, child in ast.iter_fields(node):
            if isinstance(child, list):
                child[:] = (
                    self._parts(c, statement) if isinstance(c, ast.AST) else c for c in child
                )
            elif isinstance(child, ast.AST) and child._fields:
                setattr(node, name, self._parts(child, statement))
        return node if site is None else ast.copy_location(probe_call("saw", site, node), node)

    def _statement(
        self,
        node: Any,
        last: Any,
        function: SourceStatement | None,
        guards: tuple[SourceStatement, ...],
        name: str = "",
    ) -> SourceStatement:
        """Registers and returns the statement that runs from the start of `node` to the end of
        `last`.
        """
        end = last.end_lineno if last else node.lineno
        is_head = last is not node
        head = b"\n".join(self._lines[node.lineno - 1 : end]).decode().strip()
        text = head if is_head else self._text(node)
        name = name or (function.place.function if function else "")
        place = Place(self._definition.file, node.lineno, end, text, name)
        statement = SourceStatement(place, function, guards, _reads(last) if last else ())
        self._made.statements.append(statement)
        return statement

    def _call(self, node: Any) -> dict[str, Any]:
        """Returns the fields of a site that describe a call; none for any other node."""
        if not isinstance(node, ast.Call):
            return {}
        given = [a for a in node.args if not isinstance(getattr(a, "value", None), str)]
        if isinstance(function := node.func, ast.Attribute):
            root = (*_path(function.value), "")[0]
            is_method = root not in self._definition.function.__globals__
            given = [function.value] * is_method + given
        return {
            "call": _callee(node),
            "arguments": tuple(map(self._text, given)),
            "options": tuple(self._text(keyword.value) for keyword in node.keywords),
        }

    def _text(self, node: Any) -> str:
        lines = self._lines[node.lineno - 1 : node.end_lineno]
        lines[-1] = lines[-1][: node.end_col_offset]
        return b"\n".join(lines)[node.col_offset :].decode(errors="replace")

    def _site(self, *fields: Any, **named: Any) -> int:
        """Registers a site, and returns the number by which its probe names it."""
        self._made.sites.append(ValueSite(*fields, **named))
        return len(self._made.sites) - 1


def _is_part(node: ast.AST) -> bool:
    """Whether an expression's value is worth a record: a transpose or a list may be an argument."""
    is_list = isinstance(node, ast.List) and bool(node.elts)
    return isinstance(node, _PARTS) or is_list or getattr(node, "attr", "") == "T"


def _saw(method: str, site: int, name: str) -> ast.Call:
    """Returns the call of a probe on the variable of this name."""
    value = ast.parse(name, mode="eval").body
    for node in ast.walk(value):  # so that it takes the place of the statement that it follows
        for attribute in node._attributes:
            delattr(node, attribute)
    return probe_call(method, site, value)


def _path(node: Any) -> Path:
    """Returns `a.b["c"]` as its three names; nothing for what is not a variable or a field."""
    if isinstance(node, ast.Name):
        return (node.id,)
    key = getattr(node, "attr", None) or getattr(getattr(node, "slice", None), "value", None)
    owner = _path(node.value) if isinstance(key, str) else ()
    return (*owner, str(key)) if owner else ()


def _reads(node: ast.AST) -> tuple[Path, ...]:
    """Returns the variables that a node reads, each with its fields."""
    found: dict[Path, None] = {}
    waiting = [node]
    while waiting:
        part = waiting.pop()
        if isinstance(part, ast.Call):  # a method reads all of its receiver
            owner = part.func.value if isinstance(part.func, ast.Attribute) else part.func
            waiting += [owner, *part.args, *part.keywords]
        elif isinstance(part, ast.Assign):
            items = (item for t in part.targets for item in getattr(t, "elts", [t]))
            waiting += [part.value, *(item for item in items if not _path(item))]
        elif path := _path(part):
            found[path] = None
        else:
            waiting += ast.iter_child_nodes(part)
    return tuple(found)


def _callee(node: ast.AST) -> str:
    """Returns the dotted name of what a call calls; empty for any other node."""
    if not isinstance(node, ast.Call):
        return ""
    return ".".join(_path(node.func)) or getattr(node.func, "attr", "")
