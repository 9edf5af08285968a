"""The names that a file uses and does not define, which must be functions from elsewhere."""

from typing import NamedTuple

from tree_sitter import Node

from pyml.parity.core.matlab import parser
from pyml.parity.core.matlab.parser import Parsed

_DECLARING = (
    "function_output",
    "properties",
    "attributes",
    "superclasses",
    "enumeration",
    "events",
)
_NO_USE = ("field_expression", "property", "property_name", "class_definition")


class FreeName(NamedTuple):
    line: int  # on which it is first used
    is_called: bool  # each use has the form of a call, and not that of a variable


def free_names(parsed: Parsed) -> dict[str, FreeName]:
    """Returns those names, without fields, and without packages such as `containers`."""
    own, found = parser.defined_in(parsed), dict[str, FreeName]()
    for node in parser.descendants(parsed.root, *_DECLARING, "catch_clause"):
        if node.type == "catch_clause":
            own.update(map(parser.text, parser.parts(node, "identifier")))
        else:
            own.update(map(parser.text, parser.descendants(node, "identifier")))
    for node in parser.descendants(parsed.root, "identifier", "command_name"):
        name = parser.text(node)
        if name not in own and name.isidentifier() and _stands_alone(parsed, node):
            before = found.get(name) or FreeName(parsed.line(node), True)
            found[name] = before._replace(is_called=before.is_called and _is_call(node))
    return found


def _stands_alone(parsed: Parsed, name: Node) -> bool:
    """Whether it is no part of a dotted name, no `Name=` of a call, and no declared class."""
    parent, after = name.parent, name.next_sibling
    if parsed.data[name.start_byte - 1 : name.start_byte] == b"." or not parent:
        return False
    return not (parent.type in _NO_USE or (after and after.type in ("=", ".")))


def _is_call(name: Node) -> bool:
    if not (call := name.parent) or call.type != "function_call":
        return bool(call and call.type in ("command", "handle_operator"))
    is_sliced = any(map(parser.needs_an_extent, parser.inside(call, "arguments")))
    return call.children[1].type == "(" and not is_sliced
