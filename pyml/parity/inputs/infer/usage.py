"""How an original uses its arguments: one pass over its tree, following values as they flow."""

import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from tree_sitter import Node

from pyml.parity.core.depth import MAX_DEPTH
from pyml.parity.core.matlab import parser
from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.matlab.precedence import regrouped
from pyml.parity.inputs.infer import declared, library, operators
from pyml.parity.inputs.infer.arguments import Arguments
from pyml.parity.inputs.infer.clues import (
    ARRAY,
    CUBE,
    HINT,
    LIKELY,
    MATRIX,
    ROW,
    SCALAR,
    STRONG,
    Clues,
)
from pyml.parity.inputs.infer.flow import NONE, Flow, called, is_argument, item_of, merged
from pyml.parity.inputs.infer.header import Header, Setting, header_of
from pyml.parity.inputs.infer.library_calls import library_call

_MOST_FILES = 12
_QUADRATIC_FORM = re.compile(r"\b(\w+)'? *\* *(?P<middle>\w+) *\* *\1'?$")
_UNPACKING = re.compile(r"(deal\()?\w+\{:\}\)?")  # of settings, laid over their defaults


def read_usage(
    header: Header, others: Mapping[str, Source], arguments: Arguments, clues: Clues
) -> None:
    """`others` are the user's files that it may call, by name."""
    reader = _Reader(header, others, arguments.options, clues)
    flows = [Flow.of(name) for name in arguments.names]
    clues.tag(arguments.names[:1], "first")
    if header.function is None:
        reader.variables = dict(zip(arguments.names, flows, strict=True))
        reader.visit(header.root)
        return
    declared.read_arguments_block(header.function, clues)
    for setting in (*header.parsed, *arguments.options):
        reader.read_setting(setting)
    reader.enter(header.function, flows[: len(header.parameters)] if header.options else flows)


