"""MATLAB syntax that Octave lacks, rewritten as what it means. Every line keeps its number."""

import functools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from pyml.parity.core.matlab import parser, rewrite, strings, validation
from pyml.parity.core.matlab.lexer import QUOTED, Source
from pyml.parity.core.matlab.parser import Parsed
from pyml.parity.core.matlab.rewrite import Edit

_MAY_BE_MODERN = re.compile(r'"|\b(?:arguments|string|strlength|verLessThan)\b|[(,]\s*\w+\s*=(?!=)')
_QUOTED = re.compile(QUOTED)
_OCTAVE_ONLY = re.compile(
    r"\b(?:end(?:if|for|while|function|switch|_try_catch)|unwind_protect|printf|puts)\b"
    r"|!=|[-+*/]=|\+\+;"
)


def modernise(parsed: Parsed) -> list[Edit]:
    return [edit for edits in _edits(parsed).values() for edit in edits]


def applied(files: Iterable[tuple[Path | None, Source]]) -> dict[str, list[Path | None]]:
    """Each construct that has to be rewritten, and the files that hold it."""
    found: dict[str, list[Path | None]] = {}
    for file, source in files:
        data = file.read_bytes() if file else source.text.encode()
        for construct in _edits(parser.parse_file(data, file)):
            found.setdefault(construct, []).append(file)
    return found


@functools.lru_cache(maxsize=2048)
def _edits(parsed: Parsed) -> dict[str, list[Edit]]:
    source = Source.of(parsed.data.decode("utf-8-sig", "replace"))
    if not (
        _MAY_BE_MODERN.search(source.code) or (source.is_script and "function" in source.words)
    ):
        return {}
    is_octave = _is_written_for_octave(source)
    named = [] if is_octave else list(_name_equals_value(parsed))
    has_blocks = any(parser.descendants(parsed.root, "arguments_statement"))
    quoted = [] if is_octave else strings.edits(parsed, is_matlab=bool(named) or has_blocks)
    found = {
        "arguments blocks": list(validation.edits(parsed, [*named, *quoted])),
        "Name=value calls": named,
        "double-quoted strings": quoted,
        "verLessThan, as false": list(_as_newest_matlab(parsed)),
        "functions at the end of a script": list(_functions_first(parsed)),
    }
    return {construct: edits for construct, edits in found.items() if edits}


def _is_written_for_octave(source: Source) -> bool:
    """There, "text" is a char row and f(a=1) an assignment."""
    has_hash = re.search(r"(?m)^[ \t]*#", source.text)
    return bool(has_hash or _OCTAVE_ONLY.search(_QUOTED.sub("", source.code)))


def _name_equals_value(parsed: Parsed) -> Iterator[Edit]:
    for arguments in parser.descendants(parsed.root, "arguments"):
        for equals in (child for child in arguments.children if child.type == "="):
            if name := equals.prev_sibling:
                yield rewrite.wrap(parsed, name, "'", "'")
                yield rewrite.replace(parsed, equals, ",")


def _as_newest_matlab(parsed: Parsed) -> Iterator[Edit]:
    for call in parser.descendants(parsed.root, "function_call"):
        if re.match(r"(?i)verLessThan\(\s*['\"]matlab['\"]", parser.text(call)):
            yield rewrite.replace(parsed, call, "false")


def _functions_first(parsed: Parsed) -> Iterator[Edit]:
    """Octave defines a function only on reaching it, so the script first runs without its body."""
    functions = parser.parts(parsed.root, "function_definition")
    body = [node for node in parsed.root.named_children if node not in functions]
    if parser.parts(parsed.root, "class_definition"):
        return
    if not functions or not body or body[-1].start_byte > functions[0].start_byte:
        return
    names = {parser.text(function.child_by_field_name("name")) for function in functions}
    if names.isdisjoint(re.findall(r"\w+", " ".join(map(parser.text, body)))):
        return
    yield rewrite.insert(body[0].start_byte, "if pyml_local_functions(), ")
    for statement in body:
        for call in parser.descendants(statement, "command", "function_call"):
            if re.match(r"clear\b(?!\.)", parser.text(call)):
                yield rewrite.after_statement(parsed, call, "pyml_local_functions()")
    yield rewrite.insert(functions[0].start_byte, "end, ")
