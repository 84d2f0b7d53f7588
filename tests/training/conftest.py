import pytest
import torch


@pytest.fixture(autouse=True)
def _one_thread(monkeypatch):
    """Sums then come out the same on any number of cores, in this process and in a command's."""
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)
