"""Review proxies and filmstrips, made by the system's FFmpeg in a process of its own."""

import errno
import logging
import math
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import TextIOWrapper
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen
from typing import Any

import ffmpeg

from shotcaller.errors import InputError
from shotcaller.media.colour import BT709, HLG, PQ
from shotcaller.media.containers import CONTAINERS
from shotcaller.media.probe import Media, Picture
from shotcaller.media.projections.layout import Layout
from shotcaller.media.spheres import PanoramaReader, layout_of
from shotcaller.timeline.plan import Projection
from shotcaller.timeline.rates import frame_at

FLAT_PIXELS = 960 * 540
PANORAMA_PIXELS = 1440 * 720
KEYFRAME_SECONDS = 0.5
"""A browser decodes up to this much after a seek."""
FILMSTRIP_FRAMES = 12
FILMSTRIP_PIXELS = 480 * 270

Stream = Any
logger = logging.getLogger(__name__)


def write_proxy(
    media: Media, target: Path, report: Callable[[float], None], projection: Projection = "flat"
) -> None:
    """Frame N of it is the frame that the renderer takes for N, and its sound starts with it.

    A sphere of any projection becomes the 2:1 equirectangular picture that a player shows.
    """
    pixels = FLAT_PIXELS if projection == "flat" else PANORAMA_PIXELS
    # Decoding is most of the cost, and block edges do not show at half the size or less.
    large = media.video and media.video.width * media.video.height >= 4 * pixels
    source = _input(media, skip_loop_filter="all" if large else "default")
    streams: list[Stream] = []
    piped: Iterable[bytes] = ()
    options: dict[str, object] = {"movflags": "+faststart", "map_metadata": -1, "map_chapters": -1}
    if picture := media.video:
        timed = _on_the_clock(source[str(picture.stream)], media)
        layout = None if projection == "flat" else layout_of(media, projection)
        size = _panorama_size(layout) if layout else _fitted(picture, pixels)
        if layout and needs_unrolling(media, projection):
            depth = "yuv420p10le" if picture.deep else "yuv420p"
            raw = {"s": f"{size[0]}x{size[1]}", "pix_fmt": depth, "framerate": str(picture.rate)}
            timed = ffmpeg.input("pipe:", f="rawvideo", **raw)
            piped = _unrolled(media, layout, size[0])
        streams.append(_for_a_browser(timed, picture, size))
        options |= _picture_options(picture)
    if media.sounds:
        streams.append(_sound(source, media))
        options |= {"c:a": "aac", "b:a": "96k", "aac_coder": "fast"}
    command = ffmpeg.output(*streams, f"file:{target}", **options).global_args("-copyts")
    _run(command, media, target, report, piped)


def needs_unrolling(media: Media, projection: Projection) -> bool:
    """Whether the stored picture differs from what a player shows by more than its shape."""
    if projection == "equirectangular":
        return any(media.picture.pose)
    return projection != "flat"


def _panorama_size(layout: Layout) -> tuple[int, int]:
    height = max(
        2 * round(min(math.sqrt(PANORAMA_PIXELS / 2) / 2, 90 * layout.pixels_per_degree)), 2
    )
    return 2 * height, height