class _Reader:
    def __init__(
        self, header: Header, others: Mapping[str, Source], options: Sequence[Setting], clues: Clues
    ) -> None:
        self.clues = clues
        self.variables: dict[str, Flow] = {}
        self._files = others
        self._functions = {
            parser.text(function.child_by_field_name("name")): function
            for function in parser.descendants(header.root, "function_definition")
        }
        self._entered: set[str] = set()
        self._depth = 0  # of `visit`, through the functions that it has entered too
        self._rest: Sequence[Flow] = ()  # what `varargin` holds
        self._fields = {s.name.lower(): s.name for s in (*header.parsed, *options)}
        self._settings = {s.variable: s.name for s in options if s.variable}

    def read_setting(self, setting: Setting) -> None:
        declared.read_default(setting.name, setting.default, self.clues)
        self._apply(setting.check, [Flow.of(setting.name)])

    def enter(self, function: Node, given: Sequence[Flow]) -> Flow:
        """Read a function's body with these arguments, giving its first result."""
        self._entered.add(parser.text(function.child_by_field_name("name")))
        names = list(map(parser.text, parser.inside(function, "function_arguments", "arguments")))
        outer, rest = self.variables, self._rest
        if function.type == "lambda" or (function.parent and function.parent.parent):  # nested
            self.variables = dict(outer)
        else:
            self.variables = {name: Flow.of(slot) for name, slot in self._settings.items()}
        if names[-1:] == ["varargin"]:
            self._rest = given[len(names := names[:-1]) :]
        self.variables |= dict.fromkeys(names, Flow()) | dict(zip(names, given, strict=False))
        result = self.visit(function.child_by_field_name("expression"))
        for block in parser.parts(function, "block"):
            self.visit(block)
        # One that is only passed on as a handle still shows how the shared variables are used.
        for nested in parser.descendants(function, "function_definition"):
            name = parser.text(nested.child_by_field_name("name"))
            if name not in self._entered:
                self.enter(nested, [])
        for output in parser.parts(function, "function_output"):
            first = next(parser.descendants(output, "identifier"), None)
            result = self.variables.get(parser.text(first), result)
        self.variables, self._rest = outer, rest
        return result

    def _apply(self, handle: Node | None, flows: Sequence[Flow]) -> None:
        """Read a call of a function that is given as a value."""
        if handle and handle.type == "lambda":
            self.enter(handle, flows)
        elif handle and handle.type in ("handle_operator", "string"):
            self._call(parser.text(handle).strip("@'"), [handle] * len(flows), flows)
        elif handle:
            called(self.visit(handle), len(flows), self.clues)

    def visit(self, node: Node | None) -> Flow:
        if node is None or node.type == "function_definition":
            return Flow()
        if self._depth >= MAX_DEPTH:  # all that is kept is which arguments have a part in it
            self.clues.is_partial = True
            names = map(parser.text, parser.descendants(node, "identifier"))
            return Flow(merged([self.variables.get(name, Flow()) for name in names]).value)
        node = regrouped(node)
        # The grammar wraps the operand of ~ in a subscript.
        kind = "parenthesis" if node.type == "_expression" else node.type
        self._depth += 1
        flow: Flow = getattr(self, f"_{kind}", self._other)(node)
        self._depth -= 1
        return flow

    def _other(self, node: Node) -> Flow:
        return Flow(merged(self._each(node.named_children)).value)

    def _each(self, nodes: Sequence[Node]) -> list[Flow]:
        return list(map(self.visit, nodes))

    def _identifier(self, node: Node) -> Flow:
        flow = self.variables.get(parser.text(node), Flow())
        call = node.parent.parent if node.parent and node.parent.type == "arguments" else None
        if not (call and parser.text(call.child_by_field_name("name")) in library.MEASURES):
            self.clues.tag(flow.same & flow.shape, "entire")
        return flow

    def _parenthesis(self, node: Node) -> Flow:
        return self._each(node.named_children)[0] if node.named_children else Flow()

    def _lambda(self, node: Node) -> Flow:
        return Flow(self.enter(node, []).value)

    def _unary_operator(self, node: Node) -> Flow:
        return replace(self._parenthesis(node), same=NONE)

    def _not_operator(self, node: Node) -> Flow:
        flow = self._parenthesis(node)
        self.clues.tag(flow.same, "logical")
        return Flow(flow.value, flow.shape)

    def _postfix_operator(self, node: Node) -> Flow:
        flow = self._parenthesis(node)
        self.clues.wish(flow.shape, ARRAY, LIKELY)
        return replace(flow, shape=NONE)

    def _binary_operator(self, node: Node) -> Flow:
        """A long sum is a tree as deep as it has terms, so its left side is followed in a loop."""
        chain = [node]
        while (first := regrouped(chain[-1].children[0])).type == "binary_operator":
            chain.append(first)
        flow = self.visit(first)
        for link in reversed(chain):
            right = self.visit(link.children[-1])
            if link.children[1].type == "*" and (form := _QUADRATIC_FORM.search(parser.text(link))):
                self.clues.tag(self.variables.get(form["middle"], Flow()).same, "quadratic")
            flow = operators.binary(link, flow, right, self.clues)
        return flow

    def _comparison_operator(self, node: Node) -> Flow:
        flows = self._each([node.children[0], node.children[-1]])
        return operators.comparison(node, flows, self.clues)

    def _boolean_operator(self, node: Node) -> Flow:
        return Flow(merged([self._condition(side) for side in node.named_children]).value)

    def _condition(self, node: Node | None) -> Flow:
        flow = self.visit(node)
        self.clues.wish_each(flow.shape, SCALAR, STRONG)
        self.clues.tag(flow.same, "logical")
        return flow

    def _if_statement(self, node: Node) -> Flow:
        self._condition(node.child_by_field_name("condition"))
        self._each(node.named_children[1:])
        return Flow()

    _elseif_clause = _if_statement

    def _while_statement(self, node: Node) -> Flow:
        self._each(node.named_children[1:])
        self.clues.tag(self._condition(node.child_by_field_name("condition")).value, "looped")
        return Flow()

    def _switch_statement(self, node: Node) -> Flow:
        flow = self.visit(node.child_by_field_name("condition"))
        for clause in parser.parts(node, "case_clause"):
            for slot in flow.same:
                self.clues.offer(slot, parser.literals(clause.named_children[0]))
        for clause in parser.parts(node, "otherwise_clause"):
            self.clues.tag(flow.same if "error" not in parser.text(clause) else (), "open")
        self._each(node.named_children[1:])
        return Flow()

    def _iterator(self, node: Node) -> Flow:
        name, over = node.named_children[0], node.named_children[-1]
        flow = self.visit(over)
        self.clues.wish(flow.shape, ROW | MATRIX, STRONG)
        self.clues.wish(flow.shape, ARRAY, LIKELY)
        if over.type == "range" and parser.literal(over.named_children[0]) == 1:
            self.clues.tag(self.visit(over.named_children[-1]).same, "repeats")
        self.clues.tag(flow.same, "several structs")
        self.variables[parser.text(name)] = Flow(same=flow.same, counter=flow.counter)
        return Flow()

    def _range(self, node: Node) -> Flow:
        nodes = node.named_children
        ends = merged(self._each(nodes))
        self.clues.wish_each(ends.shape, SCALAR, STRONG)
        self.clues.tag(ends.value, "extent")
        in_subscript = is_argument(node)
        numbers = list(map(parser.literal, nodes))
        self.clues.lengths.update(n for n in numbers if isinstance(n, int))
        if len(nodes) == 2 or in_subscript or isinstance(parser.literal(nodes[1]), int):
            self.clues.tag(ends.exact, "count")
        is_whole = not any(isinstance(number, float) for number in numbers)
        return Flow(ends.value, counter=is_whole, is_range=True)

    def _matrix(self, node: Node) -> Flow:
        items = parser.inside(node, "row")
        flow = merged(self._each(items))
        if len(items) > 1:
            self.clues.wish_each(flow.shape, SCALAR, HINT)
            self.clues.tag(flow.shape if len(node.named_children) == 1 else (), "beside")
        elif items and items[0].type == "field_expression":  # [trials.rt]
            self.clues.tag((slot.rpartition(".")[0] for slot in flow.same), "several structs")
        return replace(flow, shape=NONE, listed=len(items) > 1 and not flow.value)

    def _cell(self, node: Node) -> Flow:
        flow = self._matrix(node)
        is_field = [item.type for item in parser.inside(node, "row")] == ["field_expression"]
        return flow if is_field else Flow(flow.value)

    def _assignment(self, node: Node) -> Flow:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is None or right is None:
            return Flow()
        flow = self.visit(right)
        name = parser.text(next(parser.descendants(left, "identifier"), None))
        before = self.variables.get(name, Flow())
        if left.type == "multioutput_variable":
            self._several_results(left.named_children, right, flow)
        elif left.type != "identifier":
            self.variables[name] = replace(before, value=before.value | flow.value)
            self.visit(left)
        elif name in before.same and name not in flow.value:  # a default for an argument
            if self.clues.of[name].default is None and name not in self._fields.values():
                declared.read_default(name, right, self.clues)
        elif name in self._settings or (before.same and not flow.value and self._is_guarded(node)):
            pass  # a default, or the value that was given
        elif name in before.same and right.type != "function_call" and name in flow.exact:
            self.variables[name] = replace(before, value=flow.value)
        else:
            self.variables[name] = flow
        return Flow()

    def _is_guarded(self, statement: Node) -> bool:
        branch = statement.parent and statement.parent.parent
        return bool(branch and re.match(r"\s*(if|else).*\b(nargin|isempty)", parser.text(branch)))

    def _several_results(self, names: Sequence[Node], call: Node, flow: Flow) -> None:
        for name in names:
            self.variables[parser.text(name)] = Flow(flow.value, listed=flow.listed)
        if _UNPACKING.fullmatch(parser.text(call)):
            self.variables |= dict(zip(map(parser.text, names), self._rest, strict=False))
        if parser.text(call.child_by_field_name("name")) == "size":
            measured = merged(self._each(parser.inside(call, "arguments")))
            self.clues.wish(measured.shape, CUBE if len(names) > 2 else MATRIX, LIKELY)

    def _field_expression(self, node: Node) -> Flow:
        head, *fields = node.named_children
        names = [parser.text(field.child_by_field_name("name") or field) for field in fields]
        is_item = head.type == "function_call" and parser.text(head.children[0]) in self.variables
        flow = self.visit(head) if is_item else self.variables.get(parser.text(head), Flow())
        slot = ".".join([*flow.same, *names])
        if len(flow.same) != 1 and names[-1].lower() in self._fields:
            slot = self._fields[names[-1].lower()]
        elif len(flow.same) != 1:
            if fields[-1].type == "function_call" and parser.text(head) not in self.variables:
                return self._call(names[-1], *self._given(fields[-1]))  # in a package
            return Flow(merged(self._each([head, *parser.inside(fields[-1], "arguments")])).value)
        stored = node.next_sibling is not None and node.next_sibling.type == "="
        if not all(map(str.isidentifier, names)) or (stored and slot not in self.clues.of):
            return Flow()
        if fields[0].type == "function_call" and len(fields) > 1:
            self.clues.tag([".".join([*flow.same, names[0]])], "several structs")
        if fields[-1].type == "function_call":
            self.clues.tag([slot])
            return self._subscripted(Flow.of(slot), fields[-1])
        self.clues.tag([slot], "entire")
        return Flow.of(slot)

    def _given(self, call: Node) -> tuple[list[Node], list[Flow]]:
        """A call's arguments, with `varargin{:}` spread out."""
        nodes: list[Node] = []
        flows: list[Flow] = []
        for node in parser.inside(call, "arguments"):
            own = self._rest if parser.text(node) == "varargin{:}" else [self.visit(node)]
            nodes += [node] * len(own)
            flows += own
        return nodes, flows

    def _function_call(self, node: Node) -> Flow:
        head, given = node.child_by_field_name("name"), parser.inside(node, "arguments")
        name = parser.text(head)
        if name == "varargin":
            place = parser.literal(given[0]) if given else None
            return (*self._rest[place - 1 : place], Flow())[0] if isinstance(place, int) else Flow()
        if name in self.variables or (head and head.type != "identifier"):
            return self._subscripted(self.variables.get(name) or self.visit(head), node)
        if name in ("cellfun", "arrayfun") and given:
            return self._mapped(name, given)
        if name == "feval" and given:
            self._each(given[1:])
            return operators.called_with(self.visit(given[0]), given[1:], self.clues)
        return self._call(name, *self._given(node))

    def _mapped(self, name: str, given: Sequence[Node]) -> Flow:
        """A call of cellfun or arrayfun."""
        arrays = self._each([*itertools.takewhile(lambda node: node.type != "string", given[1:])])
        self.clues.wish_each(merged(arrays).shape, ARRAY, STRONG)
        self.clues.tag(merged(arrays).same, "several structs")
        if name == "cellfun":
            self._apply(given[0], [item_of(array, self.clues) for array in arrays])
        else:
            self._apply(given[0], [Flow(array.value, same=array.same) for array in arrays])
        return Flow(merged(arrays).value)

    def _call(self, name: str, nodes: Sequence[Node], flows: Sequence[Flow]) -> Flow:
        is_new = name in self._files.keys() - self._functions and len(self._entered) < _MOST_FILES
        if is_new and (function := header_of(self._files[name]).function):
            self._functions[name] = function
        if name in self._functions and name not in self._entered and any(f.value for f in flows):
            return self.enter(self._functions[name], flows)
        return library_call(name, nodes, flows, self.clues) if flows else Flow()

    def _subscripted(self, base: Flow, node: Node) -> Flow:
        flows = self._each(parser.inside(node, "arguments"))
        return operators.subscripted(base, node, flows, self.clues)
