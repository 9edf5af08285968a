"""A report leads with the original's branches, sets apart those that raise, and quotes the user."""

import json

import pytest

from pyml.parity import check
from pyml.parity.core.coverage import Coverage, Reach
from pyml.parity.engine.report import coverage, table
from pyml.parity.engine.report.html import to_html
from pyml.parity.engine.report.json import to_json

GUARD = "if x < 0 || x > 50\n  error('out of range');\nend"
CHECKED_PORT = "if x < 0:\n        raise ValueError(x)"


@pytest.fixture
def checked(write):
    def checked(original="", port="", **more):
        """Checks two identity functions, each of which starts with the given code."""
        matlab = write("f.m", f"function y = f(x)\n{original}\ny = x;\nend\n")
        python = write("f.py", f"def f(x):\n    {port}\n    return x\n")
        return check(matlab, f"{python}:f", "x in 1..9", seed=1, cases=20, **more)

    return checked


def test_the_ports_checks_stay_out_of_the_first_line(checked):
    result = checked(port=CHECKED_PORT)
    assert str(result).splitlines() == [
        "f agrees on 20 cases, reaching every branch of the original",
        "  Port: 1 of 1 branch. Not reached: 1 branch that only raises",
    ]
    assert list(table.lines([result]))[1][1].split() == ["f", "agree", "20", "all", "(port", "1/1)"]


def test_a_missed_branch_that_raises_is_counted_and_not_listed(checked):
    result = checked(GUARD)
    assert str(result).splitlines() == [
        "f agrees on 20 cases, reaching every branch of the original but 3 that only raise",
    ]
    places = [{"file": "f.m", "line": 3}]
    assert json.loads(to_json([result], 1))["pairs"][0]["coverage"]["original"] == {
        "reached": 3,
        "total": 6,
        "missed": places,
        "ordinary": {"reached": 3, "total": 3, "missed": []},
        "raising": {"reached": 0, "total": 3, "missed": places},
    }
    html = to_html([result], 1)
    assert "3 of 3 branches reached. Branches that only raise: 0 of 3 reached." in html
    assert 'class="missed"' not in html


def test_cover_counts_the_branches_that_raise(checked):
    assert checked(GUARD, cover=50).verdict == "agree"
    result = checked(GUARD, cover=51)
    assert "3 of the original's 6 branches were reached, counting those" in result.reason
    assert "Not reached: 3 branches that only raise" in str(result)
    assert checked(port=CHECKED_PORT, cover=51).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("code", "ordinary", "raising"),
    [
        ("if x < 0, print_usage; end", 0, 1),
        ("if x < 0, text = sprintf('%d', x < -1); error(text); end", 0, 3),
        ("if any(x < 0), error('no'); end", 0, 2),
        ("assert(x > 0 && x < 50);", 0, 2),
        ("if x > 0, y = x; return; end\nerror('no');", 0, 1),
        ("switch x > 0\ncase true\notherwise\nassert(false);\nend", 1, 1),
        ("if x < 0 && x < -1, error('no'); end", 2, 2),
        ("if x < 0, disp(x); error('no'); end", 1, 0),
        ("if x < 0, warning('no'); end", 1, 0),
        ("if x < 0, error(nargchk(1, 1, nargin)); end", 1, 0),
        ("try\nif x < 0, error('no'); end\ncatch\nx = 0;\nend", 2, 0),
    ],
)
def test_what_only_raises_in_the_original(checked, code, ordinary, raising):
    reach = checked(code).coverage.original
    assert (reach.ordinary.unreached, reach.raising.unreached) == (ordinary, raising)


