import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import pytest

from tests.stress import caps


def pytest_addoption(parser):
    parser.addoption("--fuzz", type=int, default=1, help="Try this many times as many inputs.")


@pytest.fixture(scope="session")
def capped():
    """Calls a function in a child process, where `caps.outcome` can limit memory and CPU time."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), caps.prepare) as child:
        yield lambda function, *arguments: child.submit(function, *arguments).result()
