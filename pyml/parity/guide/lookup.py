"""Finding rows by MATLAB name, NumPy name, operator or word."""

import difflib
import re
from collections.abc import Sequence

from pyml.parity.idioms.rows import Row, all_rows, topics, unproven

_IN_FULL = 6
_NEAR = 0.8  # one slip in a name of five letters
_USES = 200  # the least score of a row that uses the MATLAB name asked for
_NAMED = 45  # and of one that has it in its name or its Python


def find(query: str) -> list[Row]:
    """The rows that match, best first. A topic's name gives the whole topic."""
    query = query.strip().lower()
    for topic in topics():
        if query == topic.name:
            return list(topic.rows)
    terms = query.split()
    scored = [(_score(row, query, terms), row) for row in all_rows()]
    if len(terms) > 1 and not any(score for score, _ in scored):  # then some of the words will do
        scored = [(sum(_term_score(row, term) for term in terms), row) for row in all_rows()]
    return [row for score, row in sorted(scored, key=lambda pair: -pair[0]) if score]


def advice(query: str) -> tuple[str, str] | None:
    """The MATLAB name that is asked for and what to use for it, if it has no proven row."""
    wanted = _name(query.strip().lower())
    return next((item for item in unproven().items() if item[0].lower() == wanted), None)


def leading(query: str, rows: Sequence[Row]) -> Sequence[Row]:
    """Those of the rows found that are worth showing in full. A MATLAB name shows only its own."""
    query = query.strip().lower()
    if any(query == topic.name for topic in topics()):
        return rows
    name, first = _name(query), rows[:_IN_FULL]
    own = [row for row in first if name in (row.head.lower(), row.name.lower())]
    own = own or [row for row in first[:1] if _matlab_score(row, name)]
    return rows[: len(own)] if own or advice(query) else rows[:_IN_FULL]


def is_mere_word(query: str, best: Row) -> bool:
    """Whether what may be meant as a function's name was found only in the prose."""
    query = query.strip().lower()
    is_name = query.isidentifier() and all(query != topic.name for topic in topics())
    return is_name and _score(best, query, [query]) < _NAMED


def near_name(query: str) -> str:
    """' Did you mean ...?' for a slip of the keys, and nothing for a name that is merely alike."""
    names = {*unproven(), *(topic.name for topic in topics())}
    for row in all_rows():
        names |= {row.name, *row.functions, *_called(row.python)}
    spelt = {name.lower(): name for name in sorted(names) if len(name) > 2}
    typed = _name(query.lower()[:80]).rpartition(".")[2]
    near = difflib.get_close_matches(typed, spelt, cutoff=_NEAR)
    near = [name for name in near if abs(len(name) - len(typed)) < 2]
    return f" Did you mean '{spelt[near[0]]}'?" if near else ""


def _name(term: str) -> str:
    """`round` for `round(x)`."""
    call = re.match(r"([a-z_][\w.]+)\(", term)
    return call[1] if call else term


def _matlab_score(row: Row, name: str) -> int:
    """A row that is named for it comes before one that only uses it, and a plain one first."""
    is_head = name == row.head.lower()
    if not is_head and (
        name not in row.matlab.lower() or name not in map(str.lower, row.functions)
    ):
        return 0
    is_head |= name.rpartition(".")[2] == row.head  # containers.Map
    return _USES + (100 + bool(row.wrong) if is_head else max(99 - len(row.matlab) // 4, 0))


def _score(row: Row, query: str, terms: Sequence[str]) -> int:
    if query == row.name.lower() or _squeezed(query) == _squeezed(row.matlab):
        return 1000
    each = [_term_score(row, term) for term in terms]
    return sum(each) if all(each) else 0


def _term_score(row: Row, term: str) -> int:
    term = _name(term)
    if not re.fullmatch(r"[a-z_][\w.-]*", term):
        best = max(_operator_score(term, row.matlab), _operator_score(term, row.python) // 2)
        best = best or 30 * (len(term) > 2 and term in _squeezed(row.matlab))
        return best and best + 30 * (row.name == row.head)
    if best := _matlab_score(row, term):
        return best + 2 * (row.name == row.head)
    dotted, last = "." in term, term.rstrip(".").rpartition(".")[2]
    called, tempting = _called(row.python), _called(row.wrong)
    stem = term.removesuffix("s")
    places = (
        (70, called[:1] == [last]),
        (55, tempting[:1] == [last]),
        (50, last in called),
        (60, term in row.name.split("-")),
        (40, any(word.removesuffix("s") == stem for word in _words(row.about))),
        (25, last in tempting or term in row.causes),
        (10, not dotted and term in _words(f"{row.note} {row.version} {row.python}")),
    )
    best = max((points for points, found in places if found), default=0)
    return best and best + 2 * (row.name == row.head and not row.packages) + bool(row.wrong)


def _operator_score(operator: str, code: str) -> int:
    """It says most in the shortest code that has it, and not as a part of a longer operator."""
    if operator not in code.lower():
        return 0
    alone = re.search(rf"(?<![.*/^&|]){re.escape(operator)}(?![*/&|])", code.lower())
    return max(50 - len(code), 2) + 50 * bool(alone)


def _called(python: str) -> list[str]:
    """Functions, methods and attributes, by their last name."""
    return [a or b for a, b in re.findall(r"\.([a-z_]\w*)\b(?!\.)|([a-z_]\w*)\(", python.lower())]


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z_]\w*", text.lower())


def _squeezed(code: str) -> str:
    return "".join(code.lower().split()).rstrip(";")
