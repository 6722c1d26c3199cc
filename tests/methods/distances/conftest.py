import pytest

from nexusnet.runtime.jit import Kernel


@pytest.fixture(params=["interpreted", "compiled"])
def either_form(request, monkeypatch):
    """Run the test with every kernel in one form, then in the other."""
    monkeypatch.setattr(Kernel, "sized", lambda kernel, steps: getattr(kernel, request.param))