@pytest.mark.parametrize(
    ("code", "ordinary", "raising"),
    [
        ("if x < 0 or x > 50:\n  raise ValueError('a' if x else 'b')", 0, 5),
        ("if not 0 < x < 50:\n  text = str(x)\n  raise ValueError(text)", 0, 3),
        ("if x > 0:\n  return x\nraise ValueError", 0, 1),
        ("try:\n  x = float(x)\nexcept TypeError:\n  raise ValueError", 0, 1),
        ("if x < 0:\n  print(x)\n  raise ValueError", 1, 0),
        ("try:\n  if x < 0:\n    raise ValueError\nexcept ValueError:\n  x = 0", 2, 0),
    ],
)
def test_what_only_raises_in_the_port(checked, code, ordinary, raising):
    reach = checked(port=code.replace("\n", "\n    ")).coverage.port
    assert (reach.ordinary.unreached, reach.raising.unreached) == (ordinary, raising)


def test_a_guard_does_not_hide_an_ordinary_miss_on_its_line(checked):
    assert str(checked("if x < 0 && x < -1\n  error('no');\nend")).splitlines()[1] == (
        "  Not reached: f.m:2 (x < 0); also 2 that only raise"
    )


def test_an_original_that_was_not_measured_in_full_claims_no_more(checked):
    result = checked(port=CHECKED_PORT)
    partly = Coverage(Reach(2, 2, unread=("helper.m",)))
    assert "every measured branch of the original" in coverage.reaching(partly)
    unknown = Coverage(None, result.coverage.port)
    assert "the original's branches not measured" in coverage.reaching(unknown)


def test_rewritten_code_is_quoted_as_the_user_wrote_it(write):
    original = """function y = f(x, k, opts)
    arguments
        x (1,1) double
        k (1,1) double = 2
        opts.Mode string = "plain"
    end
    arguments (Output)
        y (1,1) double
    end
    y = x;
    if opts.Mode == "twice" + "over", y = 2 * x; end
    if x > 0 && opts.Mode ~= "plain", y = 0; end
    if strlength(opts.Mode) > 9, y = 1; end
    end
    """
    result = check(write("f.m", original), lambda x: x, "x in 1..9", seed=1, cases=20)
    assert {missed.condition for missed in result.coverage.original.missed} == {
        *("k is given", "opts.Mode is given", "y is not set"),
        *('opts.Mode == "twice" + "over"', "strlength(opts.Mode) > 9"),
        *('x > 0 && opts.Mode ~= "plain"', "x > 0 is false", 'opts.Mode ~= "plain"'),
    }
    assert "pyml_" not in str(result) + to_json([result], 1) + to_html([result], 1)


@pytest.mark.parametrize(
    ("inputs", "line", "text"),
    [
        ("x in 1..9", 6, 'y = x + strlength(opts.Mode + "a")'),
        ("x in -9..-1", 3, "x (1,1) double {mustBeInRange(x, 0, 9)}"),
    ],
)
def test_a_difference_in_rewritten_code_is_shown_as_written(write, inputs, line, text):
    code = """function y = f(x, opts)
    arguments
        x (1,1) double {mustBeInRange(x, 0, 9)}
        opts.Mode string = "plain"
    end
    y = x + strlength(opts.Mode + "a");
    end
    """
    original, port = write("f.m", code), write("f.py", "def f(x):\n    return x + 5\n")
    result = check(original, f"{port}:f", inputs, seed=1, cases=20)
    place = result.counterexample.location.original
    assert (place.file, place.line, place.text) == (str(original), line, text)
    assert "pyml_" not in str(result) + to_json([result], 1) + to_html([result], 1)


def test_an_older_recording_opens_and_quotes_no_rewritten_code():
    missed = {"file": "f.m", "line": 3, "last": 3, "is_block": True, "within": False}
    conditions = "x > 0", "isfield(pyml_named, 'Mode')"
    stored = {"reached": 2, "total": 4, "unread": [], "sources": {}}
    reach = Reach.from_data(stored | {"missed": [missed | {"condition": c} for c in conditions]})
    assert (reach.ordinary, [each.condition for each in reach.missed]) == ((2, 4), ["x > 0", ""])
