"""Build the pilot's test sets: `python benchmarks/pilot_clips.py DATA OUT`.

OUT gets `tuning/` and `held-out/`, each with three folders for `shotcaller evaluate pilot`:
`real` (clips as they are), `turned` (the same, through known rotations) and `composited`
(a real dancer on known paths over real panoramas).
"""

import shutil
import sys
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from pathlib import Path

import av
import cv2
import numpy as np

from shotcaller.geometry import sphere
from shotcaller.geometry.maps import turn_map
from shotcaller.media.colour import BT601, Colour
from shotcaller.media.encode import Encoding, write_video
from shotcaller.samples.sprites import paste

LABELS = Path(__file__).parent / "labels"
RATE = 30


@dataclass(frozen=True)
class Scene:
    background: str
    yaw: list
    """Evenly spaced over the clip, as are `pitch` and `height`."""
    pitch: list
    height: list
    still_people: tuple = ()
    """The yaw, pitch and height of each."""
    shake_degrees: float = 0.0
    first_frame: int = 100
    seconds: float = 8.0


SCENES = {
    "tuning": {
        "seam": Scene("rooitou_park_1k", [140, 180, 230], [-8], [30]),
        "small_and_statue": Scene(
            "potsdamer_platz_1k", [-60, -20, 30], [-5], [16], ((120, -15, 60),)
        ),
        "fast": Scene("outdoor_3", [0, 90, 200, 280, 300], [-5, -12, -8], [22, 34, 24]),
        "shaken": Scene(
            "venice_sunset_1k", [40, 40, 70, 110], [-10], [32], ((-90, -12, 45),), 3, 400
        ),
        "underfoot": Scene("empty_warehouse_01_1k", [20, 30, 50], [-45, -70, -80, -80], [24]),
    },
    "held-out": {
        "there_and_back": Scene(
            "adams_place_bridge_1k", [-150, -200, -170, -120], [-9], [28], (), 0, 300
        ),
        "crossing": Scene("kiara_1_dawn_1k", [-50, 0, 50], [-10], [30], ((0, -14, 48),), 0, 520),
        "on_the_spot": Scene("forest_slope_1k", [75], [-6], [26], ((-40, -15, 55),), 0, 640),
        "far": Scene("outdoor_9", [100, 130, 175, 210], [-2], [10, 13], ((-30, -10, 40),), 0, 200),
        "orbit_shaken": Scene("immenstadter_horn_1k", [0, 80, 160, 240], [-14], [36], (), 4, 720),
        "approach": Scene(
            "outdoor_12", [-100, -90, -60, 0], [-3, -8, -20], [14, 28, 60], (), 1, 40
        ),
        "jump": Scene(
            "outdoor_15", [30, 60, 100, 140, 160], [-12, -10, 22, -10, -12], [24], (), 0, 440
        ),
    },
}


def frames_of(path, start=0, stop=None):
    with av.open(path) as container:
        for frame in islice(container.decode(video=0), start, stop):
            yield frame.to_ndarray(format="rgb24")


def save(path, images, size, rate, labels):
    frames = (
        av.VideoFrame.from_ndarray(image, "rgb24").reformat(format="yuv420p") for image in images
    )
    encoding = Encoding("superfast", 21)
    write_video(
        path, frames, size=size, rate=Fraction(rate), colour=Colour(BT601), encoding=encoding
    )
    header = "frame,yaw,pitch,width,height"
    np.savetxt(
        path.with_suffix(".csv"), labels, ["%d"] + ["%.2f"] * 4, ",", header=header, comments=""
    )


def turn(image, rotation):
    maps = turn_map(rotation, image.shape[1])
    return cv2.remap(image, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)


def shake(seconds, degrees):
    return (
        degrees
        * (np.sin(9.0 * seconds) + 0.6 * np.sin(17.3 * seconds + 1) + np.sin(2.1 * seconds))
        / 1.6
    )


def keyed(image):
    """The dancer off the blue screen, cropped to her outline, as RGBA."""
    red, green, blue = image.astype(np.float32).transpose(2, 0, 1)
    alpha = np.clip((70 - (blue - np.maximum(red, green))) / 40, 0, 1)
    _, labels, stats, _ = cv2.connectedComponentsWithStats((alpha > 0.5).astype(np.uint8))
    body = 1 + stats[1:, cv2.CC_STAT_AREA].argmax()
    left, top, width, height = stats[body, :4]
    alpha *= cv2.dilate((labels == body).astype(np.uint8), None)
    rgba = np.dstack([red, green, np.minimum(blue, np.maximum(red, green) + 10), 255 * alpha])
    return rgba[top : top + height, left : left + width].astype(np.uint8)


