"""The programme's frames. Only the sources on screen are decoded."""

import math
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import closing

import av

from shotcaller.errors import InputError
from shotcaller.media.colour import Colour, Converter
from shotcaller.media.frames import FrameReader
from shotcaller.media.panorama import recognise_panorama
from shotcaller.media.probe import Media
from shotcaller.media.spheres import PanoramaReader, check_projection, layout_of
from shotcaller.media.warp import INTERPOLATIONS
from shotcaller.overlap import ahead, mapped
from shotcaller.rendering.fit import check_fit
from shotcaller.rendering.panes import Layer, compose
from shotcaller.timeline.keyframes import crop_path, view_path
from shotcaller.timeline.plan import Pane, Plan, Projection, Shot
from shotcaller.timeline.rates import NEAREST
from shotcaller_inference.settings import core_count

# An idle decoder holds a dozen frames, so beyond this many pixels the least recent one is closed.
OPEN_DECODER_PIXELS = 4 * 1920 * 1080
Reader = FrameReader | PanoramaReader


class Programme:
    """A plan's picture, checked against its footage."""

    def __init__(self, plan: Plan, footage: Mapping[str, Media]) -> None:
        check_fit(plan, footage)
        self._plan, self._footage = plan, footage
        self._sources = {source.id: source for source in plan.sources}
        self._projections: dict[str, Projection] = {}
        screen_time: Counter[str] = Counter()
        for shot in plan.shots:
            for pane in shot.all_panes:
                if pane.view and pane.source not in self._projections:
                    source, media = self._sources[pane.source], footage[pane.source]
                    projection = source.projection or recognise_panorama(media, trust_shape=True)
                    check_projection(media, projection)
                    self._projections[source.id] = projection
                screen_time[pane.source] += shot.end - shot.start
        colours = {name: footage[name].picture.colour for name in screen_time}
        self.colour: Colour = colours[screen_time.most_common(1)[0][0]].for_delivery()
        formats = {name: (colour, footage[name].picture.deep) for name, colour in colours.items()}
        shared = {kind: Converter(kind[0], self.colour) for kind in set(formats.values())}
        self._converters = {name: shared[kind] for name, kind in formats.items()}

    def frames(
        self, interpolation: str, within: range | None = None
    ) -> Generator[av.VideoFrame, None, None]:
        """Every frame, or those `within` a range of the recording, drawn on other threads."""
        if interpolation not in INTERPOLATIONS:
            raise InputError(f"interpolation {interpolation!r}: use linear or cubic")
        size = self._plan.size
        first, last = (within.start, within.stop) if within else (0, self._plan.shots[-1].end)
        pieces = (
            (shot, frames)
            for shot in self._plan.shots
            if (frames := range(max(shot.start, first), min(shot.end, last)))
        )
        with closing(ahead(self._layers(pieces), depth=2)) as decoded:
            threads = min(core_count(), 8)
            yield from mapped(lambda layers: compose(layers, size, interpolation), decoded, threads)

    def _layers(self, pieces: Iterable[tuple[Shot, range]]) -> Iterator[list[Layer]]:
        readers: dict[str, Reader] = {}
        try:
            for shot, frames in pieces:
                self._open_for(shot, readers)
                panes = [self._pane(pane, frames, readers[pane.source]) for pane in shot.all_panes]
                yield from map(list, zip(*panes, strict=True))
        finally:
            for reader in readers.values():
                reader.close()

    def _open_for(self, shot: Shot, readers: dict[str, Reader]) -> None:
        needed = {pane.source for pane in shot.all_panes}
        for name in needed:
            readers[name] = readers.pop(name) if name in readers else self._reader(name)
        for name in [name for name in readers if name not in needed]:
            pictures = [self._footage[other].picture for other in readers]
            if sum(picture.width * picture.height for picture in pictures) > OPEN_DECODER_PIXELS:
                readers.pop(name).close()

    def _reader(self, name: str) -> Reader:
        media = self._footage[name]
        if projection := self._projections.get(name):
            return PanoramaReader(media, layout_of(media, projection, self._sources[name].lenses))
        return FrameReader(media)

    def _pane(self, pane: Pane, frames: range, reader: Reader) -> Iterator[Layer]:
        views = view_path(pane.view, frames.start, frames.stop) if pane.view else None
        crops = crop_path(pane.crop, frames.start, frames.stop) if pane.crop else None
        source, picture = self._sources[pane.source], self._footage[pane.source].picture
        rate = float(picture.rate)
        for index, frame in enumerate(frames):
            # Even if its rate varies, on the source's steady clock, as its proxy and exports are.
            own_frame = math.floor(source.seconds_at(frame, self._plan.rate) * rate + NEAREST)
            yield Layer(
                frame=reader.at(own_frame / rate),
                picture=picture,
                convert=self._converters[pane.source],
                area=pane.area,
                view=None if views is None else views[index],
                crop=None if crops is None else crops[index],
            )
