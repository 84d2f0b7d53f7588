"""Plans with footage that is only described, so that hours of it cost nothing."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av

from shotcaller.exporting.formats import exported
from shotcaller.media.colour import Colour
from shotcaller.media.probe import Media, Picture, SoundStream
from shotcaller.timeline.plan import Plan

SUFFIXES = [".edl", ".xml", ".fcpxml", ".otio"]
COLOUR = Colour.of(av.VideoFrame(1920, 1080, "yuv420p"))


def microphone(path, seconds=60, channels=(1,), video=None, **facts):
    sounds = tuple(SoundStream(n, count, 48_000, "") for n, count in enumerate(channels, 1))
    return Media(Path("/shoot", path), 0.0, seconds, video, sounds, {}, **facts)


def camera(path, seconds=60, rate=25, size=(1920, 1080), channels=(), **facts):
    picture = Picture(0, *size, Fraction(1), Fraction(rate), COLOUR, False, 0, False, None, None)
    return microphone(path, seconds, channels, picture, **facts)


@dataclass
class Shoot:
    plan: Plan
    footage: dict[str, Media]

    def files(self, suffix, **options):
        return exported(self.plan, self.footage, f"edit{suffix}", **options)

    def text(self, suffix, **options):
        (text,) = self.files(suffix, **options).values()
        return text


def shoot(shots, rate=25, sound=None, **sources):
    """A shot is (source, start, end) and a source is its media; either may end with more fields."""
    entries = {name: s if isinstance(s, tuple) else (s, {}) for name, s in sources.items()}
    plan = Plan(
        rate=rate,
        sources=[{"id": name, "path": m.path, **more} for name, (m, more) in entries.items()],
        shots=[
            {"source": name, "start": start, "end": end, **(more[0] if more else {})}
            for name, start, end, *more in shots
        ],
        sound=sound,
    )
    return Shoot(plan, {name: media for name, (media, _) in entries.items()})
