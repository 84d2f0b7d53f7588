"""Observing a stretch of a recording in one streamed pass."""

from collections.abc import Iterable
from contextlib import closing

import cv2
import numpy as np

from shotcaller.arrays import Pixels
from shotcaller.media.spheres import Panorama
from shotcaller.overlap import Report, ahead
from shotcaller.piloting.observe.detector import Detector
from shotcaller.piloting.observe.lookout import Lookout
from shotcaller.piloting.observe.movers import MoverFinder
from shotcaller.piloting.observe.observations import STILLS, Observations
from shotcaller.piloting.observe.record import Record
from shotcaller.piloting.observe.snapshot import Snapshot
from shotcaller.piloting.observe.ticks import ticks
from shotcaller.piloting.observe.tracker import Tracker
from shotcaller.piloting.recording import Recording
from shotcaller_inference.backend import Backend

STILL_WIDTH = 1440
# Enough for decoding to carry on through a call of the detector, within a bound on memory.
BUFFERED_PIXELS = 50_000_000


def observe(
    recording: Recording,
    frames: range,
    panoramas: Iterable[Panorama],
    backend: Backend,
    report: Report,
) -> Observations:
    """`panoramas` are those of `frames`, and `report` is told the share that is done."""
    tracker, lookout, record = Tracker(), Lookout(Detector(backend)), Record()
    turns, movers = np.zeros((len(frames), 3), np.float32), MoverFinder()
    tick_frames: list[int] = []
    scene_starts, travel, calm_yaw, stills = [], [], [], {}
    moments = (np.arange(STILLS) + 0.3) / STILLS * recording.frame_count
    pixels = max(media.picture.width * media.picture.height for media in recording.footage.values())
    depth = int(np.clip(BUFFERED_PIXELS // pixels, 1, 8))
    stream = ticks(panoramas, recording.rate, frames.start, turns)
    with closing(ahead(stream, depth)) as buffered:
        for tick in buffered:
            report((tick.frame - frames.start) / len(frames))
            if tick.starts_scene:
                scene_starts.append(tick.frame)
                movers = MoverFinder()
            tracker.advance(tick)
            tracker.take_movers(movers.step(tick), tick.seconds)
            tracker.take_detections(lookout.look(tick, tracker.tracks))
            tracker.tidy()
            record.add(tracker.tracks)
            last = tick_frames[-1] if tick_frames else frames.start - 1
            if ((last < moments // 1) & (moments // 1 <= tick.frame)).any():
                stills[tick.frame] = still_of(tick.snapshot)
            tick_frames.append(tick.frame)
            travel.append(np.linalg.norm(tick.travel))
            calm_yaw.append(richest_yaw(tick.snapshot.pyramid.levels[-1]))
    return Observations(
        turns=turns,
        scene_starts=np.array(scene_starts),
        tick_frames=np.array(tick_frames),
        travel=np.array(travel, np.float32),
        calm_yaw=np.array(calm_yaw, np.float32),
        objects=record.objects(),
        appearances=record.appearances(),
        still_frames=np.array(list(stills), int),
        stills=np.array(list(stills.values()), bytes),
    )


def still_of(snapshot: Snapshot) -> bytes:
    rgb = snapshot.panorama_rgb(STILL_WIDTH)
    return cv2.imencode(".jpg", rgb[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()


def richest_yaw(thumbnail: Pixels) -> float:
    """Where the horizon has most detail, with a lean toward the way the camera was pointed."""
    height, width = thumbnail.shape
    band = thumbnail[height // 3 : -height // 3]
    detail = np.abs(cv2.Laplacian(band, cv2.CV_32F)).sum(axis=0) + 1
    yaws = (np.arange(width) + 0.5) * 360 / width - 180
    in_view = np.convolve(np.tile(detail, 3), np.hanning(width // 3), "same")[width:-width]
    return float(yaws[(in_view * (1 + 0.2 * np.cos(np.radians(yaws)))).argmax()])
