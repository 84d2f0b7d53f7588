"""What a picture's numbers mean, and converting between meanings."""

import threading
from dataclasses import dataclass, replace
from typing import Self

import av

# FFmpeg numbers these as ITU-T H.273 does.
RGB, BT709, UNSPECIFIED, BT601, PQ, HLG = 0, 1, 2, 6, 16, 18
LIMITED_RANGE, FULL_RANGE = 1, 2
BT2020_PRIMARIES = 9


@dataclass(frozen=True)
class Colour:
    matrix: int = BT709
    primaries: int = BT709
    transfer: int = BT709
    full_range: bool = False

    @classmethod
    def of(cls, frame: av.VideoFrame) -> Self:
        if frame.format.is_rgb:
            return cls()
        matrix = UNSPECIFIED if frame.colorspace == RGB else frame.colorspace
        # Players take small untagged pictures as BT.601. Say so, or enlarging would change them.
        if matrix == UNSPECIFIED and frame.width < 1280 and frame.height <= 576:
            matrix = BT601
        full_range = frame.color_range == FULL_RANGE or frame.format.name.startswith("yuvj")
        return cls(matrix, frame.color_primaries, frame.color_trc, full_range)

    @property
    def is_wide(self) -> bool:
        return self.transfer in (PQ, HLG) or self.primaries == BT2020_PRIMARIES

    @property
    def effective_matrix(self) -> int:
        return BT709 if self.matrix == UNSPECIFIED else self.matrix

    def for_delivery(self) -> "Colour":
        """What to render this footage as: the same, but in limited range and never HDR."""
        return Colour() if self.is_wide else replace(self, full_range=False)

    def tag(self, target: av.VideoFrame | av.VideoCodecContext) -> None:
        target.colorspace = self.matrix
        target.color_primaries = self.primaries
        target.color_trc = self.transfer
        target.color_range = FULL_RANGE if self.full_range else LIMITED_RANGE


class Converter:
    """Takes frames of one colour to 8-bit 4:2:0 of another, tone-mapping HDR."""

    def __init__(self, source: Colour, target: Colour) -> None:
        self._source = replace(source, matrix=source.effective_matrix)
        self._matrix = target.effective_matrix
        self._same = self._source.matrix == self._matrix and not (
            source.full_range or source.is_wide
        )
        # A graph is kept for each size, because making its tone-mapping table takes seconds.
        self._graphs: dict[tuple[int, int], av.filter.Graph] = {}
        self._lock = threading.Lock()

    def __call__(self, frame: av.VideoFrame) -> av.VideoFrame:
        if self._same and frame.format.name == "yuv420p":
            return frame
        self._source.tag(frame)
        with self._lock:
            size = frame.width, frame.height
            graph = self._graphs[size] = self._graphs.get(size) or self._graph(frame)
            graph.vpush(frame)
            return graph.vpull()

    def _graph(self, frame: av.VideoFrame) -> av.filter.Graph:
        graph = av.filter.Graph()
        source = (
            f"video_size={frame.width}x{frame.height}:pix_fmt={frame.format.name}:time_base=1/25"
            f":colorspace={frame.colorspace}:range={frame.color_range}"
        )
        scale = f"flags=accurate_rnd:out_range=tv:out_color_matrix={self._matrix}"
        if self._source.is_wide:
            scale += ":out_primaries=bt709:out_transfer=bt709:intent=perceptual"
        graph.link_nodes(
            graph.add("buffer", source),
            graph.add("scale", scale),
            graph.add("format", "yuv420p"),
            graph.add("buffersink"),
        ).configure()
        return graph
