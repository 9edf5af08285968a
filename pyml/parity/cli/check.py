"""`pyml check`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from pyml.parity.cli import options, report_files
from pyml.parity.core import config
from pyml.parity.core.errors import ParityError
from pyml.parity.core.model import Dialect, Pair


@click.command()
@click.argument("what", nargs=-1, metavar="[ORIGINAL PORT | FILE.toml]")
@click.option("--inputs", metavar="SPEC", help="Such as 'X(m,n); y(m)'.  [default: inferred]")
@click.option("--outputs", metavar="SPEC", help="Such as 'best; place index', or 'figure'.")
@click.option("--path", metavar="DIR", multiple=True, help="Add a folder to Octave's path.")
@click.option("--package", metavar="NAME", multiple=True, help="Load an Octave package.")
@options.dialect_option
@click.option("-k", "name", metavar="NAME", help="Only this pair, or those with it in their name.")
@click.option("--replay", is_flag=True, help="Use what 'pyml record' stored, with no Octave.")
@click.option("--called", is_flag=True, help="Only pairs with real calls or declared inputs.")
@click.option("--changed", is_flag=True, help="Only pairs with a change since they last passed.")
@click.option("--watch", is_flag=True, help="The same, on each save.")
@click.option("--fresh", is_flag=True, help="Reuse none of the original's earlier answers.")
@click.option("--keep", is_flag=True, help="Store each witness with the project's calls.")
@click.option("--pdb", is_flag=True, help="Debug the port on its witness, where the sides part.")
@options.effort_options
@click.option(
    "--cover",
    type=click.FloatRange(0, 100),
    metavar="PERCENT",
    help="Inconclusive if less of either side's branches is reached.",
)
@click.option(
    "--budget",
    type=click.FloatRange(0, 1e9, min_open=True),
    metavar="SECONDS",
    help="Limit for the whole of a pair.  [default: 180 for each 1,000 cases]",
)
@click.option("--json", "json_file", type=options.FILE, help="Write the results as JSON.")
@click.option("--html", "html_file", type=options.FILE, help="Write a page for a reviewer.")
def check(
    what: tuple[str, ...],
    inputs: str | None,
    outputs: str | None,
    path: tuple[str, ...],
    package: tuple[str, ...],
    dialect: Dialect | None,
    name: str | None,
    replay: bool,
    called: bool,
    changed: bool,
    watch: bool,
    fresh: bool,
    keep: bool,
    pdb: bool,
    budget: float | None,
    cases: int | None,
    seed: int | None,
    timeout: float,
    jobs: int | None,
    cover: float | None,
    json_file: Path | None,
    html_file: Path | None,
) -> None:
    """Compare one port with its original, or every pair in parity.toml.

    \b
    ORIGINAL  octave/computeCost.m, std, or '@(x) std(x, 1)'
    PORT      port.py:function, package.module:function, or 'lambda x: np.std(x)'

    Exit status: 0 agree, 1 differ, 2 could not run, 3 inconclusive.
    """
    if watch and (keep or pdb):
        raise click.UsageError("--keep and --pdb are for one run, and not for --watch.")
    if keep and replay:
        raise click.UsageError("--keep needs Octave to shrink a witness. Leave out --replay.")
    file = None
    if len(what) == 2:
        if keep:
            raise click.UsageError(
                "--keep stores witnesses beside a parity.toml. Declare the pair there: pyml init"
            )
        if name or replay or called:
            raise click.UsageError("-k, --called and --replay are for the pairs of a parity.toml.")
    elif len(what) > 2 or (what and not what[0].lower().endswith(".toml")):
        raise click.UsageError("Give an ORIGINAL and its PORT, or one .toml file.")
    elif inputs is not None or outputs is not None or path or package:
        raise click.UsageError("--inputs, --outputs, --path and --package need ORIGINAL and PORT.")
    else:
        file = Path(what[0] if what else "parity.toml")

    def read_pairs() -> list[Pair]:
        if file:
            pairs = [p.in_dialect(dialect) for p in config.select(config.read_pairs(file), name)]
            return _called(pairs) if called else pairs
        original, port = what
        label = config.default_name(original)
        pair = Pair(label, original, port, inputs, outputs, path=path, packages=package)
        return [pair.in_dialect(dialect)]

    from pyml.parity.cli.suite import Suite
    from pyml.parity.engine.workers import WorkerPool

    report_files.check_writable(json_file, html_file)
    settings = replace(
        options.settings_from(cases, seed, timeout),
        replay=replay,
        reuses=not fresh,
        pictures=bool(html_file),
        budget=budget,
        cover=cover,
        tracks=bool(file) or changed or watch,
        hands_over=keep or pdb,
    )
    with WorkerPool(jobs, expects_more=watch) as pool:
        suite = Suite(settings, pool, json_file, html_file)
        pairs = [] if watch else read_pairs()
        status = suite.watch(read_pairs, file) if watch else suite.run(pairs, changed)
    differing = [suite.handed_over[p.name] for p in pairs if p.name in suite.handed_over]
    err = report_files.STANDARD_OUTPUT in (json_file, html_file)
    if keep:
        from pyml.parity.cli import keeping

        keeping.keep(differing, err)
    if pdb:
        from pyml.parity.cli import debugging

        debugging.debug(differing, settings, err)
    raise click.exceptions.Exit(status)


def _called(pairs: Sequence[Pair]) -> list[Pair]:
    """Returns the pairs whose inputs need not be guessed, and says how many others there are."""
    from pyml.parity.inputs.calls.store import calls_of

    kept = [p for p in pairs if p.inputs is not None or len(p.examples) or calls_of(p)]
    if not kept:
        raise ParityError("no pair has real calls or declared inputs. Run: pyml capture DRIVER")
    if left := len(pairs) - len(kept):
        click.echo(
            f"Left out, with no real calls or inputs: {left} of {len(pairs)} pairs", err=True
        )
    return kept
