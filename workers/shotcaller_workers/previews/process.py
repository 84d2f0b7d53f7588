"""Running FFmpeg: what it may read, its progress, and why it failed."""

import errno
import logging
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen
from typing import Any

import ffmpeg

from shotcaller.errors import InputError
from shotcaller.media.containers import CONTAINERS
from shotcaller.media.probe import Media
from shotcaller.overlap import Report

Stream = Any
QUIET = "-nostdin", "-loglevel", "error", "-progress", "pipe:1", "-stats_period", "0.25"
PIPE_BYTES = 2**20
"""The most that Linux lets anyone ask for. A frame then passes in two turns, not twenty-four."""

logger = logging.getLogger(__name__)


class PreviewError(InputError):
    """FFmpeg failed. An edit of the same footage still may not."""


def footage_input(media: Media, **options: object) -> Stream:
    only_the_file = {"format_whitelist": CONTAINERS, "protocol_whitelist": "file"}
    return ffmpeg.input(f"file:{media.path}", reinit_filter=0, **only_the_file, **options)


def run(command: Stream, media: Media, target: Path, report: Report = lambda _: None) -> None:
    with running(command, media, target, report):
        pass


@contextmanager
def running(
    command: Stream, media: Media, target: Path, report: Report = lambda _: None
) -> Iterator[Callable[[bytes], None]]:
    """Gives a function that writes to FFmpeg's input. If `report` raises, FFmpeg is stopped."""
    arguments = command.global_args(*QUIET).overwrite_output().compile()
    with (
        Popen(arguments, stdin=PIPE, stdout=PIPE, stderr=STDOUT, pipesize=PIPE_BYTES) as process,
        ThreadPoolExecutor(1) as listener,
    ):
        heard, pipe = listener.submit(_complaints, process, media, report), process.stdin
        assert pipe

        def write(data: bytes) -> None:
            # If FFmpeg stops reading, its status says why.
            with suppress(BrokenPipeError):
                pipe.write(data)

        try:
            yield write
        except BaseException:
            process.kill()
            raise
        finally:
            with suppress(BrokenPipeError):
                pipe.close()
    if os.strerror(errno.ENOSPC) in (complaints := heard.result()):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    if process.returncode or not target.exists():
        logger.warning(f"FFmpeg ended with status {process.returncode}: {complaints}")
        raise PreviewError(f"{media.path.name}: FFmpeg could not make a preview; it may be damaged")


def _complaints(process: "Popen[bytes]", media: Media, report: Report) -> str:
    """The last of them."""
    complaints = ""
    try:
        for raw in process.stdout or ():
            name, is_progress, value = (line := raw.decode(errors="replace")).strip().partition("=")
            if not (is_progress and name.isidentifier()):
                complaints = (complaints + line)[-2000:]
            elif name == "out_time_us":
                report(min(int(value) / 10**6 / media.duration, 1) if value.isdigit() else 0)
    except BaseException:
        process.kill()
        raise
    return complaints