def _unrolled(media: Media, layout: Layout, width: int) -> Iterator[bytes]:
    rate = media.picture.rate
    with PanoramaReader(media, layout) as reader:
        for frame in range(max(frame_at(media.duration, rate), 1)):
            panorama = reader.at(float(frame / rate))
            for plane, plane_width in enumerate((width, width // 2, width // 2)):
                yield panorama.unrolled(plane, plane_width).tobytes()


def write_filmstrip(media: Media, target: Path, *, keyframes_only: bool = False) -> None:
    """One row of pictures, each from the middle of its share of the file."""
    size = _fitted(media.picture, FILMSTRIP_PIXELS)
    last = max(media.duration - 1.5 / media.picture.rate, 0)
    rough = {"noaccurate_seek": None, "skip_frame": "nokey"} if keyframes_only else {}
    tiles = []
    for index in range(FILMSTRIP_FRAMES):
        # The microseconds tell the inputs apart, since ffmpeg-python merges equal ones.
        at = f"{(index + 0.5) / FILMSTRIP_FRAMES * last:.3f}{index:03}" if last else f"{-index}us"
        source = _input(media, ss=at, threads=1, **rough)[str(media.picture.stream)]
        first = source.filter("trim", end_frame=1).filter("setpts", 0)
        tiles.append(_for_a_browser(first, media.picture, size))
    jpeg = {"in_color_matrix": "bt709", "out_color_matrix": "bt601", "out_range": "pc"}
    row = ffmpeg.filter(tiles, "hstack", inputs=len(tiles)).filter("scale", **jpeg)
    options = {"frames:v": 1, "q:v": 4, "update": 1, "pix_fmt": "yuvj420p"}
    _run(row.output(f"file:{target}", **options), media, target, lambda _: None)


def _input(media: Media, **options: object) -> Stream:
    only_the_file = {"format_whitelist": CONTAINERS, "protocol_whitelist": "file"}
    return ffmpeg.input(f"file:{media.path}", reinit_filter=0, **only_the_file, **options)


def _on_the_clock(stream: Stream, media: Media) -> Stream:
    """As `FrameReader.at` does, take the last frame that starts by 0.499 of a frame after N."""
    picture = media.picture
    if picture.interlaced:
        stream = stream.filter("bwdif", mode="send_frame")
    shift_seconds = 0.001 / picture.rate - media.start_seconds
    return (
        stream.filter("settb", "1/10000000")
        .filter("setpts", f"PTS+({round(shift_seconds * 10**7)})")
        .filter("fps", fps=str(picture.rate), start_time=0, round="near")
        .filter("tpad", stop=math.ceil(2 * picture.rate), stop_mode="clone")
        .filter("trim", end_frame=max(frame_at(media.duration, picture.rate), 1))
    )


def _for_a_browser(stream: Stream, picture: Picture, size: tuple[int, int]) -> Stream:
    """With square pixels, in 8-bit limited-range BT.709. FFmpeg has turned it upright."""
    colour = picture.colour
    levels = {"in_range": "pc" if colour.full_range else "tv", "out_range": "tv"}
    stream = stream.filter("scale", *size, flags="bilinear", **levels)
    if colour.is_wide or colour.effective_matrix != BT709:
        stream = _as_bt709(stream, picture)
    stream = stream.filter("format", "yuv420p")
    # A sphere's tag that came along would make a player wrap the picture round the viewer.
    return stream.filter("setsar", 1).filter("sidedata", mode="delete")


def _as_bt709(stream: Stream, picture: Picture) -> Stream:
    colour = picture.colour
    given = {"min": colour.effective_matrix, "rin": "tv", "pin": BT709, "tin": BT709}
    if colour.is_wide:
        given |= {
            "pin": "bt2020",
            "tin": colour.transfer if colour.transfer in (PQ, HLG) else BT709,
        }
    if colour.transfer not in (PQ, HLG):
        return stream.filter("zscale", **given, p=BT709, t=BT709, m=BT709, r="tv")
    return (
        stream.filter("zscale", **given, t="linear", p=BT709, npl=203)
        .filter("format", "gbrpf32le")
        .filter("tonemap", "mobius", desat=0, peak=5)
        .filter("zscale", t=BT709, m=BT709, r="tv")
    )


def _picture_options(picture: Picture) -> dict[str, object]:
    keyframes = max(round(KEYFRAME_SECONDS * picture.rate), 1)
    tags = dict.fromkeys(("colorspace", "color_primaries", "color_trc"), "bt709")
    return {"c:v": "libx264", "preset": "ultrafast", "crf": 26, "g": keyframes, **tags} | {
        "x264-params": "cabac=1:deblock=0,0",
        "color_range": "tv",
        "r": str(picture.rate),
    }


def _sound(source: Stream, media: Media) -> Stream:
    first = media.sounds[0]
    stream = source[str(first.stream)].filter("asetpts", f"PTS-({media.start_seconds:f})/TB")
    if first.channels > 2:
        # A recorder's tracks have no layout to mix down by. Of a sound field, the first is all.
        heard = 1 if media.video and (first.channels == 4 or first.ambisonic) else first.channels
        stream = stream.filter("pan", "mono|c0<" + "+".join(f"c{n}" for n in range(heard)))
    steady = {"async": 1, "first_pts": 0, "min_hard_comp": 0.02}
    return stream.filter("aresample", 48_000, **steady).filter("atrim", end=media.duration)


def _fitted(picture: Picture, pixels: int) -> tuple[int, int]:
    """The upright picture's shape in even square pixels, and never enlarged."""
    height = min(math.sqrt(pixels / picture.aspect), picture.height)
    return max(2 * round(height * picture.aspect / 2), 2), max(2 * round(height / 2), 2)


def _run(
    command: Stream,
    media: Media,
    target: Path,
    report: Callable[[float], None],
    piped: Iterable[bytes] = (),
) -> None:
    quiet = ("-nostdin", "-loglevel", "error", "-progress", "pipe:1", "-stats_period", "0.25")
    arguments = command.global_args(*quiet).overwrite_output().compile()
    complaint, full = "", False
    with (
        Popen(
            arguments, stdin=PIPE, stdout=PIPE, stderr=STDOUT, text=True, errors="replace"
        ) as process,
        ThreadPoolExecutor(1) as feeder,
    ):
        fed = feeder.submit(_feed, process, piped)
        try:
            for line in process.stdout or ():
                name, is_progress, value = line.strip().partition("=")
                full |= os.strerror(errno.ENOSPC) in line
                if not (is_progress and name.isidentifier()):
                    complaint = (complaint + line)[-2000:]
                elif name == "out_time_us":
                    report(min(int(value) / 10**6 / media.duration, 1) if value.isdigit() else 0)
        except BaseException:
            process.kill()
            raise
    fed.result()
    if full:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    if process.returncode or not target.exists():
        logger.warning(f"FFmpeg ended with status {process.returncode}: {complaint}")
        raise InputError(f"{media.path.name}: FFmpeg could not make a preview; it may be damaged")


def _feed(process: "Popen[str]", piped: Iterable[bytes]) -> None:
    """If FFmpeg stops reading, its status says why."""
    assert isinstance(process.stdin, TextIOWrapper)
    with suppress(BrokenPipeError), process.stdin:
        process.stdin.buffer.writelines(piped)
