"""An edit as a reader should see it: only the part of the port that changed."""

import ast
import difflib
from collections.abc import Iterator
from typing import Any

from pyml.parity.core.text import shortened

# In characters: an expression that is quoted whole, the shortest part that means anything alone,
# and the longest quotation.
_SHORT, _LEAST, _LONGEST = 50, 8, 160


def change_between(before: ast.AST, after: ast.AST) -> str:
    """Returns an edit in words, such as: `x.std(ddof=1)` in place of `x.std()`."""
    old, new = (ast.unparse(tree).splitlines() for tree in (before, after))
    if [*map(str.strip, old)] == [*map(str.strip, new)]:
        was, now = next(pair for pair in zip(old, new, strict=True) if pair[0] != pair[1])
        way = "more" if len(now) > len(was) else "less"
        return f"`{shortened(now.strip(), _LONGEST)}` indented {way}"
    (was, now), *more = _changes(before, after)
    was, now = shortened(was, _LONGEST), shortened(now, _LONGEST)
    if not (was and now):
        return f"`{now or was}` {'added' if now else 'removed'}"
    return f"`{now}` in place of `{was}`" + " and the like" * bool(more)


def _changes(old: Any, new: Any) -> Iterator[tuple[str, str]]:
    """Yields the old and new text of each change, as the smallest parts that are still clear."""
    was, now = ast.unparse(old), ast.unparse(new)
    if was == now:
        return
    olds, news = (list(ast.iter_child_nodes(node)) for node in (old, new))
    is_block = "\n" in was or isinstance(old, ast.Return | ast.Lambda | ast.Attribute)
    if type(old) is type(new) and len(olds) == len(news) and (is_block or len(was) > _SHORT):
        pairs = list(zip(olds, news, strict=True))
        inner = [change for pair in pairs for change in _changes(*pair)]
        same_signs = all(type(a) is type(b) for a, b in pairs if not a._fields)
        is_clear = len(inner) == 1 or isinstance(old, ast.FunctionDef | ast.Lambda)
        is_clear &= is_block or all(len(text) >= _LEAST for text, _ in inner)
        is_clear &= (
            not isinstance(old, ast.Call)
            or ast.dump(old.func) == ast.dump(new.func)
            or _is_method(old)
        )
        if (
            inner
            and same_signs
            and getattr(old, "attr", "") == getattr(new, "attr", "")
            and is_clear
            and not _is_reordered(inner)
        ):
            yield from inner
            return
    yield _differing_lines(was, now)


def _is_method(call: ast.Call) -> bool:
    """Whether it is called on the result of another call, as in `np.abs(x).sum()`."""
    return any(isinstance(node, ast.Call) for node in ast.walk(call.func))


def _is_reordered(changes: list[tuple[str, str]]) -> bool:
    """Whether the first change's old text is the second's new one, so that two parts swapped
    places.
    """
    return len(changes) > 1 and changes[0][0] == changes[1][1]


def _differing_lines(was: str, now: str) -> tuple[str, str]:
    """Returns the lines of each text from the first that differs to the last, joined into one."""
    old, new = (
        [line.strip().removeprefix("return ") for line in text.splitlines()] for text in (was, now)
    )
    opcodes = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    changes = [opcode[1:] for opcode in opcodes if opcode[0] != "equal"]
    (a, _, c, _), (_, b, _, d) = changes[0], changes[-1]
    return "; ".join(old[a:b]).replace(":;", ":"), "; ".join(new[c:d]).replace(":;", ":")
