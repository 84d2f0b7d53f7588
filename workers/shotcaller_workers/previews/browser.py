"""The picture and the sound as every browser plays them, in FFmpeg's filters and options."""

import math

from shotcaller.media.colour import BT709, HLG, PQ
from shotcaller.media.probe import Media, Picture
from shotcaller_workers.previews.process import Stream

KEYFRAME_SECONDS = 0.5
"""A browser decodes up to this much after a seek."""
FILE_OPTIONS = {"movflags": "+faststart", "map_metadata": -1, "map_chapters": -1}
SOUND_OPTIONS = {"c:a": "aac", "b:a": "96k", "aac_coder": "fast"}


def fitted(picture: Picture, pixels: int) -> tuple[int, int]:
    """The upright picture's shape in even square pixels, and never enlarged."""
    height = min(math.sqrt(pixels / picture.aspect), picture.height)
    return max(2 * round(height * picture.aspect / 2), 2), max(2 * round(height / 2), 2)


def plain_picture(stream: Stream, picture: Picture, size: tuple[int, int]) -> Stream:
    """With square pixels, in 8-bit limited-range BT.709. FFmpeg has turned it upright."""
    colour = picture.colour
    levels = {"in_range": "pc" if colour.full_range else "tv", "out_range": "tv"}
    stream = stream.filter("scale", *size, flags="bilinear", **levels)
    if colour.is_wide or colour.effective_matrix != BT709:
        stream = _as_bt709(stream, picture)
    stream = stream.filter("format", "yuv420p")
    # A sphere's tag that came along would make a player wrap the picture round the viewer.
    return stream.filter("setsar", 1).filter("sidedata", mode="delete")


def picture_options(picture: Picture) -> dict[str, object]:
    keyframes = max(round(KEYFRAME_SECONDS * picture.rate), 1)
    tags = dict.fromkeys(("colorspace", "color_primaries", "color_trc"), "bt709")
    return {"c:v": "libx264", "preset": "ultrafast", "crf": 26, "g": keyframes, **tags} | {
        "x264-params": "cabac=1:deblock=0,0",
        "color_range": "tv",
        "r": str(picture.rate),
    }


def plain_sound(source: Stream, media: Media) -> Stream:
    first = media.sounds[0]
    stream = source[str(first.stream)].filter("asetpts", f"PTS-({media.start_seconds:f})/TB")
    if first.channels > 2:
        # A recorder's tracks have no layout to mix down by. Of a sound field, the first is all.
        heard = 1 if media.video and (first.channels == 4 or first.ambisonic) else first.channels
        stream = stream.filter("pan", "mono|c0<" + "+".join(f"c{n}" for n in range(heard)))
    steady = {"async": 1, "first_pts": 0, "min_hard_comp": 0.02}
    return stream.filter("aresample", 48_000, **steady).filter("atrim", end=media.duration)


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
