"""Where a stream comes from or goes to. A URL can hold secrets, so only its host is ever shown."""

import re
import subprocess
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from shotcaller.errors import InputError

PIPE = "-"


@dataclass(frozen=True)
class Address:
    text: str = field(repr=False)

    @property
    def scheme(self) -> str | None:
        return self.text.partition("://")[0].lower() if "://" in self.text else None

    @property
    def url(self) -> str:
        return f"{self.scheme}://{self.text.partition('://')[2]}"

    @property
    def path(self) -> Path:
        return Path(self.text).expanduser().absolute()

    @property
    def is_pipe(self) -> bool:
        return self.text == PIPE or (self.scheme is None and self.path.is_fifo())

    @property
    def is_file(self) -> bool:
        return self.scheme is None and not self.is_pipe

    def check_scheme(self, known: Collection[str]) -> None:
        if self.scheme is not None and self.scheme not in known:
            raise InputError(f"{self}: use a file, a pipe, or one of {', '.join(known)}")

    def __str__(self) -> str:
        """Passwords stand before the host, stream keys in the path, passphrases in the query."""
        if self.scheme is None:
            return "the pipe" if self.text == PIPE else self.text
        rest = self.text.partition("://")[2]
        # An unescaped @ may be in the password or in the query, and then no part is safe to show.
        found = re.fullmatch(r"(?:[^/?#]*@)?([\w.\[\]:-]*)(?:[/?#][^@]*)?", rest)
        return f"{self.scheme}://{found[1] if found else '…'}"


def relay(*arguments: str) -> subprocess.Popen[bytes]:
    """The system's FFmpeg, copying between a pipe and the network. Its messages would quote URLs.

    It has a session of its own, so that Ctrl-C lets it finish what it was sent.
    """
    return subprocess.Popen(
        ["ffmpeg", "-nostdin", "-v", "quiet", *arguments],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
