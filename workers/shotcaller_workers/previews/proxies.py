"""The proxy that the pages play.

Frame N of it is the frame that the renderer takes for N, and its sound starts with it.
"""

import math
from pathlib import Path

import ffmpeg

from shotcaller.media.probe import Media
from shotcaller.overlap import Report
from shotcaller.timeline.rates import NEAREST
from shotcaller_workers.previews import browser
from shotcaller_workers.previews.process import Stream, footage_input, run

FLAT_PIXELS = 960 * 540


def write_proxy(media: Media, target: Path, report: Report) -> None:
    """Of a flat picture, or of sound alone."""
    # Decoding is most of the cost, and block edges do not show at half the size or less.
    large = media.video and media.video.width * media.video.height >= 4 * FLAT_PIXELS
    source = footage_input(media, skip_loop_filter="all" if large else "default")
    if picture := media.video:
        timed = _on_the_clock(source[str(picture.stream)], media)
        plain = browser.plain_picture(timed, picture, browser.fitted(picture, FLAT_PIXELS))
        write_with_sound([plain], browser.picture_options(picture), source, media, target, report)
    else:
        write_with_sound([], {}, source, media, target, report)


def write_with_sound(
    streams: list[Stream],
    options: dict[str, object],
    source: Stream,
    media: Media,
    target: Path,
    report: Report,
) -> None:
    if media.sounds:
        streams = [*streams, browser.plain_sound(source, media)]
        options = options | browser.SOUND_OPTIONS
    command = ffmpeg.output(*streams, f"file:{target}", **options, **browser.FILE_OPTIONS)
    run(command.global_args("-copyts"), media, target, report)


def _on_the_clock(stream: Stream, media: Media) -> Stream:
    """As `FrameReader.at` does, take the last frame that starts by `NEAREST` of a frame after N."""
    picture = media.picture
    if picture.interlaced:
        stream = stream.filter("bwdif", mode="send_frame")
    shift_seconds = (0.5 - NEAREST) / picture.rate - media.start_seconds
    return (
        stream.filter("settb", "1/10000000")
        .filter("setpts", f"PTS+({round(shift_seconds * 10**7)})")
        .filter("fps", fps=str(picture.rate), start_time=0, round="near")
        .filter("tpad", stop=math.ceil(2 * picture.rate), stop_mode="clone")
        .filter("trim", end_frame=media.frame_count())
    )
