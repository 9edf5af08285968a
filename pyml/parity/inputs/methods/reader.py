"""How a class uses the arguments of its constructor and methods, read from their own trees.

Properties carry values from one method to the next. So `obj.w = w` in the constructor and
`obj.w' * x` in a method show that both `w` and `x` are arrays.

A slot is an argument as the spec names it. A value's flow says which slots went into it.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tree_sitter import Node

from pyml.parity.core.matlab import parser
from pyml.parity.core.matlab.classes import Classdef, Method
from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.target import Target
from pyml.parity.inputs.infer.clues import Clues
from pyml.parity.inputs.infer.flow import Flow, merged
from pyml.parity.inputs.infer.header import header_of
from pyml.parity.inputs.infer.usage import UsageReader
from pyml.parity.inputs.methods.callees import Callee

_OBJECT = Flow(is_object=True)
_MOST_NESTED_METHODS = 2  # calls from one method to another that are followed in a row


class Lookup(NamedTuple):
    """A slot that meets a property, as `key` in `obj.table(key)` or `isKey(obj.table, key)`."""

    slot: str
    property: str
    function: str  # to which both are passed; empty where the slot is the first subscript


def member_of(node: Node) -> str:
    """Returns `name` for `a.name`, `a.name(k)` or `a.name.b`, and nothing for any other code."""
    if node.type != "field_expression":
        return ""
    field = node.named_children[1]
    return parser.text(field.child_by_field_name("name") or field)


class MethodReader(UsageReader):
    """Reads methods one after another, and follows values through the properties."""

    def __init__(self, target: Target, described: Classdef, clues: Clues) -> None:
        super().__init__(target, clues)
        self.lookups: list[Lookup] = []
        self._class = described
        self._nested = 0
        self._holders: set[str] = set()  # variables that hold an object, whatever their flow
        self._properties: dict[str, Flow] = {}
        for name, declared in described.properties.items():
            default = parser.parse(Source(declared.default)).named_children
            self._properties[name] = self.visit(default[0]) if default else Flow()

    def read_callee(self, callee: Callee) -> None:
        """Reads the constructor or a method, as called with all of its arguments."""
        if callee.header.function is None:  # the class has no constructor of its own
            return
        given = [
            _OBJECT if own in callee.objects else Flow.of(s) for own, s in callee.slots.items()
        ]
        receiver = [] if callee.method.is_static else callee.header.parameters[:1]
        self._holders = set(receiver) if callee.name else _objects_in_constructor(callee)
        renamed = {**callee.slots, **dict.fromkeys(receiver, "")}  # the object is no slot
        self.read_function(
            callee.header, [_OBJECT] * len(receiver) + given, callee.options, renamed
        )

    def _know_functions(self, root: Node) -> None:
        """Does nothing, as `sum(x)` in a class with a method `sum` is still Octave's own."""

    def _is_object(self, name: str) -> bool:
        """Returns whether a name stands for an object of the class, or for the class itself."""
        is_known = name in self._holders or name == self._class.name
        return is_known or self.variables.get(name, Flow()).is_object

    def _property_of(self, node: Node) -> str:
        """Returns the property that an expression such as `obj.name(k)` starts with, or nothing."""
        name = member_of(node)
        is_own = name in self._properties and self._is_object(parser.text(node.named_children[0]))
        return name if is_own else ""

    def _variable(self, written: str) -> Flow:
        holder, _, name = written.partition(".")
        if name in self._properties and self._is_object(holder):
            return self._properties[name]
        return super()._variable(written)

    def _field_expression(self, node: Node) -> Flow:
        """Returns the flow of a property or a part of one, of `obj.method(...)`, or of a field."""
        head, member, *rest = node.named_children
        method = self._class.methods.get(member_of(node))
        if method and self._is_object(parser.text(head)):
            return self._method_call(method, self._given(member)[1])
        if not (name := self._property_of(node)):
            return super()._field_expression(node)
        flow = self._properties[name]
        if member.type == "function_call":
            self._note_lookups(name, self._given(member)[1][:1], "")
            flow = self._subscripted(flow, member)
        elif not rest:
            return self._identifier(node)
        if rest and rest[0].type == "function_call":  # as in obj.table.isKey(key)
            self._note_lookups(name, self._given(rest[0])[1], parser.text(rest[0].children[0]))
        return self._fields_of(flow, rest, node) if rest else flow

    def _assignment(self, node: Node) -> Flow:
        """Gives a property, or else a variable, the flow of its new value."""
        left = node.children[0]
        if not (name := self._property_of(left)):
            return super()._assignment(node)
        flow, before = self.visit(node.child_by_field_name("right")), self._properties[name]
        is_whole = [part.type for part in left.named_children] == ["identifier", "identifier"]
        is_default = before.same and not flow.value and self._is_guarded(node)
        if not is_whole:
            self._properties[name] = replace(before, value=before.value | flow.value)
            self.visit(left)
        elif not is_default:
            self._properties[name] = flow
        return Flow()

    def _call(self, name: str, nodes: Sequence[Node], flows: Sequence[Flow]) -> Flow:
        """Returns the flow of a call by name, which is of a method if an object comes first."""
        if name in self._class.methods and nodes and self._is_object(parser.text(nodes[0])):
            return self._method_call(self._class.methods[name], flows[1:])
        for place, node in enumerate(nodes):
            if found := self._property_of(node):
                self._note_lookups(found, [*flows[:place], *flows[place + 1 :]], name)
        return super()._call(name, nodes, flows)

    def _method_call(self, method: Method, given: Sequence[Flow]) -> Flow:
        """Returns the flow of a method's result, after reading it with these arguments."""
        function = header_of(method.source).function
        if function is None or self._nested >= _MOST_NESTED_METHODS:
            return Flow(merged(given).value)
        holders, self._holders = self._holders, set()
        self._nested += 1
        result = self.enter(function, given if method.is_static else [_OBJECT, *given])
        self._nested -= 1
        self._holders = holders
        return result

    def _note_lookups(self, name: str, keys: Sequence[Flow], function: str) -> None:
        self.lookups += [Lookup(slot, name, function) for slot in sorted(merged(keys).same)]


def _objects_in_constructor(constructor: Callee) -> set[str]:
    """Returns the name of the object that is made, and of each argument that `isa` is asked about.

    A constructor may copy another object, as in `if isa(x, 'Stack'), obj.Items = x.Items`.
    """
    calls = parser.descendants(constructor.header.root, "function_call")
    tests = (call for call in calls if parser.text(call.children[0]) == "isa")
    tested = (
        parser.text(first) for call in tests for first in parser.inside(call, "arguments")[:1]
    )
    return {*constructor.method.source.returns, *tested}
