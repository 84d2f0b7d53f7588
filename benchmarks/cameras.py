"""Camera files: how true their pictures are, and how fast they render beside FFmpeg's v360.

python benchmarks/cameras.py prepare|quality|speed [PROJECTION...]

The timed clips are the real GoPro MAX frames, still but with moving grain, in each projection.
"""

import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
from doors import command, timed
from inputs import DATA, made_once

from shotcaller.geometry import lens
from shotcaller.media.panorama import recognise_panorama
from shotcaller.media.probe import probe
from shotcaller.media.projections.calibration import calibrate
from shotcaller.media.spheres import PanoramaReader, layout_of
from tests.support.cameras import from_stills, psnr, views_of
from tests.support.programs import ffmpeg

FORMATS = DATA / "sphere/formats"
MAX = FORMATS / "gopro_max"
RATE, SECONDS, LOOP_FRAMES = 30, 4, 10
V360 = {
    "equirectangular": ("e", "w=3840:h=1920", ""),
    "cubemap": ("c3x2", "w=2880:h=1920", ""),
    "eac": ("eac", "w=3840:h=2160", ""),
    "dual-fisheye": ("dfisheye", "w=3840:h=1920:h_fov=195:v_fov=195", ":ih_fov=195:iv_fov=195"),
}
TIMED = (*V360, "gopro-max")


def clip_of(projection):
    def make(folder):
        stills, shape = sorted(MAX.glob("5_6k*.jpg")), "null"
        if projection in V360:
            stills = [MAX / "3k_STITCHED_GS018423_1.jpg"]
            shape = "v360=e:{}:{},setsar=1".format(*V360[projection])
        inputs = [part for still in stills for part in ("-r", RATE, "-i", still)]
        maps = [part for index in range(len(stills)) for part in ("-map", index)]
        grain = f"{shape},format=yuv420p,loop={LOOP_FRAMES - 1}:1,noise=c0s=4:c0f=t"
        coding = "-preset", "ultrafast", "-b:v", "40M", "-maxrate", "40M", "-bufsize", "20M"
        ffmpeg(*inputs, *maps, "-vf", grain, *coding, folder / "loop.mp4")
        loops = "-stream_loop", SECONDS * RATE // LOOP_FRAMES - 1
        ffmpeg(*loops, "-i", folder / "loop.mp4", "-map", 0, "-c", "copy", folder / "clip.mp4")

    return made_once(f"cameras-{projection}", make) / "clip.mp4"


def prepare(_, projections):
    for projection in projections:
        clip_of(projection)


def speed(scratch, projections):
    last = SECONDS * RATE - 1
    (scratch / "path.csv").write_text(f"frame,yaw,pitch,fov\n0,40,-10,80\n{last},130,10,80\n")
    view = f"yaw=85:h_fov=80:v_fov={lens.scaled_fov(80, 9 / 16)}:w=1920:h=1080"
    for projection in projections:
        clip = clip_of(projection)
        ours, peak = command("render", clip, "--path", "path.csv", "-o", "ours.mp4", cwd=scratch)
        if projection in V360:
            name, _, lenses = V360[projection]
            job = "-vf", f"v360={name}:flat:cubic:{view}{lenses}", "-preset", "veryfast", "-crf", 18
            other, (theirs, _) = (
                "fixed v360",
                timed("ffmpeg", "-i", clip, *job, "-y", scratch / "b.mp4"),
            )
        else:
            other, (theirs, _) = (
                "bare decode",
                timed("ffmpeg", "-i", clip, "-map", 0, "-f", "null", "-"),
            )
        print(f"{projection}: {ours:.1f} s, {peak:.0f} MB; {other} {theirs:.1f} s", flush=True)


def quality(scratch, _):
    def whole(clip):
        media = probe(clip)
        with PanoramaReader(media, layout_of(media, recognise_panorama(media))) as reader:
            return reader.at(0).unrolled(0, 2272)

    views = [(yaw, 0, 0, 80) for yaw in (0, 90, 180, -90)] + [(0, -90, 0, 80), (0, 90, 0, 80)]
    for frame in (1, 2):
        tracks = [MAX / f"3k_track{track}_GS018423_{frame}.jpg" for track in (0, 5)]
        stitched = MAX / f"3k_STITCHED_GS018423_{frame}.jpg"
        pair = [
            from_stills(scratch / f"{frame}.360", *tracks, frames=len(views)),
            from_stills(scratch / f"{frame}.mp4", stitched, frames=len(views)),
        ]
        ours, theirs = map(whole, pair)
        seams = [psnr(ours[:, x - 20 : x + 20], theirs[:, x - 20 : x + 20]) for x in (568, 1704)]
        shift, _ = cv2.phaseCorrelate(*(np.float32(image[300:800]) for image in (ours, theirs)))
        seen = map(psnr, *(views_of(clip, views, "640x360", "gray") for clip in pair))
        print(f"MAX frame {frame}: {psnr(ours, theirs):.1f} dB; overlaps {np.round(seams, 1)};")
        print(f"  views {np.round(list(seen), 1)}; the reference lies {np.round(shift, 2)} px off")
    for names in (["gear360*"], ["insta360_air*"], ["gopro_fusion/BK*", "gopro_fusion/FR*"]):
        image = np.hstack([cv2.imread(str(next(FORMATS.glob(name))), 0) for name in names])
        small = np.float32(cv2.resize(image, (1920, 960), interpolation=cv2.INTER_AREA))
        flipped = np.hstack([small[:, :960], small[::-1, 960:]])
        found, wrong = (calibrate([each], image.shape[1] / len(image)) for each in (small, flipped))
        print(f"{names[0]}: {found}; with one lens flipped {wrong.agreement:.2f}, {wrong.is_sound}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        case = {each.__name__: each for each in (prepare, quality, speed)}[sys.argv[1]]
        case(Path(name), sys.argv[2:] or TIMED)
