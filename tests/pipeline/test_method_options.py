import pytest

from nexusnet.errors import InputError
from nexusnet.pipeline.method_options import Option, share


def test_a_share_may_be_a_percentage_only_with_its_sign():
    option = Option("burn_in", share, "")
    assert [option.checked(text) for text in ("0.07", "7%", "7 %")] == [0.07] * 3
    for text in ("7", "101%", "%"):
        with pytest.raises(InputError, match="or 25%"):
            option.checked(text)
