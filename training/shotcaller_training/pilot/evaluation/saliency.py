"""Boolean map saliency (Zhang and Sclaroff, 2013): what stands out is what is surrounded."""

import cv2
import numpy as np

from shotcaller.arrays import Floats, Pixels
from shotcaller.geometry import sphere
from shotcaller.piloting.direct.stage import Stage
from shotcaller.piloting.observe.snapshot import Pyramid, Snapshot
from shotcaller.piloting.recording import Recording

WIDTH = 360
THRESHOLD_STEP = 24
OPENING, DILATION = np.ones((3, 3), np.uint8), np.ones((5, 5), np.uint8)


def box_saliency(stage: Stage, recording: Recording) -> Floats:
    """The highest saliency inside each object's box."""
    worth, frames = np.zeros(len(stage.objects)), stage.observations.tick_frames.tolist()
    yaws, pitches = sphere.angles(stage.objects["direction"])
    halves = stage.objects["size"].astype(float) / 2
    halves[:, 0] /= np.cos(np.radians(pitches)).clip(min=0.2)
    for tick, panorama in enumerate(recording.panoramas(frames)):
        if len(rows := stage.rows(range(tick, tick + 1))):
            salience = saliency(Snapshot(panorama, Pyramid([])).panorama_rgb(WIDTH))
        for row in rows:
            across, down = halves[row] + 1
            band = salience[max(int(90 - pitches[row] - down), 0) : int(90 - pitches[row] + down)]
            columns = np.arange(-across, across) + yaws[row] + 180
            worth[row] = band[:, columns.astype(int) % WIDTH].max()
    return worth


def saliency(rgb: Pixels) -> Floats:
    total = np.zeros(rgb.shape[:2], np.float32)
    for channel in cv2.split(cv2.cvtColor(rgb, cv2.COLOR_RGB2Lab)):
        channel = cv2.normalize(channel, channel, 0, 255, cv2.NORM_MINMAX)
        for threshold in range(THRESHOLD_STEP // 2, 255, THRESHOLD_STEP):
            for figure in (channel > threshold, channel <= threshold):
                opened = cv2.morphologyEx(figure.view(np.uint8), cv2.MORPH_OPEN, OPENING)
                # Figure that reaches the border is ground, so the border is flooded away.
                framed = cv2.copyMakeBorder(opened, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=1)
                cv2.floodFill(framed, None, (0, 0), 0)
                surrounded = cv2.dilate(framed[1:-1, 1:-1], DILATION)
                total += surrounded / np.float32(np.sqrt(cv2.countNonZero(surrounded) + 1))
    return np.asarray(cv2.GaussianBlur(total, (0, 0), 4))
