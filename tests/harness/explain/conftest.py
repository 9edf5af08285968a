import pytest

from pyml.parity.explain import repair


@pytest.fixture
def no_edits(monkeypatch):
    monkeypatch.setattr(repair, "find_mend", lambda study, locator: (None, ()))
