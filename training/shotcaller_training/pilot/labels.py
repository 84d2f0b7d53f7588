"""Where the subject of a 360° clip is: a CSV of `frame,yaw,pitch,width,height`, in degrees."""

from dataclasses import dataclass
from pathlib import Path

from shotcaller.arrays import Floats, Ints
from shotcaller.errors import InputError
from shotcaller.geometry import sphere
from shotcaller.timeline.tables import read_table

VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mts", ".ts", ".mxf", ".360")


@dataclass(frozen=True)
class Labels:
    """Frames that have no row are not scored."""

    frames: Ints
    directions: Floats


def read_labels(path: Path, frame_count: int) -> Labels:
    table = read_table(path, ("frame", "yaw", "pitch"))
    frames = table.frames()
    if frames.max() > frame_count:
        raise table.fault(int(frames.argmax()), "frame", f"is past the clip's {frame_count} frames")
    directions = sphere.direction(table.numbers("yaw", -360, 360), table.numbers("pitch", -90, 90))
    # Decoders differ by one on how many frames a file has.
    return Labels(frames.clip(max=frame_count - 1), directions)


def labelled_clips(folder: Path) -> list[tuple[Path, Path]]:
    """Each clip in a folder or below it that has a CSV of the same name, and that CSV."""
    if not folder.is_dir():
        raise InputError(f"{folder}: not a folder")
    files = sorted(path for path in folder.rglob("*") if not path.name.startswith("."))
    tables = {_stem(path): path for path in files if path.suffix.lower() == ".csv"}
    clips = [path for path in files if path.suffix.lower() in VIDEO_SUFFIXES]
    if pairs := [(clip, tables[_stem(clip)]) for clip in clips if _stem(clip) in tables]:
        return pairs
    raise InputError(f"{folder}: holds no clip with a label CSV of the same name")


def _stem(path: Path) -> tuple[Path, str]:
    return path.parent, path.stem.casefold()
