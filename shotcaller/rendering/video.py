"""Rendering a plan to a file."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path

from shotcaller.errors import InputError
from shotcaller.media.encode import SIGNATURE, SUFFIXES, Encoding, write_video
from shotcaller.media.probe import Media, probe
from shotcaller.progress import Progress, reported
from shotcaller.rendering.mix import mix_of, programme_sound
from shotcaller.rendering.picture import Programme
from shotcaller.timeline.plan import Plan


def footage_of(plan: Plan) -> dict[str, Media]:
    return {source.id: probe(source.path) for source in plan.sources}


def render_video(
    plan: Plan,
    footage: Mapping[str, Media],
    path: Path,
    progress: Progress,
    interpolation: str = "cubic",
    encoding: Encoding | None = None,
) -> None:
    programme, mix = Programme(plan, footage), mix_of(plan, footage)
    with closing(programme.frames(interpolation)) as frames:
        write_video(
            path,
            reported(frames, plan.frame_count, "Rendering", progress),
            size=plan.size,
            rate=plan.rate,
            colour=programme.colour,
            encoding=encoding or Encoding(),
            sound=programme_sound(plan, footage, mix) if mix.tracks else None,
        )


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
