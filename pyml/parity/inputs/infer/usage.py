"""How an original uses its arguments: one pass over its tree, following values as they flow.

A slot is an argument, or a field of one. A value's flow says which slots went into it: `same`
unchanged, `exact` by sums and products, `shape` element by element, and `value` in any way.
"""

import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from tree_sitter import Node

from pyml.parity.core.depth import MAX_DEPTH
from pyml.parity.core.matlab import parser
from pyml.parity.core.matlab.precedence import regrouped
from pyml.parity.core.target import Target
from pyml.parity.inputs.infer import declared, library, operators
from pyml.parity.inputs.infer.call_rules import LibraryCall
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
from pyml.parity.inputs.infer.library_calls import read_library_call
from pyml.parity.inputs.infer.tags import Tag, plain_rule

_MOST_FUNCTIONS = 12  # once so many have been entered, no further file is opened
_QUADRATIC_FORM = re.compile(r"(?<!\w)([\w.]+)'? *\* *(?P<middle>[\w.]+) *\* *\1'?$")
_UNPACKING = re.compile(r"(deal\()?\w+\{:\}\)?")  # as in [a, b] = defaults{:}

_NAMED_ALONE = plain_rule("named alone", Tag.USED_WHOLE, "y = x + 1")
_FIELD_ALONE = plain_rule("field named alone", Tag.USED_WHOLE, "y = x.tol")
_NEGATED = plain_rule("negated", Tag.LOGICAL, "~x")
_CONDITION = plain_rule("condition", Tag.LOGICAL, "if x, end")
_QUADRATIC = plain_rule("quadratic form", Tag.QUADRATIC_FORM, "y' * x * y")
_WHILE_TEST = plain_rule("while test", Tag.IN_WHILE_TEST, "while x > 1, end")
_OTHERWISE = plain_rule("otherwise", Tag.OPEN_CHOICE, "switch x, case 1, y; otherwise, y; end")
_LAST_TURN = plain_rule("last turn", Tag.LOOP_END, "for k = 1:x, end")
_LOOPED_OVER = plain_rule("looped over", Tag.HAS_ELEMENTS, "for k = x, end")
_MAPPED_OVER = plain_rule("mapped over", Tag.HAS_ELEMENTS, "arrayfun(@sin, x)")
_FIELDS_JOINED = plain_rule("fields joined", Tag.HAS_ELEMENTS, "[x.rt]")
_FIELD_SUBSCRIPTED = plain_rule("field of an element", Tag.HAS_ELEMENTS, "x.trials(2).rt")
_IN_A_RANGE = plain_rule("part of a range", Tag.SETS_A_SIZE, "0:0.1:x")
_END_OF_A_RANGE = plain_rule("end of a whole range", Tag.COUNT, "1:x")
_IN_A_ROW = plain_rule("in a row", Tag.CONCATENATED, "[x, y]")


