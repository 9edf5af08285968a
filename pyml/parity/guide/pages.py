"""The guide as Markdown: an index, and a page for each topic."""

import re

import jinja2

from pyml.parity.core.matlab.divergences import divergences
from pyml.parity.guide import proof
from pyml.parity.guide.text import remarks
from pyml.parity.idioms.rows import all_rows, topics, unproven


def pages() -> dict[str, str]:
    """Each page's text, by file name."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("pyml.parity.guide", "."),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {"code": _code, "remarks": remarks}
    index, page = map(environment.get_template, ("index.md.jinja", "topic.md.jinja"))
    advice: dict[str, list[str]] = {}
    for name, text in unproven().items():
        advice.setdefault(text, []).append(name)
    facts = {"topics": topics(), "rows": all_rows(), "divergences": divergences().values()}
    return {
        "README.md": index.render(**facts, unproven=unproven(), proof=proof),
        "unproven.md": environment.get_template("unproven.md.jinja").render(advice=advice),
        **{f"{topic.name}.md": page.render(topic=topic) for topic in topics()},
    }


def _code(text: str) -> str:
    """A code span, whatever backticks the text holds."""
    longest = max(map(len, re.findall("`+", text)), default=0)
    return f"{'`' * (longest + 1)} {text} {'`' * (longest + 1)}" if longest else f"`{text}`"
