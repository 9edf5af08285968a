"""`pyml accept`."""

from pathlib import Path

import click

from pyml.parity.cli import options


@click.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--because", metavar="TEXT", help="Why they are meant, for whoever reviews this.")
@click.option("--config", "file", type=options.FILE, default="parity.toml", show_default=True)
def accept(ids: tuple[str, ...], because: str | None, file: Path) -> None:
    """Record that differences of the last check are meant, or keep its proposals.

    With no ID, it writes the proposed lines into parity.toml, and accepts no difference.
    """
    if ids and not (because and because.strip()):
        raise click.UsageError('Say why they are meant, with --because "...".')
    if because is not None and not ids:
        raise click.UsageError("--because needs the ID of a difference, as 'pyml check' lists it.")
    from pyml.parity.app import accepting

    lines = accepting.accept(file, ids, because.strip()) if because else accepting.adopt(file)
    click.echo("\n".join(lines))
