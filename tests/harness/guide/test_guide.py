"""The guide's data, look-up, and pages. None of this runs Octave."""

import re
import subprocess
import sys

import pytest
from click.testing import CliRunner

from pyml.parity.cli import commands
from pyml.parity.core.matlab.divergences import divergences
from pyml.parity.core.spec import parse_inputs
from pyml.parity.guide.lookup import find
from pyml.parity.guide.pages import pages
from pyml.parity.idioms.rows import all_rows, topics, unproven, witnesses

ROWS = all_rows()
TRAPS = [row for row in ROWS if row.wrong]
UPDATE = "run: python -m pyml.parity.guide"


def guide(*words):
    return CliRunner().invoke(commands, ["guide", *words])


def test_rows_are_many_and_distinct():
    assert len(ROWS) >= 700
    assert len(TRAPS) >= 250
    assert len({row.name.lower() for row in ROWS}) == len(ROWS)
    assert len({(row.matlab, row.python) for row in ROWS}) == len(ROWS)
    assert {row.name for row in ROWS}.isdisjoint(topic.name for topic in topics())


def test_the_specs_of_a_row_have_the_same_arguments():
    for row in ROWS:
        assert len({parse_inputs(spec).arguments for spec in row.domains}) == 1, row.name


def test_a_row_for_some_versions_says_why():
    limited = [row for row in ROWS if row.since or row.until]
    assert limited
    assert all(row.version for row in limited)


def test_every_wrong_form_has_a_current_witness():
    assert {row.name for row in TRAPS if row.witness} == {row.name for row in TRAPS}, UPDATE
    assert witnesses().keys() == {row.name for row in TRAPS}, UPDATE


def test_the_pages_are_not_stale(root):
    stored = {page.name: page.read_text("utf-8") for page in (root / "docs/guide").iterdir()}
    assert stored == pages(), UPDATE


def test_a_row_is_found_first_by_its_name():
    assert [row.name for row in ROWS[::12] if find(row.name)[0] is not row] == []


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("ROUND", "round"),
        ("round(x)", "round"),
        ("np.tile", "repmat"),
        ("numpy.roll", "circshift"),
        ("np.linalg.lstsq", "mldivide-tall"),
        ("ddof", "std"),
        ("standard deviation", "std"),
        ("percentile", "prctile"),
        ("cholesky", "chol"),
        ("A(:)", "flatten"),
        ("\\", "mldivide"),
        ("backslash", "mldivide"),
        ("&&", "andand"),
        (".*", "times"),
        ("^", "mpower"),
        ("save", "save"),
        ("error", "error"),
        ("delete", "delete"),
        ("NaN", "nan"),
        ("inputparser", "inputParser"),
        ("toc", "tic"),
        ("containers.Map", "map"),
    ],
)
def test_the_best_match_comes_first(query, name):
    assert find(query)[0].name == name


def test_a_row_shows_both_forms_the_trap_and_its_witness():
    row, shown = find("std")[0], guide("std")
    assert shown.exit_code == 0
    for part in (row.matlab, row.python, row.wrong, row.witness.given, *row.inputs):
        assert part in shown.output


def test_no_word_lists_the_topics_and_a_topic_all_its_rows():
    listed = guide().output
    for topic in topics():
        assert topic.title in listed
        names = re.findall(r"^([\w-]+): ", guide(topic.name).output, re.MULTILINE)
        assert names == [row.name for row in topic.rows]


def test_no_match_suggests_and_exits_1():
    shown = guide("rehsape")
    assert shown.exit_code == 1
    assert "Did you mean 'reshape'?" in shown.stderr


def test_a_name_that_is_only_alike_is_not_offered():
    shown = guide("errordlgs2x")
    assert shown.exit_code == 1
    assert "Did you mean" not in shown.stderr
    assert "errorbar:" not in guide("error").output


def test_a_name_with_no_proven_row_gets_one_line_marked_as_unproven():
    shown = guide("readtable")
    assert shown.exit_code == 0
    assert shown.stdout.startswith("readtable (unproven): pandas.read_csv")
    assert guide("readtable", "--check").exit_code == 2


def test_no_name_is_both_proven_and_unproven():
    assert unproven().keys().isdisjoint(name for row in ROWS for name in (row.head, *row.functions))


def test_advice_points_only_to_what_exists():
    known = {row.name for row in ROWS}
    for advice in unproven().values():
        assert set(re.findall(r"(?:See|see|and) `([\w-]+)`", advice.partition("See")[2])) <= known
        assert set(re.findall(r"See `([\w-]+)`", advice)) <= known


def test_a_row_shows_how_matlab_differs_and_who_says_so():
    assert {row.in_matlab for row in ROWS} - {""} <= divergences().keys()
    shown = " ".join(guide("hanning").output.split())
    assert "MATLAB leaves out the zeros" in shown
    assert "MATLAB Answers 41903" in shown


SOURCE = """function y = f(x, range)
%{
y = round(x);
%}
s = std(x); % median(x)
disp('fix(x)');
y = range(1) + A(:);
t = readtable(name); u = std(y);
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_the_traps_of_a_file_are_listed_by_line(tmp_path, ending):
    file = tmp_path / "f.m"
    file.write_bytes(SOURCE.replace("\n", ending).encode())
    shown = guide(str(file))
    assert shown.exit_code == 0
    listed = re.findall(r"f\.m:(\d+): ([\w-]+): ", shown.output)
    assert listed == [("5", "std"), ("7", "flatten"), ("8", "readtable"), ("8", "std")]
    assert "ddof=1" in shown.output


@pytest.mark.parametrize(
    ("code", "said", "unsaid"),
    [
        ("y = linspace(0, 1);", "linspace-default", None),
        ("y = linspace(0, 1, x);", "linspace", "linspace-default"),
        ("y = abs(x);", "abs", "abs-int8"),
        ("k = int8(x); y = abs(k);", "abs-int8", None),
        ("y = zeros(x);", "zeros-square", None),
        ("y = zeros(x, 2);", "zeros", "zeros-square"),
        ("y = std(x);", "ddof=1", None),
        ("y = std(x, 1);", "std", "ddof=1"),
        ("std = x; y = cos(std(1));", "cos", "ddof=1"),
    ],
)
def test_a_warning_fits_how_the_function_is_called(write, code, said, unsaid):
    shown = guide(str(write("f.m", f"function y = f(x)\n{code}\nend\n"))).output
    assert said in shown
    assert unsaid is None or unsaid not in shown


def test_a_missing_file_is_one_message(tmp_path):
    shown = guide(str(tmp_path / "absent.m"))
    assert (shown.exit_code, shown.stdout) == (2, "")
    assert "there is no file" in shown.stderr


def test_options_of_the_proof_need_check():
    assert guide("round", "--seed", "1").exit_code == 2


def test_looking_up_needs_neither_octave_nor_numpy():
    code = (
        "import sys; from pyml.parity.cli import commands; "
        "commands(['guide', 'round'], standalone_mode=False); "
        "assert not {'numpy', 'oct2py', 'pyml.parity.engine.verify'} & sys.modules.keys()"
    )
    ran = subprocess.run([sys.executable, "-c", code], env={}, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert ran.stdout.startswith("round:")
