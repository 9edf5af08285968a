"""Ports that take tensors. PyTorch is too large to install here, so a few lines play its part."""

import json
import subprocess
import sys

import pytest

TORCH = """import numpy as np
class Tensor:
    __module__ = "torch"
    def __init__(self, array): self._array = array
    def mul(self, by): return Tensor(self._array * by)
    def to_dense(self): return self
    def numpy(self, force=False): return np.asarray(self._array)
    def __repr__(self): return f"tensor({self._array})"
def as_tensor(array): return Tensor(array)
"""


@pytest.fixture
def checked(pyml, write, tmp_path):
    def checked(port):
        write("torch.py", TORCH)
        write("port.py", f"import torch\n{port}\n")
        inputs = ("--inputs", "x(n); k in 1..3", "--cases", 20, "--seed", 1, "--json", "out.json")
        pyml("check", "@(x, k) k * x", "port.py:f", *inputs)
        return json.loads((tmp_path / "out.json").read_text())["pairs"][0]

    return checked


@pytest.mark.parametrize("annotation", ["torch.Tensor", "'torch.Tensor'", "torch.Tensor | None"])
def test_an_annotated_parameter_gets_a_tensor(checked, annotation):
    result = checked(f"def f(x: {annotation}, k): return x.mul(float(k))")
    assert result["verdict"] == "agree", result


def test_a_wrong_port_differs_and_its_reproduction_runs(checked, tmp_path):
    result = checked("def f(x: torch.Tensor, k): return x.mul(k + 1)")
    assert result["verdict"] == "differ"
    code = result["counterexample"]["python_code"]
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert printed.startswith("tensor(")
