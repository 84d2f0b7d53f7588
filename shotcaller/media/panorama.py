"""Recognising a 360° picture. Many carry no tag and are not 2:1, so the picture itself is asked."""

from collections.abc import Sequence
from contextlib import suppress

import cv2
import numpy as np

from shotcaller.arrays import Floats, Pixels
from shotcaller.errors import InputError
from shotcaller.media.frames import FrameReader, planes
from shotcaller.media.probe import Media
from shotcaller.timeline.plan import Projection

STEREO_TAGS: dict[int | None, Projection] = {1: "side-by-side", 2: "top-bottom"}
EQUIRECTANGULAR_TAG = 0
EXPORT_ADVICE = "export it as a stitched, equirectangular 360° video"


def left_eye(frame_planes: Sequence[Pixels], projection: Projection | None) -> list[Pixels]:
    """The one panorama that a stereo pair is directed and rendered from."""
    if projection == "top-bottom":
        return [plane[: len(plane) // 2] for plane in frame_planes]
    if projection == "side-by-side":
        return [plane[:, : plane.shape[1] // 2] for plane in frame_planes]
    return list(frame_planes)


def recognise_panorama(media: Media, *, trust_shape: bool = False) -> Projection:
    """How the file holds its sphere. With `trust_shape`, any 2:1 picture is taken for one."""
    picture = media.picture
    if media.path.suffix.lower() in (".360", ".insv"):
        raise InputError(f"{media.path}: an unstitched camera file; {EXPORT_ADVICE}")
    if picture.spherical_tag not in (None, EQUIRECTANGULAR_TAG):
        raise InputError(f"{media.path}: tagged as a cube map or a partial sphere; {EXPORT_ADVICE}")
    if min(picture.width, picture.height) < 32:
        raise InputError(f"{media.path}: too small to be a 360° video")
    with FrameReader(media) as reader:
        opening = _samples(reader, media, [0])
        # One frame can show that this is a plain sphere, but not that it is anything else.
        with suppress(InputError):
            if opening and _layout(media, opening, trust_shape) == "equirectangular":
                return "equirectangular"
        return _layout(media, opening + _samples(reader, media, [0.4, 0.8]), trust_shape)


def _layout(media: Media, coloured: list[Floats], trust_shape: bool) -> Projection:
    picture = media.picture
    samples = [np.ascontiguousarray(sample[..., 0]) for sample in coloured]
    layout = STEREO_TAGS.get(picture.stereo_tag) or _stereo_layout(coloured)
    eyes = [left_eye([sample], layout)[0] for sample in samples]
    if eyes and all(_shows_lens_circles(sample) for sample in samples):
        raise InputError(f"{media.path}: shows unstitched fisheye circles; {EXPORT_ADVICE}")
    aspect = picture.aspect * {"top-bottom": 2, "side-by-side": 0.5}.get(layout, 1)
    two_to_one = abs(aspect - 2) < 0.04
    tagged = picture.spherical_tag is not None
    if not eyes or (trust_shape and two_to_one):
        is_sphere = tagged or two_to_one or trust_shape
    else:
        seam = min(_seam_mismatch(eye) for eye in eyes)
        poles = np.median([_pole_variation(eye) for eye in eyes], axis=0)
        if tagged or two_to_one:
            # A tag can outlive a reframing, and a mesh projection is reported as a full sphere.
            is_sphere = seam < 0.6 or poles.max() < 0.2
        else:
            plausible = aspect > 1.3 or layout != "equirectangular"
            joins = seam < 0.3 or (seam < 0.6 and poles.max() < 0.7)
            is_sphere = plausible and joins and poles.min() < 0.2
    if not is_sphere:
        raise InputError(
            f"{media.path}: not a 360° video: its edges do not join into a sphere. If it is flat "
            "or 180° footage, or a mesh projection, the pilot cannot use it; if it is a full "
            "equirectangular sphere, give --projection"
        )
    return layout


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
