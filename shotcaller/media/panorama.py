"""Recognising a 360° picture. Many carry no tag and are not 2:1, so the picture itself is asked."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from shotcaller.arrays import Floats
from shotcaller.cache import stamp
from shotcaller.errors import InputError
from shotcaller.media.frames import FrameReader, planes
from shotcaller.media.probe import Media, Picture, probe
from shotcaller.media.projections.calibration import Calibration, calibrate, find_circles
from shotcaller.media.projections.cube import Cube
from shotcaller.media.projections.equirectangular import left_eye
from shotcaller.media.unstitched import (
    CUBEMAP_TAG,
    EQUIRECTANGULAR_TAG,
    check_container,
    is_gopro_max,
    refusal,
)
from shotcaller.media.warp import shrunk
from shotcaller.timeline.lenses import Lenses
from shotcaller.timeline.plan import Projection

STEREO_TAGS: dict[int | None, Projection] = {1: "side-by-side", 2: "top-bottom"}
CUBES: tuple[Projection, ...] = ("cubemap-turned", "cubemap", "eac")
CALIBRATION_SHARES = (0.1, 0.3, 0.5, 0.7, 0.9)
CALIBRATION_WIDTH = 1920


def recognise_panorama(media: Media, *, trust_shape: bool = False) -> Projection:
    """How the file holds its sphere. With `trust_shape`, any 2:1 picture is taken for one."""
    if is_gopro_max(media):
        return "gopro-max"
    check_container(media)
    check_size(media)
    with FrameReader(media) as reader:
        opening = _samples(reader, media, [0])
        # One frame can show that this is a plain sphere, but not that it is anything else.
        with suppress(InputError):
            if opening and _layout(media, opening, trust_shape) == "equirectangular":
                return "equirectangular"
        return _layout(media, opening + _samples(reader, media, [0.4, 0.8]), trust_shape)


def check_size(media: Media) -> None:
    if min(media.picture.width, media.picture.height) < 32:
        raise InputError(f"{media.path}: too small to be a 360° video")


def cube_of(picture: Picture, projection: Projection) -> Cube:
    padding = min(max(picture.cube_padding, 0), min(picture.width, picture.height) // 16)
    return Cube(projection, picture.width, picture.height, padding)


def lenses_of(media: Media) -> Lenses:
    check_size(media)
    if not (found := _calibration(media.path, stamp(media.path))).is_sound:
        raise refusal(media, "seam")
    return found.lenses


@lru_cache(maxsize=256)
def _calibration(path: Path, _stamp: str) -> Calibration:
    media = probe(path)
    picture, scale = media.picture, min(CALIBRATION_WIDTH / media.picture.width, 1)
    size = round(picture.width * scale), max(round(picture.height * scale), 32)
    with FrameReader(media) as reader:
        frames = (reader.near(media.duration * share) for share in CALIBRATION_SHARES)
        images = [shrunk(planes(frame)[0], *size).astype(np.float32) for frame in frames]
    return calibrate([image / (4 if picture.deep else 1) for image in images], picture.aspect)


def _layout(media: Media, coloured: list[Floats], trust_shape: bool) -> Projection:
    picture = media.picture
    samples = [np.ascontiguousarray(sample[..., 0]) for sample in coloured]
    stereo = STEREO_TAGS.get(picture.stereo_tag)
    if picture.spherical_tag == CUBEMAP_TAG and stereo:
        raise refusal(media, "stereo cube")
    if not stereo and (cube := _cube_layout(picture, samples)):
        return cube
    if picture.mesh:
        raise refusal(media, "mesh")
    layout = stereo or _stereo_layout(coloured)
    if samples and _is_dual_fisheye(media, samples, layout):
        return "dual-fisheye"
    eyes = [left_eye(sample, layout) for sample in samples]
    aspect = picture.aspect * {"top-bottom": 2, "side-by-side": 0.5}.get(layout, 1)
    two_to_one = abs(aspect - 2) < 0.04
    tagged = picture.spherical_tag == EQUIRECTANGULAR_TAG
    if not eyes or (trust_shape and two_to_one):
        is_sphere = tagged or two_to_one or trust_shape
    else:
        seam = min(_seam_mismatch(eye) for eye in eyes)
        poles = np.median([_pole_variation(eye) for eye in eyes], axis=0)
        # Half a sphere has poles too, but its two edges look opposite ways.
        if layout == "side-by-side" and aspect < 1.3 and seam > 0.3:
            raise refusal(media, "part")
        if tagged or two_to_one:
            # A tag can outlive a reframing.
            is_sphere = seam < 0.6 or poles.max() < 0.2
        else:
            plausible = aspect > 1.3 or layout != "equirectangular"
            joins = seam < 0.3 or (seam < 0.6 and poles.max() < 0.7)
            is_sphere = plausible and joins and poles.min() < 0.2 and any(map(_seam_tells, eyes))
    if not is_sphere:
        raise InputError(
            f"{media.path}: not a 360° video: its edges do not join into a sphere. The pilot "
            "cannot use flat or 180° footage, or one lens's file: export a stitched, "
            "equirectangular 360° video from the camera's own app. If it is one, set the projection"
        )
    return layout


def _cube_layout(picture: Picture, samples: list[Floats]) -> Projection | None:
    """The arrangement whose faces meet at their edges. A tag only speaks for a blank picture."""
    scores = {name: _edge_mismatch(cube_of(picture, name), samples) for name in CUBES}
    best = min(scores, key=scores.__getitem__)
    if picture.spherical_tag == CUBEMAP_TAG:
        return best if scores[best] < 0.8 * scores[CUBES[0]] else CUBES[0]
    return best if scores[best] < 0.35 else None


def _edge_mismatch(cube: Cube, samples: list[Floats]) -> float:
    """Near 0 where the faces continue each other, near 1 where they are unrelated or blank."""
    if not samples:
        return 1.0
    first, second = np.moveaxis(np.array([cube.cut_edges(sample) for sample in samples]), 2, 0)
    distant = np.abs(first - np.roll(second, first.shape[-1] // 2, axis=-1)).mean()
    return float((np.abs(first - second).mean() + 1) / (distant + 1))


def _is_dual_fisheye(media: Media, samples: list[Floats], layout: Projection) -> bool:
    """Refuses circles that cannot be stitched."""
    picture = media.picture
    side_by_side = 1.95 < picture.aspect < 2.15
    if all(map(_shows_lens_circles, samples)) or find_circles(samples, picture.aspect):
        if side_by_side and _calibration(media.path, stamp(media.path)).is_sound:
            return True
        reason = "part" if layout == "side-by-side" else "seam" if side_by_side else "sideways"
        raise refusal(media, reason)
    # Software that writes fisheye pictures may fill the corners, and then the edges nearly join.
    poleless = min(max(_pole_variation(sample)) for sample in samples) > 0.1
    doubtful = side_by_side and poleless and all(map(_breaks_in_the_middle, samples))
    return doubtful and _calibration(media.path, stamp(media.path)).is_sound


def _samples(reader: FrameReader, media: Media, shares: list[float]) -> list[Floats]:
    """Small YUV frames with something in them. Keyframes alone are quick to decode."""
    frames = [reader.near(media.duration * share) for share in shares]
    scale = 4 if media.picture.deep else 1
    small = [
        np.dstack([cv2.resize(p, (512, 256), interpolation=cv2.INTER_AREA) for p in planes(frame)])
        for frame in frames
    ]
    return [image.astype(np.float32) / scale for image in small if image[..., 0].std() > 2 * scale]


def _stereo_layout(samples: list[Floats]) -> Projection:
    if samples and all(_halves_agree(*np.vsplit(sample, 2)) for sample in samples):
        return "top-bottom"
    if samples and all(_halves_agree(*np.hsplit(sample, 2)) for sample in samples):
        return "side-by-side"
    return "equirectangular"


def _halves_agree(first: Floats, second: Floats) -> bool:
    """Whether both hold the same detail. What only varies one way, like a horizon, is no sign."""
    if np.abs(cv2.GaussianBlur(first - second, (0, 0), 4)[..., 1:]).max() > 45:
        return False
    details = []
    for half in (first[..., 0], second[..., 0]):
        detail = cv2.GaussianBlur(half, (0, 0), 2) - cv2.GaussianBlur(half, (0, 0), 12)
        detail -= detail.mean(axis=1, keepdims=True)
        details.append((detail - detail.mean(axis=0)).ravel())
    return min(detail.std() for detail in details) > 1 and bool(np.corrcoef(details)[0, 1] > 0.7)


def _seam_mismatch(image: Floats) -> float:
    """How unlike the two edges are: near 0 for neighbours, near 1 for unrelated columns."""
    left, right = image[:, 0], image[:, -1]
    if max(left.std(), right.std()) < 0.05 * image.std():
        return 1.0  # Bars down the sides match each other, but a sphere has none.
    distant = np.abs(image - np.roll(image, image.shape[1] // 4, axis=1)).mean()
    return float(np.abs(left - right).mean() / (distant + 0.5))


def _breaks_in_the_middle(image: Floats) -> bool:
    middle = image.shape[1] // 2
    steps = np.abs(np.diff(image[:, middle - 8 : middle + 8])).mean(axis=0)
    return bool(steps[7] > 1.7 * np.median(steps))


def _seam_tells(image: Floats) -> bool:
    """A plain wall across a flat picture joins itself too, but would do so anywhere."""
    inward = np.abs(image[:, [0, -1]] - image[:, [16, -17]]).mean()
    return bool(inward > 1.2 * np.abs(image[:, 0] - image[:, -1]).mean() + 0.5)


def _pole_variation(image: Floats) -> tuple[float, float]:
    """The top and bottom rows of a sphere are each one point, so they vary less than the middle."""
    usual = image[len(image) // 4 : -len(image) // 4].std(axis=1).mean() + 1
    return float(image[0].std() / usual), float(image[-1].std() / usual)


def _shows_lens_circles(image: Floats) -> bool:
    """Two circles side by side are black where they curve apart, and lit at their tops."""
    rim = np.r_[2:14, -14:-2]
    between = image[np.ix_(rim, np.r_[0:24, 232:280, -24:0])]
    apexes = image[np.ix_(np.r_[14:26, -26:-14], np.r_[104:152, 360:408])]
    return bool(np.percentile(between, 95) < 40 and np.median(apexes) > between.mean() + 25)
