"""A filmstrip: one row of pictures, each from the middle of its share of the file."""

from pathlib import Path

import ffmpeg

from shotcaller.media.probe import Media
from shotcaller_workers.previews.browser import fitted, plain_picture
from shotcaller_workers.previews.process import footage_input, run

FILMSTRIP_FRAMES = 12
FILMSTRIP_PIXELS = 480 * 270


def write_filmstrip(
    media: Media, target: Path, count: int = FILMSTRIP_FRAMES, *, keyframes_only: bool = False
) -> None:
    size = fitted(media.picture, FILMSTRIP_PIXELS)
    last = max(media.duration - 1.5 / media.picture.rate, 0)
    rough = {"noaccurate_seek": None, "skip_frame": "nokey"} if keyframes_only else {}
    tiles = []
    for index in range(count):
        # The microseconds tell the inputs apart, since ffmpeg-python merges equal ones.
        at = f"{(index + 0.5) / count * last:.3f}{index:03}" if last else f"{-index}us"
        source = footage_input(media, ss=at, threads=1, **rough)[str(media.picture.stream)]
        first = source.filter("trim", end_frame=1).filter("setpts", 0)
        tiles.append(plain_picture(first, media.picture, size))
    jpeg = {"in_color_matrix": "bt709", "out_color_matrix": "bt601", "out_range": "pc"}
    row = ffmpeg.filter(tiles, "hstack", inputs=count) if count > 1 else tiles[0]
    options = {"frames:v": 1, "q:v": 4, "update": 1, "pix_fmt": "yuvj420p"}
    run(row.filter("scale", **jpeg).output(f"file:{target}", **options), media, target)
