"""What the names of files say about them."""

import re
import unicodedata
from collections.abc import Container, Iterable
from itertools import count
from pathlib import Path

from shotcaller.timeline.cast import SLIDES, WHITEBOARD

EVERYONE = "everyone"
ROLE_WORDS = {
    **dict.fromkeys(["wide", "master", "overview", "overhead", "group", "everyone"], EVERYONE),
    **dict.fromkeys(["slides", "slide", "screen", "screenshare", "presentation", "deck"], SLIDES),
    **dict.fromkeys(["whiteboard", "board"], WHITEBOARD),
}
EQUIPMENT_WORDS = {
    *("cam", "camera", "closeup", "close", "up", "cu", "video", "clip", "angle", "part"),
    *("mic", "microphone", "audio", "sound", "lav", "headset", "track", "tr", "ch", "zoom"),
}
SOUND_SUFFIXES = (".wav", ".flac", ".mp3", ".m4a", ".aac", ".aif", ".aiff", ".caf", ".ogg", ".opus")
SERIAL = re.compile(r"(?<![^\W_])(?:[A-Z]{1,4}[-_]?\d{3,}[A-Z]?|[a-z]{1,4}\d{3,})+")
"""The names that devices give, such as `MVI_0012` and `GH010044`."""


def file_label(path: Path) -> str:
    return path.stem.encode(errors="replace").decode()[:200] or "file"


def unique(wish: str, taken: Container[str]) -> str:
    names = (wish if number == 1 else f"{wish}-{number}" for number in count(1))
    return next(name for name in names if name not in taken)


def folded(name: str) -> str:
    """The form in which two spellings of a name compare equal."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def words(text: str) -> list[str]:
    """`CamAna_02` gives `ana` and `2`: the words that could tell people's files apart."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    found = (word.lstrip("0") or "0" for word in re.findall(r"[^\W\d_]+|\d+", folded(spaced)))
    return [word for word in found if word not in EQUIPMENT_WORDS]


def role_by_name(path: Path, files: Iterable[Path]) -> str | None:
    """`files` are all those of the shoot. A word that every camera has, as in `board_meeting_1`,
    names the occasion."""
    cameras = [words(file.stem) for file in files if file.suffix.lower() not in SOUND_SUFFIXES]
    for word in (word for word in words(path.stem) if word in ROLE_WORDS):
        is_the_only_wide = len(cameras) == 1 and ROLE_WORDS[word] == EVERYONE
        if is_the_only_wide or not all(word in other for other in cameras):
            return ROLE_WORDS[word]
    return None


def telling_words(texts: list[str]) -> list[list[str]]:
    """Each text's words, less those that all of several share, such as the episode's name."""
    each = [words(text) for text in texts]
    common = set.intersection(*map(set, each)) if len(each) > 1 else set()
    return [[word for word in found if word not in common] for found in each]


def names_in(labels: list[str]) -> list[str]:
    """For each file's name, the person's name that it seems to hold, or nothing."""
    found = telling_words([SERIAL.sub(" ", label) for label in labels])
    names = [" ".join(w.capitalize() for w in each if w.isalpha())[:60] for each in found]
    return [name if names.count(name) == 1 else "" for name in names]
