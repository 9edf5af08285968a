"""The pytest plugin. It loads in every pytest run, so it imports nothing heavy until it is used."""

from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from pyml.parity.app.lookahead import Lookahead
    from pyml.parity.core.model import Pair, Result
    from pyml.parity.fixture import Octave

_LOOKAHEAD = pytest.StashKey["Lookahead"]()
_RESULTS = pytest.StashKey[list["Result"]]()
_LEAST = {"cases": 1, "jobs": 1, "seed": 0, "timeout": 1e-3, "budget": 1e-3}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("pyml", "Octave-to-Python parity")
    group.addoption("--parity-replay", action="store_true", help="use recordings, with no Octave")
    group.addoption("--parity-fresh", action="store_true", help="reuse no earlier answer")
    group.addoption("--parity-cases", type=int, metavar="N", help="inputs to compare for each pair")
    group.addoption("--parity-seed", type=int, metavar="S", help="repeat a run exactly")
    group.addoption("--parity-timeout", type=float, metavar="SECONDS", help="limit for one call")
    group.addoption("--parity-cover", type=float, metavar="PERCENT", help="of branches to reach")
    group.addoption("--parity-dialect", choices=("octave", "matlab"), help="whose answers count")
    group.addoption("--parity-budget", type=float, metavar="SECONDS", help="limit for one pair")
    group.addoption("--parity-jobs", type=int, metavar="N", help="pairs to check at once")


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(
    parser: pytest.Parser, args: list[str]
) -> Generator[None, None, None]:
    """`--replay` is ours only where no plugin or conftest.py has an option of that name."""
    yield
    if "--replay" in args and "--replay" in parser.parse_known_and_unknown_args(args)[1]:
        args[args.index("--replay")] = "--parity-replay"


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "parity: a pair of a parity.toml")
    for name, least in _LEAST.items():
        value = config.getoption(f"parity_{name}")
        if value is not None and not value >= least:
            raise pytest.UsageError(f"--parity-{name} must be at least {least}")


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    """Says what the pairs let pass, which a row of dots would hide."""
    if results := config.stash.get(_RESULTS, []):
        from pyml.parity.engine.report.text import allowances

        if counts := allowances(results):
            terminalreporter.write_line(f"pyml: {counts}")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "PairFile | None":
    name = file_path.name
    named = (
        name.endswith(".toml") and name != "pyproject.toml" and parent.session.isinitpath(file_path)
    )
    if name == "parity.toml" or name.endswith(".parity.toml") or named:
        return PairFile.from_parent(parent, path=file_path)
    return None


class PairFile(pytest.File):
    def collect(self) -> Iterator["PairItem"]:
        from pyml.parity.core.config import read_pairs
        from pyml.parity.core.errors import ParityError

        try:
            pairs = read_pairs(self.path)
        except ParityError as problem:
            raise self.CollectError(str(problem)) from None
        dialect = self.config.option.parity_dialect
        for pair in pairs:
            yield PairItem.from_parent(self, name=pair.name, pair=pair.in_dialect(dialect))


class PairItem(pytest.Item):
    def __init__(self, *, pair: "Pair", **arguments: Any) -> None:
        super().__init__(**arguments)
        self.pair = pair
        self.add_marker("parity")

    def runtest(self) -> None:
        from pyml.parity.core.errors import ParityError
        from pyml.parity.engine.accepted import last_check

        try:
            result = _lookahead(self.config).result(self.pair, self._following())
        except ParityError as problem:
            pytest.fail(str(problem), pytrace=False)
        self.user_properties += [("verdict", result.verdict), ("cases", result.cases)]
        self.user_properties.append(("seed", result.seed))
        last_check.keep(self.pair, result)
        self.config.stash.setdefault(_RESULTS, []).append(result)
        if result.status:
            pytest.fail(result.report or result.reason, pytrace=False)
        self.add_report_section("call", "parity", result.report)

    def _following(self) -> Iterator["Pair"]:
        """Yields the pairs that pytest will run after this one, with no other test between."""
        items = self.session.items
        for item in items[items.index(self) + 1 :] if self in items else ():
            if not isinstance(item, PairItem):
                return
            if not any(map(item.get_closest_marker, ("skip", "skipif", "xfail"))):
                yield item.pair

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


@pytest.fixture(scope="session")
def octave(pytestconfig: pytest.Config) -> Iterator["Octave"]:
    """Real Octave, with the path, packages, set-up and dialect of the root folder's parity.toml."""
    from pyml.parity.core.config import shared_settings
    from pyml.parity.fixture import Octave

    shared = shared_settings(pytestconfig.rootpath / "parity.toml")
    session = Octave(shared.in_dialect(pytestconfig.option.parity_dialect), _timeout(pytestconfig))
    yield session
    session.close()


def _lookahead(config: pytest.Config) -> "Lookahead":
    """Returns what runs this session's pairs, with the settings of the command line."""
    from pyml.parity.app.lookahead import Lookahead
    from pyml.parity.core.model import Settings

    if _LOOKAHEAD not in config.stash:
        option = config.option
        settings = Settings(
            option.parity_cases,
            option.parity_seed,
            _timeout(config),
            option.parity_seed is None,
            option.parity_replay,
            cover=option.parity_cover,
            budget=option.parity_budget,
            reuses=not option.parity_fresh,
        )
        is_dealt = hasattr(config, "workerinput")  # xdist deals the tests out as they are run
        config.stash[_LOOKAHEAD] = Lookahead(settings, 1 if is_dealt else option.parity_jobs)
        config.add_cleanup(config.stash[_LOOKAHEAD].close)
    return config.stash[_LOOKAHEAD]


def _timeout(config: pytest.Config) -> float:
    from pyml.parity.core.model import DEFAULT_TIMEOUT

    return float(config.option.parity_timeout or DEFAULT_TIMEOUT)