class UsageReader:
    """Notes clues as it walks the code.

    `visit` hands each node to the method that is named after its type, such as `_range`. That
    returns the flow of the node's value, which is empty for a statement.
    """

    def __init__(self, target: Target, clues: Clues) -> None:
        self.clues = clues
        self.variables: dict[str, Flow] = {}
        self._files = {file.stem: source for file, source in target.files.items()}
        self._functions: dict[str, Node] = {}  # the user's own that are known so far, by name
        self._entered: set[str] = set()
        self._depth = 0  # of `visit`, through the functions that it has entered too
        self._rest: Sequence[Flow] = ()  # what `varargin` holds
        self._renamed: Mapping[str, str] = {}  # the slot of each parameter not named like it
        self._fields: dict[str, str] = {}  # the slot of each setting, by its field in lower case
        self._settings: dict[str, str] = {}  # and by the variable that it is put in

    def read_script(self, root: Node, presets: Sequence[str]) -> None:
        self._know_functions(root)
        self.variables = {name: Flow.of(name) for name in presets}
        self.visit(root)

    def read_function(
        self,
        header: Header,
        given: Sequence[Flow],
        options: Sequence[Setting],
        renamed: Mapping[str, str] | None = None,
    ) -> None:
        """Reads a function's declarations and body, as called with these arguments and options."""
        assert header.function
        self._know_functions(header.root)
        self._renamed = renamed or {}
        settings = [(s, self._slot(s.name)) for s in (*header.parsed, *options)]
        self._fields = {setting.name.lower(): slot for setting, slot in settings}
        self._settings = {option.variable: option.name for option in options if option.variable}
        declared.read_arguments_block(header.function, self._renamed, self.clues)
        for setting, slot in settings:
            declared.read_default(slot, setting.default, self.clues)
            self._apply(setting.check, [Flow.of(slot)])
        self.enter(header.function, given)

    def _slot(self, parameter: str) -> str:
        return self._renamed.get(parameter, parameter)

    def _know_functions(self, root: Node) -> None:
        """Makes the functions of a file known by name, so that a call of one is followed."""
        for function in parser.descendants(root, "function_definition"):
            self._functions[parser.text(function.child_by_field_name("name"))] = function

    def _variable(self, written: str) -> Flow:
        """Returns the flow of the variable that is written so, which is empty if there is none."""
        return self.variables.get(written, Flow())

    def enter(self, function: Node, given: Sequence[Flow]) -> Flow:
        """Returns the flow of a function's first result, after reading it with these arguments."""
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
        """Reads a call of a function that is given as a value, such as the first of `cellfun`."""
        if handle and handle.type == "lambda":
            self.enter(handle, flows)
        elif handle and handle.type in ("handle_operator", "string"):
            self._call(parser.text(handle).strip("@'"), [handle] * len(flows), flows)
        elif handle:
            called(self.visit(handle), len(flows), self.clues)

    def visit(self, node: Node | None) -> Flow:
        """Returns the flow of an expression, after noting the clues in it, or in a statement."""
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
        """Returns the flow of a node of any type that has no method: its parts all go into it."""
        return Flow(merged(self._each(node.named_children)).value)

    def _each(self, nodes: Sequence[Node]) -> list[Flow]:
        """Returns the flow of each node, visiting them in order."""
        return list(map(self.visit, nodes))

    def _identifier(self, node: Node) -> Flow:
        """Returns the flow of a variable, which is used whole unless it is only measured."""
        flow = self._variable(parser.text(node))
        call = node.parent.parent if node.parent and node.parent.type == "arguments" else None
        if not (call and parser.text(call.child_by_field_name("name")) in library.MEASURES):
            self.clues.apply(flow.same & flow.shape, _NAMED_ALONE)
        return flow

    def _parenthesis(self, node: Node) -> Flow:
        return self._each(node.named_children)[0] if node.named_children else Flow()

    def _lambda(self, node: Node) -> Flow:
        return Flow(self.enter(node, []).value)

    def _unary_operator(self, node: Node) -> Flow:
        return replace(self._parenthesis(node), same=NONE)

    def _not_operator(self, node: Node) -> Flow:
        flow = self._parenthesis(node)
        self.clues.apply(flow.same, _NEGATED)
        return Flow(flow.value, flow.shape)

    def _postfix_operator(self, node: Node) -> Flow:
        """Returns the flow of a transpose, whose operand is likely to be an array."""
        flow = self._parenthesis(node)
        self.clues.wish(flow.shape, ARRAY, LIKELY)
        return replace(flow, shape=NONE)

    def _binary_operator(self, node: Node) -> Flow:
        """Returns the flow of a chain of operators, such as `a + b * c - d`.

        A long sum is a tree as deep as it has terms, so its left side is followed in a loop.
        """
        chain = [node]
        while (first := regrouped(chain[-1].children[0])).type == "binary_operator":
            chain.append(first)
        flow = self.visit(first)
        for link in reversed(chain):
            right = self.visit(link.children[-1])
            if link.children[1].type == "*" and (form := _QUADRATIC_FORM.search(parser.text(link))):
                self.clues.apply(self._variable(form["middle"]).same, _QUADRATIC)
            flow = operators.binary(link, flow, right, self.clues)
        return flow

    def _comparison_operator(self, node: Node) -> Flow:
        left, right = self._each([node.children[0], node.children[-1]])
        return operators.comparison(node, left, right, self.clues)

    def _boolean_operator(self, node: Node) -> Flow:
        return Flow(merged([self._condition(side) for side in node.named_children]).value)

    def _condition(self, node: Node | None) -> Flow:
        """Returns the flow of a value that is tested for truth, and so is a logical scalar."""
        flow = self.visit(node)
        self.clues.wish_each(flow.shape, SCALAR, STRONG)
        self.clues.apply(flow.same, _CONDITION)
        return flow

    def _if_statement(self, node: Node) -> Flow:
        self._condition(node.child_by_field_name("condition"))
        self._each(node.named_children[1:])
        return Flow()

    _elseif_clause = _if_statement

    def _while_statement(self, node: Node) -> Flow:
        self._each(node.named_children[1:])
        self.clues.apply(self._condition(node.child_by_field_name("condition")).value, _WHILE_TEST)
        return Flow()

    def _switch_statement(self, node: Node) -> Flow:
        """Notes each `case` as a choice. An `otherwise` that is no error allows one more."""
        flow = self.visit(node.child_by_field_name("condition"))
        for clause in parser.parts(node, "case_clause"):
            for slot in flow.same:
                self.clues.offer(slot, parser.literals(clause.named_children[0]))
        for clause in parser.parts(node, "otherwise_clause"):
            if "error" not in parser.text(clause):
                self.clues.apply(flow.same, _OTHERWISE)
        self._each(node.named_children[1:])
        return Flow()

    def _iterator(self, node: Node) -> Flow:
        """Reads the `k = values` of a `for` loop, and gives `k` the flow of one of the values."""
        name, over = node.named_children[0], node.named_children[-1]
        flow = self.visit(over)
        self.clues.wish(flow.shape, ROW | MATRIX, STRONG)
        self.clues.wish(flow.shape, ARRAY, LIKELY)
        if over.type == "range" and parser.literal(over.named_children[0]) == 1:
            self.clues.apply(self.visit(over.named_children[-1]).same, _LAST_TURN)
        self.clues.apply(flow.same, _LOOPED_OVER)
        self.variables[parser.text(name)] = Flow(same=flow.same, counter=flow.counter)
        return Flow()

    def _range(self, node: Node) -> Flow:
        """Returns the flow of `a:b` or `a:step:b`. Its ends are scalars, and mostly counts."""
        nodes = node.named_children
        ends = merged(self._each(nodes))
        self.clues.wish_each(ends.shape, SCALAR, STRONG)
        self.clues.apply(ends.value, _IN_A_RANGE)
        in_subscript = is_argument(node)
        numbers = list(map(parser.literal, nodes))
        self.clues.lengths.update(n for n in numbers if isinstance(n, int))
        if len(nodes) == 2 or in_subscript or isinstance(parser.literal(nodes[1]), int):
            self.clues.apply(ends.exact, _END_OF_A_RANGE)
        is_whole = not any(isinstance(number, float) for number in numbers)
        return Flow(ends.value, counter=is_whole, is_range=True)

    def _matrix(self, node: Node) -> Flow:
        """Returns the flow of `[a, b]`. Values that are listed together are mostly scalars."""
        items = parser.inside(node, "row")
        flow = merged(self._each(items))
        if len(items) > 1:
            self.clues.wish_each(flow.shape, SCALAR, HINT)
            if len(node.named_children) == 1:
                self.clues.apply(flow.shape, _IN_A_ROW)
        elif items and items[0].type == "field_expression":  # [trials.rt]
            self.clues.apply((slot.rpartition(".")[0] for slot in flow.same), _FIELDS_JOINED)
        return replace(flow, shape=NONE, listed=len(items) > 1 and not flow.value)

    def _cell(self, node: Node) -> Flow:
        """Returns the flow of `{a, b}`. Only `{s.name}` still stands for an argument's elements."""
        flow = self._matrix(node)
        is_field = [item.type for item in parser.inside(node, "row")] == ["field_expression"]
        return flow if is_field else Flow(flow.value)

    def _assignment(self, node: Node) -> Flow:
        """Gives a variable the flow of its new value, unless that value is only a default."""
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is None or right is None:
            return Flow()
        flow = self.visit(right)
        name = parser.text(next(parser.descendants(left, "identifier"), None))
        before, slot = self._variable(name), self._slot(name)
        if left.type == "multioutput_variable":
            self._several_results(left.named_children, right, flow)
        elif left.type != "identifier":
            self.variables[name] = replace(before, value=before.value | flow.value)
            self.visit(left)
        elif slot in before.same and slot not in flow.value:  # a default for an argument
            if self.clues.of[slot].default is None and slot not in self._fields.values():
                declared.read_default(slot, right, self.clues)
        elif name in self._settings or (before.same and not flow.value and self._is_guarded(node)):
            pass  # a default, or the value that was given
        elif slot in before.same and right.type != "function_call" and slot in flow.exact:
            # After x = x - 1, it still stands for the argument.
            self.variables[name] = replace(before, value=flow.value)
        else:
            self.variables[name] = flow
        return Flow()

    def _is_guarded(self, statement: Node) -> bool:
        """Returns whether a statement runs under a test of `nargin` or `isempty`."""
        branch = statement.parent and statement.parent.parent
        return bool(branch and re.match(r"\s*(if|else).*\b(nargin|isempty)", parser.text(branch)))

    def _several_results(self, names: Sequence[Node], call: Node, flow: Flow) -> None:
        """Reads `[a, b] = call`. `[m, n] = size(x)` shows that x is a matrix."""
        for name in names:
            self.variables[parser.text(name)] = Flow(flow.value, listed=flow.listed)
        if _UNPACKING.fullmatch(parser.text(call)):
            self.variables |= dict(zip(map(parser.text, names), self._rest, strict=False))
        if parser.text(call.child_by_field_name("name")) == "size":
            measured = merged(self._each(parser.inside(call, "arguments")))
            self.clues.wish(measured.shape, CUBE if len(names) > 2 else MATRIX, LIKELY)

    def _field_expression(self, node: Node) -> Flow:
        head, *fields = node.named_children
        is_item = head.type == "function_call" and parser.text(head.children[0]) in self.variables
        flow = self.visit(head) if is_item else self._variable(parser.text(head))
        return self._fields_of(flow, fields, node)

    def _fields_of(self, flow: Flow, fields: Sequence[Node], node: Node) -> Flow:
        """Returns the flow of these fields of a value, with which the expression `node` ends.

        A field of an argument is a slot of its own, such as `opts.tol`. A field of anything else
        may be an option, as in `parser.Results.Tol`, or a function of a package.
        """
        head = node.named_children[0]
        names = [parser.text(field.child_by_field_name("name") or field) for field in fields]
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
            self.clues.apply([".".join([*flow.same, names[0]])], _FIELD_SUBSCRIPTED)
        if fields[-1].type == "function_call":
            self.clues.tag([slot])
            return self._subscripted(Flow.of(slot), fields[-1])
        self.clues.apply([slot], _FIELD_ALONE)
        return Flow.of(slot)

    def _given(self, call: Node) -> tuple[list[Node], list[Flow]]:
        """Returns the code and the flow of a call's arguments, with `varargin{:}` spread out."""
        nodes: list[Node] = []
        flows: list[Flow] = []
        for node in parser.inside(call, "arguments"):
            own = self._rest if parser.text(node) == "varargin{:}" else [self.visit(node)]
            nodes += [node] * len(own)
            flows += own
        return nodes, flows

    def _function_call(self, node: Node) -> Flow:
        """Returns the flow of `name(...)` or `name{...}`, be that a call or a subscript."""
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
        """Returns the flow of `cellfun` or `arrayfun`, after reading its function on one item."""
        arrays = self._each([*itertools.takewhile(lambda node: node.type != "string", given[1:])])
        self.clues.wish_each(merged(arrays).shape, ARRAY, STRONG)
        self.clues.apply(merged(arrays).same, _MAPPED_OVER)
        if name == "cellfun":
            self._apply(given[0], [item_of(array, self.clues) for array in arrays])
        else:
            self._apply(given[0], [Flow(array.value, same=array.same) for array in arrays])
        return Flow(merged(arrays).value)

    def _call(self, name: str, nodes: Sequence[Node], flows: Sequence[Flow]) -> Flow:
        """Returns the flow of a call by name, which is followed into the user's own functions."""
        is_new = name in self._files and name not in self._functions
        if (
            is_new
            and len(self._entered) < _MOST_FUNCTIONS
            and (function := header_of(self._files[name]).function)
        ):
            self._functions[name] = function
        if name in self._functions and name not in self._entered and any(f.value for f in flows):
            return self.enter(self._functions[name], flows)
        return read_library_call(LibraryCall(name, nodes, flows), self.clues) if flows else Flow()

    def _subscripted(self, base: Flow, node: Node) -> Flow:
        flows = self._each(parser.inside(node, "arguments"))
        return operators.subscripted(base, node, flows, self.clues)
