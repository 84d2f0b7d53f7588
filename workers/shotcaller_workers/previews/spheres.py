"""A sphere's proxy: the 2:1 picture that a player shows, whatever the file's projection.

Decoding the footage is most of its cost, and the pilot decodes every frame as it watches. So it is
made in parts, one for each piece that the pilot watches, by whichever task gets there first.
"""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from pathlib import Path

import ffmpeg

from shotcaller.media.probe import Media
from shotcaller.media.projections.layout import Layout
from shotcaller.media.spheres import Panorama, PanoramaReader, layout_of
from shotcaller.overlap import Report
from shotcaller.piloting.observe.pieces import pieces_of
from shotcaller.timeline.plan import Projection
from shotcaller_web.files.storage import store
from shotcaller_web.footage.models import Footage
from shotcaller_web.jobs.models import Task
from shotcaller_workers.previews import browser
from shotcaller_workers.previews.process import footage_input, running
from shotcaller_workers.previews.proxies import write_with_sound

PANORAMA_PIXELS = 1440 * 720
FRAMES_BETWEEN_LOOKS = 5
REST_SECONDS = 0.2


class OvertakenError(Exception):
    """Another task has stored the part that this one is making."""


class SphereProxy:
    def __init__(
        self, footage: Footage, media: Media, projection: Projection, scratch: Path
    ) -> None:
        self.folder = f"{footage.folder}/proxy-parts"
        self._footage, self._media, self._scratch = footage, media, scratch
        self._layout = layout_of(media, projection)
        ends = [piece.stop for piece in pieces_of(media.frame_count(), media.picture.rate)]
        self._parts = [range(*edges) for edges in pairwise([0, *ends])]

    def wants(self, index: int) -> bool:
        unmade = Footage.objects.filter(id=self._footage.id, proxy="")
        return unmade.exists() and not store().exists(self._key(index))

    @contextmanager
    def part(self, index: int) -> Iterator[Callable[[int, Panorama], None]]:
        """Gives a function to call with each frame in turn. Only a whole part is stored."""
        picture, frames, file = self._media.picture, self._parts[index], self._file(index)
        width, height = _size(self._layout)
        raw = {"s": f"{width}x{height}", "pix_fmt": "yuv420p10le" if picture.deep else "yuv420p"}
        piped = ffmpeg.input("pipe:", f="rawvideo", framerate=str(picture.rate), **raw)
        plain = browser.plain_picture(piped, picture, (width, height))
        command = plain.output(f"file:{file}", **browser.picture_options(picture))
        added = 0
        with ExitStack() as process:
            start = cache(lambda: process.enter_context(running(command, self._media, file)))

            def add(frame: int, panorama: Panorama) -> None:
                nonlocal added
                if frame in frames:
                    write = start()
                    as_played, added = replace(panorama, turn=picture.turn), added + 1
                    for plane, plane_width in enumerate((width, width // 2, width // 2)):
                        write(as_played.unrolled(plane, plane_width).tobytes())

            yield add
        if added == len(frames) and self.wants(index):
            store().put(self._key(index), file)

    def write(self, target: Path, report: Report) -> None:
        """The parts that are missing are made from the last, to meet a pilot half-way."""
        count = len(self._parts)
        for done, index in enumerate(reversed(range(count))):
            if not store().exists(self._key(index)):
                with suppress(OvertakenError):
                    self._make(index, done, report)
        for index in range(count):
            self._file(index).unlink(missing_ok=True)
            self._file(index).symlink_to(store().local_path(self._key(index), self._scratch))
        joined = ffmpeg.input(f"file:{self._listing(self._parts)}", f="concat")
        source = footage_input(self._media)
        write_with_sound([joined.video], {"c:v": "copy"}, source, self._media, target, report)

    def _make(self, index: int, parts_done: int, report: Report) -> None:
        frames, rate = self._parts[index], self._media.picture.rate
        with PanoramaReader(self._media, self._layout) as reader, self.part(index) as add:
            for done, frame in enumerate(frames):
                tell = partial(report, (parts_done + done / len(frames)) / len(self._parts))
                if done % FRAMES_BETWEEN_LOOKS == 0:
                    self._give_way(index, tell)
                add(frame, reader.at(float(frame / rate)))

    def _give_way(self, index: int, tell: Callable[[], None]) -> None:
        """Rest while a pilot watches this part, and carry on only if it has not left it."""
        watching = Task.objects.filter(
            job__footage=self._footage, stage="watch", piece=index, state=Task.State.RUNNING
        )
        tell()
        while watching.exists():
            time.sleep(REST_SECONDS)
            tell()
        if store().exists(self._key(index)):
            raise OvertakenError

    def _listing(self, parts: Sequence[range]) -> Path:
        """A file's own length is rounded to milliseconds, so each is given in microseconds."""
        lines, rate = ["ffconcat version 1.0"], self._media.picture.rate
        for index, frames in enumerate(parts):
            start, end = (round(frame / rate * 10**6) for frame in (frames.start, frames.stop))
            lines += [f"file {self._file(index).name}", f"duration {end - start}us"]
        (listing := self._scratch / "parts.ffconcat").write_text("\n".join(lines))
        return listing

    def _file(self, index: int) -> Path:
        return self._scratch / f"part-{index}.mp4"

    def _key(self, index: int) -> str:
        return f"{self.folder}/{self._parts[index].start}-{self._parts[index].stop}.mp4"


def _size(layout: Layout) -> tuple[int, int]:
    height = min(math.sqrt(PANORAMA_PIXELS / 2), 180 * layout.pixels_per_degree)
    even = max(2 * round(height / 2), 2)
    return 2 * even, even
