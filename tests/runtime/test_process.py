import os

import pytest
import scipy.linalg  # noqa: F401
from threadpoolctl import ThreadpoolController

from nexusnet.runtime import process


def test_blas_threads_come_back_only_when_the_last_user_has_left():
    libraries = ThreadpoolController().select(user_api="blas")
    if not len(libraries):
        pytest.skip("this BLAS has no setting for threads")

    def threads():
        return {library["num_threads"] for library in libraries.info()}

    first, second = process.one_blas_thread(), process.one_blas_thread()
    with libraries.limit(limits=2):
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)  # users in different threads leave in any order
        assert threads() == {1}
        second.__exit__(None, None, None)
        assert threads() == {2}


def test_only_the_cores_that_the_process_may_use_are_counted(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {4, 5, 6}, raising=False)
    assert (process.core_count(), process.core_count(8)) == (3, 8)
