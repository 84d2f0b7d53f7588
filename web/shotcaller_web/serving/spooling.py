"""A bound on request bodies, each of which waitress takes in whole before its sender is known."""

import shutil
import tempfile
import threading
from typing import ClassVar
from weakref import WeakSet

from django.conf import settings
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import Error

from shotcaller_web.footage.uploads import SPARE_DISK_BYTES

MOST_SPOOLED_BYTES = 2 * 2**30
"""Of all requests together: 64 chunks as the pages send them."""


def spool_in_data_folder() -> None:
    """The system's folder for temporary files may be in memory."""
    folder = settings.DATA_FOLDER / "tmp"
    folder.mkdir(mode=0o700, exist_ok=True)
    tempfile.tempdir = str(folder)


class _BusyError(Error):  # type: ignore[misc]
    code, reason = 503, "Service Unavailable"


class _FullError(Error):  # type: ignore[misc]
    code, reason = 507, "Insufficient Storage"


class BoundedRequest(HTTPRequestParser):  # type: ignore[misc]
    """A body that is small enough to stay in memory is always taken."""

    # Weak, since waitress drops a lost connection's pipelined requests without closing them.
    _spooled: ClassVar[WeakSet["BoundedRequest"]] = WeakSet()
    _counting = threading.Lock()

    @classmethod
    def spooled_bytes(cls) -> int:
        with cls._counting:
            return sum(request.body_bytes_received for request in cls._spooled)

    def received(self, data: bytes) -> int:
        consumed: int = super().received(data)
        if self.body_bytes_received > self.adj.inbuf_overflow:
            with self._counting:
                self._spooled.add(self)
            if self.spooled_bytes() > MOST_SPOOLED_BYTES:
                self._refuse(_BusyError("Too much is being uploaded at once. Try again shortly."))
            elif shutil.disk_usage(settings.DATA_FOLDER).free < SPARE_DISK_BYTES:
                self._refuse(_FullError("The server's disk is full."))
        return consumed

    def close(self) -> None:
        with self._counting:
            self._spooled.discard(self)
        super().close()

    def _refuse(self, error: Error) -> None:
        self.error, self.completed = error, True


class BoundedChannel(HTTPChannel):  # type: ignore[misc]
    parser_class = BoundedRequest

    def handle_close(self) -> None:
        """waitress closes only the requests that it has answered."""
        if self.request:
            self.request.close()
        super().handle_close()