def eased(values, count):
    line = np.interp(np.linspace(0, 1, count), np.linspace(0, 1, len(values)), values)
    return cv2.GaussianBlur(line[None], (0, 0), RATE / 3, borderType=cv2.BORDER_REPLICATE)[0]


def composite(data, scene, path, width=1920):
    source = cv2.imread(str(data / "sphere/backgrounds" / f"{scene.background}.jpg"))
    background = cv2.resize(source[..., ::-1], (width, width // 2), interpolation=cv2.INTER_CUBIC)
    count, dancer = round(scene.seconds * RATE), data / "people/dancer_bluescreen.mp4"
    statue = keyed(next(frames_of(dancer)))[..., [1, 2, 0, 3]]
    statue[..., :3] = np.minimum(statue[..., :3] * [1.3, 1.1, 1.0] + [50, 35, 20], 255)
    for yaw, pitch, height in scene.still_people:
        paste(background, statue, yaw, pitch, height)
    poses = [
        keyed(image) for image in frames_of(dancer, scene.first_frame, scene.first_frame + count)
    ]
    yaws, pitches, heights = (
        eased(values, count) for values in (scene.yaw, scene.pitch, scene.height)
    )
    heights *= [len(pose) / len(statue) for pose in poses]
    widths = heights * [pose.shape[1] / len(pose) for pose in poses]
    shaken = shake(np.arange(count) / RATE, scene.shake_degrees)

    def images():
        for pose, yaw, pitch, height, jolt in zip(
            poses, yaws, pitches, heights, shaken, strict=True
        ):
            image = turn(background, sphere.orientation(jolt, 0)) if jolt else background.copy()
            paste(image, pose, yaw + jolt, pitch, height)
            yield image

    labels = np.column_stack(
        [np.arange(count), sphere.wrap(yaws + shaken), pitches, widths, heights]
    )
    save(path, images(), (width, width // 2), RATE, labels)


def turned_copy(clip, labels_path, path, variant):
    """Put the subject on the seam and shake, or spin the camera, or lean it over."""
    labels = np.loadtxt(labels_path, delimiter=",", skiprows=1)
    with av.open(clip) as container:
        video = container.streams.video[0]
        rate, width = video.average_rate, min(video.width, 1280) // 4 * 4
    images = [
        cv2.resize(image, (width, width // 2), interpolation=cv2.INTER_AREA)
        for image in frames_of(clip)
    ]
    seconds = np.arange(len(images)) / float(rate)
    rotations = [
        sphere.orientation(180 - labels[:, 1].mean() + shake(seconds, 2.5), 0),
        sphere.orientation(25 * seconds, 0),
        sphere.orientation(90 + 0 * seconds, 12, 8),
    ][variant % 3]
    moved = sphere.turned(rotations[labels[:, 0].astype(int)], sphere.direction(*labels[:, 1:3].T))
    labels[:, 1:3] = np.column_stack(sphere.angles(moved))
    save(path, map(turn, images, rotations), (width, width // 2), rate, labels)


def build(data, out):
    for split, scenes in SCENES.items():
        real, turned, composited = (out / split / name for name in ("real", "turned", "composited"))
        for folder in (real, turned, composited):
            folder.mkdir(parents=True, exist_ok=True)
        public = [data / "sphere/labelled/bus_stop.csv"] if split == "held-out" else []
        for index, labels in enumerate([*sorted((LABELS / split).glob("*.csv")), *public]):
            clip = next(p for p in data.glob(f"sphere/*/{labels.stem}.*") if p.suffix != ".csv")
            shutil.copyfile(clip, real / clip.name)
            shutil.copyfile(labels, real / labels.name)
            turned_copy(clip, labels, turned / f"{clip.stem}.mp4", index)
        for name, scene in scenes.items():
            composite(data, scene, composited / f"{name}.mp4")


if __name__ == "__main__":
    build(Path(sys.argv[1]), Path(sys.argv[2]))
