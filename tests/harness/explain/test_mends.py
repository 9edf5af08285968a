"""An edit is shown only if it mends the port where it goes wrong, and its diff can be applied."""

import codecs
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from pyml.parity import check

INPUTS = "x(n) in -9..9; w in 0.5..2; size n in 1..6"
SHARED_CASES = sorted((Path(__file__).parents[4] / "shared/cases/advice").glob("*/run.sh"))


def original(*lines):
    return "\n".join(["function y = f(x, w)", *lines, "end\n"])


def port(*lines, heading="import numpy as np\n\n\n"):
    return f"{heading}def f(x, w):\n" + textwrap.indent("\n".join(lines), "    ") + "\n"


@pytest.fixture
def differ(write):
    def differ(original, port, inputs=INPUTS):
        files = write("f.m", original), write("wrong.py", port)
        result = check(str(files[0]), f"{files[1]}:f", inputs, seed=1, cases=200)
        assert result.verdict == "differ"
        return result

    return differ


@pytest.fixture
def mend(differ, write, tmp_path):
    """Give the lines that the edit adds, once `patch` has applied it and the port agrees."""

    def mend(original, port, inputs=INPUTS):
        diff = differ(original, port, inputs).explanations[0].diff
        file = write("mended.py", port)
        subprocess.run(["patch", "--binary", file], input=f"{diff}\n".encode(), check=True)
        assert check(f"{tmp_path}/f.m", f"{file}:f", inputs, seed=2, cases=200).verdict == "agree"
        return [line[1:].rstrip() for line in diff.splitlines()[2:] if line.startswith("+")]

    return mend


MISTAKES = {
    "a wrong formula": (
        original("s = sum(x .^ 2);", "y = sqrt(s + w) / (1 + exp(-w));"),
        port("total = x @ x", "return np.sqrt(total) * w"),
        ["    return np.sqrt(total + w) / (1 + np.exp(-w))"],
    ),
    "a step left out": (
        original("z = x * w;", "z = z ./ (1 + z .^ 2);", "y = sum(z) + w;"),
        port("z = x * w", "y = sum(z) + w", "return y"),
        ["    z = z / (1 + z ** 2)"],
    ),
    "a branch left out": (
        original("y = sum(x) * w;", "if y < 0", "y = y / 3;", "end", "y = y + w;"),
        port("y = x.sum() * w", "y = y + w", "return y"),
        ["    if y < 0:", "        y = y / 3"],
    ),
    "a line in the wrong block": (
        original("y = 0;", "for k = 1:numel(x)", "y = y + x(k);", "end", "y = y / w;"),
        port("y = 0.0", "for value in x:", "    y += value", "    y /= w", "return y"),
        ["    y /= w"],
    ),
    "a field read with a dot": (
        original("s.gain = w;", "y = sum(x) * s.gain;"),
        port('s = {"gain": w}', "return x.sum() * s.gain"),
        ['    return x.sum() * s["gain"]'],
    ),
    "a count that misses one": (
        original("y = 0;", "for k = 1:numel(x)", "y = y + 1;", "y = y + (x(k) > w);", "end"),
        port(
            "y = 0", "for value in x:", "    extra = int(value > w)", "    y += extra", "return y"
        ),
        ["        y += extra + 1"],
    ),
    "a float for a size, in a port that never answers": (
        "function [y, n] = f(x, w)\nn = ceil(w);\ny = [x; ones(n, 1)];\nend\n",
        port("n = np.ceil(w)", "return np.r_[x, np.ones(n)], n"),
        ["    return np.r_[x, np.ones(int(n))], n"],
    ),
    "fields left out": (
        original("a = sum(x);", "y.mean = a / 7;", "y.total = a;", "y.w = w;"),
        port("total = x.sum()", 'y = {"mean": total / 7}', "return y"),
        ['    y["total"] = total', '    y["w"] = w'],
    ),
}


@pytest.mark.parametrize(("original", "port", "added"), MISTAKES.values(), ids=list(MISTAKES))
def test_a_mistake_is_mended_where_it_was_made(mend, original, port, added):
    assert mend(original, port) == added


def test_a_clamp_that_no_case_needed_stays_in_the_edit(mend):
    (line,) = mend(
        original("c = cos(sum(x) * w);", "y = acos(min(max(c, -1), 1));"),
        port("c = np.cos(x.sum() * w)", "return np.arccos(np.abs(c))"),
    )
    assert "-1), 1)" in line


def test_a_row_of_the_guide_is_tried_with_its_import_and_cited(differ, mend):
    pair = original("z = x * w;", "y = erf(z);"), port("z = x * w", "return np.tanh(z)")
    assert mend(*pair)[0].startswith("import scipy")
    pair = original("y = std(x * w);"), port("return np.std(x * w)")
    assert differ(*pair).counterexample.location.guide[0] == "std"


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: codecs.BOM_UTF8 + text,
        lambda text: text.rstrip(b"\n"),
        lambda text: text.replace(b"    ", b"\t"),
        lambda text: text.replace(b"total", "größe".encode()),
    ],
    ids=["CRLF", "BOM", "no last newline", "tabs", "accents"],
)
def test_the_diff_fits_the_file_as_it_was_saved(mend, saved):
    wrong = port("total = x.sum()", "return total * w", heading="").encode()
    assert mend(original("y = sum(x) * exp(w);"), saved(wrong))[0].endswith("import numpy as np")


