"""A small picture from each camera that the plan frames for itself."""

from contextlib import closing

import av

from shotcaller.multicam.recording import Recording
from shotcaller.rendering.picture import Programme
from shotcaller.timeline.angles import through
from shotcaller.timeline.plan import Plan, Shot


def stills_of(plan: Plan, recording: Recording, box: tuple[int, int]) -> dict[str, av.VideoFrame]:
    """They fit in `box`. Each is the frame after the one before, so the file is sought once."""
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
