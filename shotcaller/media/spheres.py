"""Reading a 360° file as a sphere, whatever its projection, turned as a 360° player shows it."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from shotcaller.arrays import Floats, Pixels
from shotcaller.errors import InputError
from shotcaller.geometry import sphere
from shotcaller.media.frames import FrameReader, planes
from shotcaller.media.panorama import check_size, cube_of, lenses_of
from shotcaller.media.probe import Media, Picture
from shotcaller.media.projections.cube import FACES
from shotcaller.media.projections.equirectangular import Equirectangular
from shotcaller.media.projections.fisheye import DualFisheye
from shotcaller.media.projections.layout import Layout, Tracks
from shotcaller.media.unstitched import is_gopro_max
from shotcaller.timeline.lenses import Lenses
from shotcaller.timeline.plan import Projection


def check_projection(media: Media, projection: Projection) -> None:
    """Whether the file can hold such a sphere at all. It is not read."""
    if projection == "gopro-max" and not is_gopro_max(media):
        raise InputError(f"{media.path}: does not hold the two video tracks of a GoPro MAX")
    if projection in FACES:
        check_size(media)


def layout_of(media: Media, projection: Projection, lenses: Lenses | None = None) -> Layout:
    check_projection(media, projection)
    picture = media.picture
    if projection in FACES:
        return cube_of(picture, projection)
    if projection == "dual-fisheye":
        return DualFisheye(lenses or lenses_of(media), picture.height, picture.aspect)
    return Equirectangular(projection, picture.width)


@dataclass(frozen=True)
class Panorama:
    """One frame of a sphere."""

    tracks: Tracks
    picture: Picture
    layout: Layout
    turn: Floats
    """Takes the file's own directions to those in which this frame is asked about."""

    def draw(self, target: Sequence[Pixels], view: Floats, interpolation: str) -> None:
        """Fill Y, U and V with a view: yaw, pitch, roll and fov."""
        self.layout.draw(self.tracks, target, sphere.turned_path(self.turn.T, view), interpolation)

    def unrolled(self, plane: int, width: int) -> Pixels:
        """Y, U or V as a 2:1 equirectangular picture."""
        return self.layout.unroll(self.tracks, plane, width, self.turn)

    @cached_property
    def planes(self) -> list[Pixels]:
        """Equirectangular Y, U and V, at whatever size costs least."""
        return self.layout.planes(self.tracks, self.turn)


class PanoramaReader:
    """A `FrameReader` for spheres. `level` turns each one further, after the file's own pose."""

    def __init__(
        self,
        media: Media,
        layout: Layout,
        level: Floats | None = None,
        *,
        rough: bool = False,
        threads: int | None = None,
    ) -> None:
        self._picture, self._layout = media.picture, layout
        self._turn = (np.eye(3) if level is None else level) @ media.picture.turn
        streams = [media.picture.stream, media.picture.twin_stream][: layout.track_count]
        tracks = [replace(media.picture, stream=n) for n in streams if n is not None]
        with ExitStack() as opening:
            self._readers = [
                opening.enter_context(
                    FrameReader(replace(media, video=track), rough=rough, threads=threads)
                )
                for track in tracks
            ]
            self._resources = opening.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._resources.close()

    def at(self, seconds: float) -> Panorama:
        tracks = [planes(reader.at(seconds)) for reader in self._readers]
        return Panorama(tracks, self._picture, self._layout, self._turn)
