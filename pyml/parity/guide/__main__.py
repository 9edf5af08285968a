"""For maintainers: store the witnesses that are missing, and rewrite docs/guide/."""

import click

from pyml.parity.core.errors import ParityError
from pyml.parity.guide.pages import pages
from pyml.parity.guide.witnessing import find_witnesses, store
from pyml.parity.idioms.rows import HOME, Catch, all_rows

_DOCS = HOME.parents[2] / "docs"


@click.command()
@click.option("--again", is_flag=True, help="Find every witness anew, not only those missing.")
def update(again: bool) -> None:
    """Bring the guide's witnesses and pages up to date with its rows."""
    if not (_DOCS.parent / "pyproject.toml").is_file():
        raise click.ClickException("this works in a checkout of pyml, not in an installed copy")
    wanted = [row for row in all_rows() if row.wrong and (again or not row.witness)]
    found: dict[str, Catch] = {}
    try:
        found.update(find_witnesses(wanted))
    except ParityError as problem:
        raise click.ClickException(str(problem)) from None
    finally:
        store(found)
    written = pages()
    (_DOCS / "guide").mkdir(exist_ok=True)
    for name, text in written.items():
        (_DOCS / "guide" / name).write_text(text, encoding="utf-8")
    click.echo(f"Found {len(found)} witnesses and wrote {len(written)} pages.")
    if missing := [row.name for row in all_rows() if row.wrong and not row.witness]:
        raise click.ClickException(f"run this with another Octave too, for: {', '.join(missing)}")


if __name__ == "__main__":
    update()
