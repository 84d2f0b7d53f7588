"""Limits on the work that one input may cause. They are for a child process, not for pytest's."""

import logging
import math
import os
import resource
import signal
import time
import traceback

import psutil

from shotcaller.errors import InputError

MOST_BYTES = 2**31
MOST_CPU_SECONDS = 120
"""No input takes a second. A first use may have to compile, and what hangs takes far longer."""


class HungError(BaseException):
    pass


def prepare():
    def stop(*_):
        _limit(resource.RLIMIT_CPU, None)
        raise HungError

    signal.signal(signal.SIGXCPU, stop)
    logging.disable()
    # A GPU's driver maps more memory than the cap.
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    # Each thread's stack counts as memory, and libraries start one for each core.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])


def outcome(function, *arguments):
    """`result`, `refused` or `fault`, and the message."""
    _limit(resource.RLIMIT_DATA, psutil.Process().memory_info().data + MOST_BYTES)
    _limit(resource.RLIMIT_CPU, math.ceil(time.process_time()) + MOST_CPU_SECONDS)
    try:
        function(*arguments)
    except InputError as error:
        return "refused", str(error)
    except (Exception, HungError):
        return "fault", traceback.format_exc(-4)
    finally:
        _limit(resource.RLIMIT_DATA, None)
        _limit(resource.RLIMIT_CPU, None)
    return "result", ""


def _limit(kind, soft):
    hard = resource.getrlimit(kind)[1]
    resource.setrlimit(kind, (hard if soft is None else soft, hard))
