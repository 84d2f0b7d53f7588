"""The decisions of a show, one JSON object to a line, as they are made."""

import json
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TextIO

Decision = dict[str, Any]


class Journal:
    def __init__(
        self, file: TextIO, rate: Fraction, listener: Callable[[Decision], None] | None
    ) -> None:
        self._file, self._rate, self._listener = file, rate, listener

    def note(self, event: str, frame: int, **details: object) -> None:
        decision = {"event": event, "frame": frame, "time": round(float(frame / self._rate), 3)}
        decision |= details
        print(json.dumps(decision, ensure_ascii=False), file=self._file, flush=True)
        if self._listener:
            self._listener(decision)