def test_an_edit_that_mends_one_output_and_breaks_another_is_not_shown(differ):
    both = original("s = sum(x);", "y.a = s * w;", "y.b = (s + 1) * w;")
    wrong = port("s = x.sum() + 1", "p = s * w", 'return {"a": p, "b": p}')
    assert "+    s = " not in "".join(each.diff for each in differ(both, wrong).explanations)


def test_complex_numbers_are_not_offered_for_an_original_that_has_none(differ):
    result = differ(
        original("y = 1 / (1 + w ^ 2 / floor(w));"), port("return 1 / (1 + w**2 / int(w))")
    )
    assert "emath" not in str(result)


def test_a_wrong_variable_is_mended_and_not_gone_round(mend):
    assert mend(
        original("y = w * sum(x .* (1:numel(x))');"),
        port("ranks = np.arange(x.size)", "return w * np.sum(x * ranks)"),
    ) == ["    ranks = np.arange(1, len(x) + 1)"]


def test_a_row_for_another_class_is_not_cited(differ):
    location = differ(
        original("y = median(x) * w;"), port("return np.sort(x)[len(x) // 2] * w")
    ).counterexample.location
    assert location.guide
    assert not any("int" in name for name in location.guide)


def test_of_two_raises_the_witness_own_is_named(differ):
    lines = "if w > 1.5:", "    raise ValueError('w is 2')", "if w > 0.9:"
    wrong = port(*lines, "    raise ValueError('w is 1')", "return x * w")
    found = differ(original("y = x * w;"), wrong).counterexample
    assert found.location.raised.text.endswith(f"'{found.python.partition(': ')[2]}')")


def test_a_second_mistake_is_not_made_to_cancel_the_first(differ):
    steps = ["y = x * w;", "y = y + 1;", "y = y + 2;", "y = y + 0;", "y = y + 4;"]
    wrong = port(*(step.rstrip(";").replace("+ 0", "+ 1") for step in steps), "return y")
    location = differ(original(*steps), wrong).counterexample.location
    assert (location.original.line, location.port.text) == (5, "y = y + 1")
    assert location.port.line == 8


@pytest.mark.usefixtures("no_edits")
def test_a_decorated_port_is_located_in_its_own_body(differ):
    heading = """\
        import functools
        import numpy as np
        def checked(function):
            @functools.wraps(function)
            def wrapper(*args):
                return function(*[np.asarray(a) for a in args])
            return wrapper
        @checked
    """
    wrong = port("z = x * w", "m = z.max()", "return z - m", heading=textwrap.dedent(heading))
    right = original("z = x * w;", "m = mean(z);", "y = z - m;")
    location = differ(right, wrong).counterexample.location
    assert (location.original.line, location.port.text) == (3, "m = z.max()")


def test_a_decorated_port_is_mended(mend):
    heading = """\
        import numpy as np
        def checked(function):
            def wrapper(x, w):
                return function(np.asarray(x), w)
            return wrapper
        @checked
    """
    wrong = port("z = x * w", "m = z.max()", "return z - m", heading=textwrap.dedent(heading))
    assert mend(original("z = x * w;", "m = mean(z);", "y = z - m;"), wrong) == [
        "    m = np.mean(z)"
    ]


@pytest.mark.usefixtures("no_edits")
def test_a_matrix_and_its_transpose_are_not_called_the_same_argument(differ):
    wrong = port("return np.triu(x.T) * w")
    result = differ(original("y = triu(x) * w;"), wrong, "x(3,3) in -9..9; w in 1..2")
    assert result.counterexample.location.library is None


@pytest.mark.usefixtures("no_edits")
def test_a_line_that_is_fed_another_value_is_not_named(differ):
    right = original("ranked = sort(x);", "P = ranked(1:2);", "y = w * sum(P .* P);")
    wrong = port("ranked = np.sort(x)", "kept = ranked[:3]", "return w * np.sum(kept * kept)")
    location = differ(right, wrong, "x(3) in 1..9; w in 1..2").counterexample.location
    assert "kept = ranked[:3]" in {
        place.text for place in [location.port, *location.candidates] if place
    }
    assert location.port is None or location.port.text == "kept = ranked[:3]"


@pytest.mark.parametrize("script", SHARED_CASES, ids=[each.parent.name for each in SHARED_CASES])
def test_the_reported_faults_of_advice_stay_mended(script):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    ran = subprocess.run(
        ["bash", script],
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
        check=False,
    )
    assert ran.returncode == 0, ran.stdout
