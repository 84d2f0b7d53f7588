"""Rendering a plan to a file."""

import tempfile
from collections.abc import Container, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from itertools import accumulate, groupby
from pathlib import Path

import av

from shotcaller.errors import InputError
from shotcaller.media.encode import SAMPLE_RATE, SIGNATURE, SUFFIXES, Encoding, write_video
from shotcaller.media.probe import Media, probe
from shotcaller.progress import Progress, reported
from shotcaller.rendering.joining import contents_tag, join, places_in
from shotcaller.rendering.mix import BLOCK, mix_of, programme_sound
from shotcaller.rendering.picture import Programme
from shotcaller.rendering.pieces import Piece, picture_pieces, sound_key
from shotcaller.timeline.plan import Plan


def footage_of(plan: Plan) -> dict[str, Media]:
    return {source.id: probe(source.path) for source in plan.sources}


class Render:
    """A plan's picture and sound, any part of which can be drawn by itself."""

    def __init__(
        self,
        plan: Plan,
        footage: Mapping[str, Media],
        interpolation: str = "cubic",
        encoding: Encoding | None = None,
    ) -> None:
        self._plan, self._footage, self._interpolation = plan, footage, interpolation
        self._encoding = (encoding or Encoding()).fastest(plan.size)
        self._programme, self._mix = Programme(plan, footage), mix_of(plan, footage)
        self.pieces = picture_pieces(plan, (interpolation, self._encoding, self._programme.colour))
        self.sound = sound_key(plan, self._mix) if self._mix.tracks else None

    def missing(self, keys: Container[str]) -> tuple[list[Piece], bool]:
        """The pieces of picture that are not among `keys`, and whether the sound is not."""
        silent_or_made = self.sound is None or self.sound in keys
        return [piece for piece in self.pieces if piece.key not in keys], not silent_or_made

    def draw(self, path: Path, pieces: Sequence[Piece], sound: bool, progress: Progress) -> None:
        """Encode some pieces, in order, and perhaps the whole of the sound."""
        plan, starts = self._plan, [0, *accumulate(piece.count for piece in pieces)]
        blocks = programme_sound(plan, self._footage, self._mix) if sound else None
        if blocks and not pieces:
            count = int(plan.frame_count / plan.rate * SAMPLE_RATE / BLOCK)
            blocks = reported(blocks, count, "Mixing", progress)
        with closing(self._frames(pieces)) as frames:
            write_video(
                path,
                reported(frames, starts[-1], "Rendering", progress) if pieces else (),
                size=plan.size,
                rate=plan.rate,
                colour=self._programme.colour,
                encoding=self._encoding,
                sound=blocks,
                keyframes=set(starts),
                tags=contents_tag(pieces, self.sound if sound else None),
            )

    def write(self, path: Path, progress: Progress, earlier: Iterable[Path] = ()) -> None:
        """The whole video. What any of the `earlier` files holds is copied, and not drawn."""
        places = places_in(earlier)
        pieces, sound = self.missing(places)
        if len(pieces) == len(self.pieces) and sound == bool(self.sound):
            self.draw(path, pieces, sound, progress)
            return
        with tempfile.TemporaryDirectory(prefix=".shotcaller-", dir=path.parent) as scratch:
            if pieces or sound:
                self.draw(fresh := Path(scratch, "pieces.mp4"), pieces, sound, progress)
                places |= places_in([fresh])
            join(
                path,
                [places[piece.key] for piece in self.pieces],
                places[self.sound] if self.sound else None,
                rate=self._plan.rate,
                tags=contents_tag(self.pieces, self.sound),
                progress=progress,
            )

    def _frames(self, pieces: Sequence[Piece]) -> Generator[av.VideoFrame, None, None]:
        """Neighbours are decoded in one run, with no seek between them."""
        wanted = {piece.frames for piece in pieces}
        for is_wanted, neighbours in groupby(self.pieces, lambda piece: piece.frames in wanted):
            if is_wanted:
                run = [piece.frames for piece in neighbours]
                within = range(run[0].start, run[-1].stop)
                yield from self._programme.frames(self._interpolation, within)


def render_video(
    plan: Plan,
    footage: Mapping[str, Media],
    path: Path,
    progress: Progress,
    interpolation: str = "cubic",
    encoding: Encoding | None = None,
    earlier: Iterable[Path] = (),
) -> None:
    Render(plan, footage, interpolation, encoding).write(path, progress, earlier)


def check_video_target(path: Path, sources: Iterable[Path]) -> None:
    """A render may replace an earlier render and nothing else, since the rest may be footage."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: a video's name must end in {', '.join(SUFFIXES)}")
    if not path.exists():
        return
    if any(source.exists() and path.samefile(source) for source in sources):
        raise InputError(f"{path}: this is the footage itself; write somewhere else")
    if not is_our_render(path):
        raise InputError(f"{path}: exists and is not a Shotcaller render, so it is left alone")


def is_our_render(path: Path) -> bool:
    try:
        return path.is_file() and (
            path.stat().st_size == 0 or probe(path).tags.get("comment") == SIGNATURE
        )
    except InputError:
        return False
