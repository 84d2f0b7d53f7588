"""What no request may pass, however odd it is."""

import signal
import tracemalloc
from contextlib import contextmanager

MOST_BYTES = 64 * 2**20
MOST_CPU_SECONDS = 20
"""Of this process alone, so that a loaded machine does not count."""


@contextmanager
def capped():
    def hang(*_):
        raise SystemError("it hangs")

    usual = signal.signal(signal.SIGVTALRM, hang)
    signal.setitimer(signal.ITIMER_VIRTUAL, MOST_CPU_SECONDS)
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < MOST_BYTES
    finally:
        tracemalloc.stop()
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, usual)
