"""Counting requests by the minute, in this process's memory."""

import time

from django.core.cache import cache
from django.http import HttpRequest

from shotcaller_web.refusals import RefusalError

ENTRIES_PER_MINUTE = 100


class TooOftenError(RefusalError):
    status = 429
    code = "throttled"

    def __init__(self, reason: str, seconds: int) -> None:
        super().__init__(f"{reason} Try again in {seconds} s.", {"Retry-After": str(seconds)})


def count(who: str, most_per_minute: int) -> None:
    minute, second = divmod(int(time.time()), 60)
    key = f"requests:{who}:{minute}"
    if not cache.add(key, 1, timeout=120) and cache.incr(key) > most_per_minute:
        raise TooOftenError(f"More than {most_per_minute} requests in a minute.", 60 - second)


def count_entry(request: HttpRequest) -> None:
    """Each attempt to sign in or join costs a password hash, whichever account it names."""
    count(f"entry:{request.META.get('REMOTE_ADDR')}", ENTRIES_PER_MINUTE)
