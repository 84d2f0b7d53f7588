"""`overview.png`: a frame from each camera beside its shots, over who speaks and the attention."""

from contextlib import closing

import av
import cv2
import numpy as np
from PIL import Image

from shotcaller.arrays import Bools, Floats
from shotcaller.media.colour import Colour, Converter
from shotcaller.media.frames import FrameReader
from shotcaller.multicam.attend.conversation import Conversation
from shotcaller.multicam.recording import Recording
from shotcaller.multicam.steps import own_span
from shotcaller.rendering.panes import Layer, compose
from shotcaller.rendering.picture import Programme
from shotcaller.rendering.sheet import (
    FAINT,
    HEADING,
    LANE,
    MARGIN,
    PALETTE,
    RIGHT,
    Rgb,
    Sheet,
    clock,
)
from shotcaller.timeline.angles import through
from shotcaller.timeline.cast import SCREENS, Camera
from shotcaller.timeline.plan import Plan, Shot

LEFT = MARGIN + 250
THUMBNAIL = (96, 54)
CAMERA_ROW, PERSON_ROW = 60, 44
GROUP, SCREEN = (176, 184, 200), (240, 226, 170)


def draw_overview(plan: Plan, recording: Recording, conversation: Conversation) -> Image.Image:
    cast = recording.cast
    screens = [name for name in SCREENS if any(name in camera.shows for camera in cast.cameras)]
    height = 3 * HEADING + 2 * MARGIN + CAMERA_ROW * len(cast.cameras)
    sheet = _Sheet(height + PERSON_ROW * (len(cast.people) + len(screens)), recording)
    minutes = float(plan.frame_count / plan.rate) / 60
    pace = f"{(len(plan.shots) - 1) / minutes:.1f} cuts a minute"
    sheet.heading(
        "Shots", f"{len(plan.shots)} in {clock(60 * minutes)}, {pace}, {plan.style.name} style"
    )
    stills = _framed_stills(plan, recording, THUMBNAIL)
    for camera in cast.cameras:
        sheet.camera_row(plan, camera, stills.get(camera.name))
    sheet.heading("Speech and attention", "bars: speaking; area: how much the room attends")
    for index, name in enumerate([*cast.names, *SCREENS]):
        if index < len(cast.people):
            speech, colour = conversation.speech[:, index], PALETTE[index]
            sheet.target_row(name, conversation.attention[:, index], speech, colour)
        elif name in screens:
            sheet.target_row(name, conversation.attention[:, index], None, SCREEN)
    sheet.time_axis()
    return sheet.image


class _Sheet(Sheet):
    def __init__(self, height: int, recording: Recording) -> None:
        super().__init__(height, LEFT, float(recording.frame_count / recording.rate))
        self._recording = recording

    def camera_row(self, plan: Plan, camera: Camera, still: av.VideoFrame | None) -> None:
        """The lane is drawn only where the camera has a picture."""
        recording, top = self._recording, self.top
        pieces = recording.pieces(camera.name)
        own = {piece.id for piece in pieces}
        shots = [s for s in plan.shots if s.source in own and s.camera in (None, camera.name)]
        colour = SCREEN if not camera.people else GROUP
        if len(camera.shows) == len(camera.people) == 1:
            colour = PALETTE[recording.cast.names.index(camera.shows[0])]
        for frames in map(recording.frames_of, pieces):
            self._bar(frames.start, frames.stop, LANE, 0)
        for shot in shots:
            self._bar(shot.start, shot.end, colour, 8)
        if pieces and not still:
            media = recording.footage[pieces[0].id]
            with FrameReader(media) as reader:
                frame = reader.near(sum(own_span(pieces[0])) / 2)
            layer = Layer(frame, media.picture, Converter(media.picture.colour, Colour()))
            still = compose([layer], THUMBNAIL, "linear")
        if still:
            colours = still.to_ndarray(format="rgb24", src_colorspace="itu709")
            self.image.paste(Image.fromarray(colours), (MARGIN, top))
        share = sum(shot.end - shot.start for shot in shots) / plan.frame_count
        left = MARGIN + THUMBNAIL[0] + 12
        self.label(camera.name, left, top + 24, LEFT - 8)
        self.draw.text((left, top + 44), f"{share:.0%} of the edit", FAINT, self.small, "ls")
        self.top += CAMERA_ROW

    def target_row(self, name: str, attention: Floats, speech: Bools | None, colour: Rgb) -> None:
        height, bar = PERSON_ROW - 6, 9
        lane = np.full((height, RIGHT - LEFT, 3), LANE, float)
        reach = np.arange(height - bar, 0, -1)[:, None] <= _across(attention) * (height - bar)
        lane[: height - bar][reach] = 0.45 * np.array(colour) + 0.55 * np.array(LANE)
        if speech is not None:
            lane[height - bar + 2 :] += _across(speech)[:, None] * np.subtract(colour, LANE)
        self.image.paste(Image.fromarray(lane.astype(np.uint8)), (LEFT, self.top))
        self.label(name, MARGIN, self.top + 25, LEFT - 8)
        self.top += PERSON_ROW

    def _bar(self, start: int, end: int, colour: Rgb, inset: int) -> None:
        count = self._recording.frame_count
        left, right = (LEFT + (RIGHT - LEFT) * min(frame / count, 1) for frame in (start, end))
        box = left, self.top + inset, max(right - 1, left), self.top + THUMBNAIL[1] - 1 - inset
        self.draw.rectangle(box, colour)


def _across(values: Floats | Bools) -> Floats:
    """One value for each pixel of a lane."""
    row = values.astype(np.float32)[None]
    return np.asarray(cv2.resize(row, (RIGHT - LEFT, 1), interpolation=cv2.INTER_AREA)[0], float)


def _framed_stills(
    plan: Plan, recording: Recording, box: tuple[int, int]
) -> dict[str, av.VideoFrame]:
    """Of the cameras that the plan frames for itself, to fit in `box`.

    Each is the frame after the one before, so the file is sought once.
    """
    scale = min(side / whole for side, whole in zip(box, plan.size, strict=True))
    size = [max(2 * round(side * scale / 2), 2) for side in plan.size]
    shots = {}
    for index, (camera, panes) in enumerate((plan.angles or {}).items()):
        frames = recording.frames_of(plan.source(panes[0].source))
        frame = min(frames.start + len(frames) // 2 + index, max(frames.stop - 1, 0))
        if frames:
            shots[camera] = through(Shot(source=panes[0].source, start=frame, end=frame + 1), panes)
    if not shots:
        return {}
    cameras = sorted(shots, key=lambda camera: shots[camera].start)
    strip = plan.model_copy(update={"size": tuple(size), "shots": [shots[c] for c in cameras]})
    with closing(Programme(strip, recording.footage).frames("linear")) as drawn:
        return dict(zip(cameras, drawn, strict=True))
