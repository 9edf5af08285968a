"""MATLAB syntax that Octave lacks, rewritten as what it means. Every line keeps its number."""

import functools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from pyml.parity.core.matlab import mended, parser, rewrite, strings, validation
from pyml.parity.core.matlab.lexer import QUOTED, Source
from pyml.parity.core.matlab.parser import Parsed
from pyml.parity.core.matlab.rewrite import Edit
from pyml.parity.core.matlab.string_flow import Project, StringFlow

Sources = Mapping[Path | None, Source]  # None for an anonymous function

_STRINGS = "double-quoted strings"
_MAKES_STRINGS = re.compile(r'"|\bstrings?\b')
_MAY_BE_MODERN = re.compile(r"\b(?:arguments|verLessThan)\b|[(,]\s*\w+\s*=(?!=)")
_QUOTED = re.compile(QUOTED)
_OCTAVE_ONLY = re.compile(
    r"\b(?:end(?:if|for|while|function|switch|_try_catch)|unwind_protect|printf|puts)\b"
    r"|!=|[-+*/]=|\+\+;"
)
_MATLAB_ONLY = re.compile(r"\b(?:strings?|strlength|contains|(?:read)?table)\s*\(")


@dataclass(frozen=True)
class Modernising:
    """The rewriting for one project. As first made, it needs nothing of Octave."""

    project: Project = Project()  # noqa: RUF009
    mended: frozenset[str] = frozenset()  # the functions whose options are to be supplied
    has_objects: bool = False  # strings are those of the datatypes package

    def __call__(self, parsed: Parsed) -> list[Edit]:
        found = [edit for edits in _edits(parsed, self).values() for edit in edits]
        named = self.mended and mended.named_in(_source_of(parsed))
        return [*found, *mended.edits(parsed, self.mended.intersection(named))]

    def constructs(self, sources: Sources) -> dict[str, list[Path | None]]:
        """Returns each construct that has to be rewritten, and the files that hold it."""
        found: dict[str, list[Path | None]] = {}
        for parsed in _parsed(sources):
            for construct in _edits(parsed, self):
                found.setdefault(construct, []).append(parsed.file)
        return found

    def with_all_it_may_need(self, sources: Sources) -> "Modernising":
        """Returns it for an Octave that lacks every option, and has the datatypes package.

        Strings become objects, which are slow, only where text would not do.
        """
        names = set().union(*map(mended.named_in, sources.values()))
        names -= {file.stem for file in sources if file}
        used = (
            parsed.data[edit.start : edit.end].decode()
            for parsed in _parsed(sources)
            for edit in mended.edits(parsed, names & mended.named_in(_source_of(parsed)))
        )
        files = [parsed for parsed in _parsed(sources) if _flow(parsed, self.project)]
        quoted = (edit for parsed in files for edit in _edits(parsed, self).get(_STRINGS, ()))
        added = (edit.before or edit.instead or "" for edit in quoted)
        is_strained = any(text.startswith(("pyml_unsure", "pyml_joined")) for text in added)
        has_objects = is_strained and any(map(_is_written_for_matlab, files))
        return replace(self, mended=frozenset(used), has_objects=has_objects)

    def on(self, octave: str, has_datatypes: bool) -> "Modernising":
        """Returns it without what this Octave does not need, or cannot give."""
        has_objects = self.has_objects and has_datatypes
        needed = self.mended & mended.needed_on(octave, has_datatypes)
        needed -= set() if has_objects else {"string"}  # as text, pyml_joined has taken its place
        return replace(self, mended=needed, has_objects=has_objects)


def modernising(sources: Sources) -> Modernising:
    """Returns the rewriting for these files, with their strings followed from one to another."""
    if not any(map(_makes_strings, sources.values())):
        return Modernising()
    project, before = Project(frozenset(file.stem for file in sources if file)), None
    while project != before:
        before = project
        for parsed in _parsed(sources):
            if flow := _flow(parsed, project):
                project = replace(project, carried=flow.carried)
    return Modernising(project)


@functools.lru_cache(maxsize=2048)
def _makes_strings(source: Source) -> bool:
    return bool(_MAKES_STRINGS.search(_QUOTED.sub(lambda quoted: quoted[0][0], source.code)))


@functools.lru_cache(maxsize=2048)
def _may_be_modern(source: Source) -> bool:
    return bool(_MAY_BE_MODERN.search(_QUOTED.sub("''", source.code)))


def _parsed(sources: Sources) -> Iterator[Parsed]:
    for file, source in sources.items():
        yield parser.parse_file(file.read_bytes() if file else source.text.encode(), file)


@functools.lru_cache(maxsize=2048)
def _source_of(parsed: Parsed) -> Source:
    return Source.of(parsed.data.decode("utf-8-sig", "replace"))


@functools.lru_cache(maxsize=2048)
def _flow(parsed: Parsed, project: Project) -> StringFlow | None:
    """Returns a file's strings; None if it has none, or if "text" is Octave's own there."""
    source = _source_of(parsed)
    if not _makes_strings(source) and project.names.isdisjoint(source.words):
        return None
    if _is_written_for_octave(source):
        return None
    is_matlab = _is_written_for_matlab(parsed) or not strings.shows_octave(parsed)
    return StringFlow(parsed, project) if is_matlab else None


@functools.lru_cache(maxsize=2048)
def _edits(parsed: Parsed, rewriting: Modernising) -> dict[str, list[Edit]]:
    source, quoted = _source_of(parsed), []
    if (flow := _flow(parsed, rewriting.project)) and rewriting.has_objects:
        quoted = strings.AsObjects(parsed, flow).edits()
    elif flow:
        quoted = strings.AsText(parsed, flow, _is_written_for_matlab(parsed)).edits()
    has_functions = source.is_script and "function" in source.words
    if not (quoted or has_functions or _may_be_modern(source)):
        return {}
    named = [] if _is_written_for_octave(source) else list(_name_equals_value(parsed))
    blocks = validation.edits(parsed, [*named, *quoted], rewriting.has_objects)
    found = {
        "arguments blocks": list(blocks),
        "Name=value calls": named,
        _STRINGS: quoted,
        "verLessThan, as false": list(_as_newest_matlab(parsed)),
        "functions at the end of a script": list(_functions_first(parsed)),
    }
    return {construct: edits for construct, edits in found.items() if edits}


@functools.lru_cache(maxsize=2048)
def _is_written_for_octave(source: Source) -> bool:
    """There, "text" is a char row and f(a=1) an assignment."""
    has_hash = re.search(r"(?m)^[ \t]*#", source.text) and any(
        comment.lstrip().startswith("#") for comment in source.comments
    )
    return bool(has_hash or _OCTAVE_ONLY.search(_QUOTED.sub("", source.code)))


@functools.lru_cache(maxsize=2048)
def _is_written_for_matlab(parsed: Parsed) -> bool:
    """Whether it has something that only MATLAB would run. Many a file shows neither."""
    has_blocks = any(parser.descendants(parsed.root, "arguments_statement"))
    has_calls = _MATLAB_ONLY.search(_QUOTED.sub("", _source_of(parsed).code))
    return bool(has_blocks or has_calls or any(_name_equals_value(parsed))) or (
        strings.shows_matlab(parsed)
    )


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
