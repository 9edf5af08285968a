"""Deep code on either side is checked without the stack ever nearing its limit."""

import sys

import pytest

from pyml.parity import check
from pyml.parity.core import regex
from pyml.parity.core.values import Handle
from pyml.parity.core.values.twins import twin_of

SUM = " + 1" * 1500


@pytest.fixture(autouse=True)
def room_on_the_stack():
    """Fail the test if any call is made within 100 frames of the limit."""
    limit, near = sys.getrecursionlimit(), []

    def watch(frame, event, argument):
        if not near and frame.f_code.co_name != "__del__":
            try:
                sys._getframe(limit - 100)
            except ValueError:
                return
            near.append(frame.f_back.f_code)

    usual = sys.gettrace()
    sys.settrace(watch)
    yield
    sys.settrace(usual)
    assert not near


@pytest.mark.parametrize(
    ("body", "right", "wrong"),
    [
        (f"y = x{SUM};", f"x{SUM}", f"x{SUM} + 1"),
        (f"y = double(x > 0{' & x > 1' * 300});", "float(x > 1)", "float(x > 0)"),
        (f"y = {'abs(' * 300}x{')' * 300};", "abs(x)", "x"),
        # In MATLAB the strings are joined, and Octave would add their characters.
        (f'y = x{SUM};\ns = "ab" + "cd";\ny = y + strlength(s);', "x + 1504", "x + 1502"),
    ],
    ids=["sum", "mask", "calls", "strings"],
)
def test_deep_code_gets_its_verdict(write, body, right, wrong):
    original = write("f.m", f"function y = f(x)\n{body}\nend\n")
    ports = (f"{write('port.py', f'def f(x): return {code}')}:f" for code in (right, wrong))
    results = [check(original, port, "x integer in -1..2", seed=1) for port in ports]
    assert [result.verdict for result in results] == ["agree", "differ"], results


def test_a_port_too_deep_to_measure_is_named(write):
    port = write("port.py", f"def f(x): return x[:]{SUM}")
    result = check("@(x) x(:) + 1500", f"{port}:f", seed=1, cases=10, cover=1)
    assert (result.verdict, result.inputs) == ("inconclusive", "x(n)"), result
    assert "port.py" in "".join(result.notes)


def test_a_deep_handle_is_left_to_octave():
    assert twin_of(Handle(f"@(x) x{SUM}", {})) is None
    assert twin_of(Handle("@(x) x + 1 + 1", {}))


def test_a_deep_pattern_has_no_example():
    assert regex.example("(" * 900 + "a" + ")" * 900) == ""
    assert regex.example("((a))") == "a"
