"""360° files that cannot be made into a true picture here, and the export to make of each."""

from shotcaller.errors import InputError
from shotcaller.media.boxes import has_insta360_trailer
from shotcaller.media.probe import Media
from shotcaller.media.projections.cube import MAX_OVERLAPS

EQUIRECTANGULAR_TAG, CUBEMAP_TAG, RECTILINEAR_TAG = 0, 1, 4
AS_SPHERE = "as an equirectangular 360° video"
OWN_APP = f"Export it from the camera's own app {AS_SPHERE}"
REASONS = {
    "insta360": "an Insta360 camera file, which needs its own calibration and gyro data. "
    f"Export it from Insta360 Studio {AS_SPHERE}",
    "gopro": "a GoPro 360° file, but not in the original MAX's 5.6K or 3K layout; it may be "
    f"from a MAX 2. Export it from GoPro Player {AS_SPHERE}",
    "one track": "one of a GoPro MAX's two video tracks, and so half of a sphere. Give the .360 "
    f"file as the camera wrote it, or export that from GoPro Player {AS_SPHERE}",
    "two tracks": f"holds each unstitched lens in a track of its own. {OWN_APP}",
    "mesh": "a mesh projection, as VR180 cameras write. If it covers the whole sphere, export it "
    f"{AS_SPHERE}; if not, export a flat video from a VR180 editor",
    "part": "covers only part of the sphere, as VR180 does. The pilot needs all of it "
    f"{AS_SPHERE}; from VR180, export a flat video in the camera's own app",
    "stereo cube": f"a stereo cube map. Export it, or one eye of it, {AS_SPHERE}",
    "seam": "shows two unstitched fisheye circles whose edges could not be matched, so a stitch "
    f"would be wrong. {OWN_APP}",
    "sideways": "shows two unstitched fisheye circles in a frame that is not 2:1, from a camera "
    f"that may store them on their sides. {OWN_APP}, or set the projection to dual-fisheye",
}


class UnstitchedError(InputError):
    """The file is immersive footage, and so no use as a flat picture either."""


def refusal(media: Media, reason: str) -> UnstitchedError:
    return UnstitchedError(f"{media.path}: {REASONS[reason]}")


def is_gopro_max(media: Media) -> bool:
    picture = media.picture
    return picture.twin_stream is not None and (picture.width, picture.height) in MAX_OVERLAPS


def check_container(media: Media) -> None:
    """Refuse what the headers alone give away. A stitched export may keep a camera's suffix."""
    picture, suffix = media.picture, media.path.suffix.lower()
    if picture.spherical_tag not in (None, EQUIRECTANGULAR_TAG, CUBEMAP_TAG, RECTILINEAR_TAG):
        raise refusal(media, "part")
    if picture.spherical_tag is not None:
        return
    if suffix == ".insv" or has_insta360_trailer(media.path):
        raise refusal(media, "insta360")
    if (picture.width, picture.height) in MAX_OVERLAPS:
        raise refusal(media, "one track")
    twins = picture.twin_stream is not None
    if suffix == ".360" or (twins and abs(picture.aspect - 3.08) < 0.1):
        raise refusal(media, "gopro")
    if twins and abs(picture.aspect - 1) < 0.05:
        raise refusal(media, "two tracks")
