"""Virtual cameras as files, so that an editor can recut them as if they had been filmed."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from shotcaller.errors import InputError
from shotcaller.media.probe import Media
from shotcaller.multicam.recording import Recording, reopen_recording
from shotcaller.multicam.setup.names import folded, unique
from shotcaller.outputs import replacing
from shotcaller.progress import Progress
from shotcaller.rendering.mix import mix_of
from shotcaller.rendering.video import check_video_target, render_video
from shotcaller.timeline.angles import camera_of, through
from shotcaller.timeline.plan import Mix, Plan, Shot, Source

FOLDER_NAME = "angles"


def as_filmed(plan: Plan, footage: Mapping[str, Media], folder: Path, progress: Progress) -> Plan:
    """Render each of the plan's `angles` for the whole recording, and give the same edit as a cut
    between those files. What an earlier file already shows is copied, and not drawn."""
    if not plan.angles or not plan.cast:
        raise InputError("the plan has no virtual cameras to render")
    recording = reopen_recording(plan, plan.cast, footage)
    takes: dict[Source, list[Shot]] = {}
    taken = {folded(source.id) for source in plan.sources}
    for camera, panes in plan.angles.items():
        for run in _runs(recording, camera):
            name = _file_stem(camera, taken)
            path = (folder / FOLDER_NAME / f"{name}.mp4").absolute()
            check_video_target(path, [source.path for source in plan.sources])
            source = Source(
                id=name, path=path, offset=float(run[0].start / plan.rate), camera=camera
            )
            takes[source] = [through(shot, panes) for shot in run]
    for done, (source, shots) in enumerate(takes.items()):

        def report(_: str, share: float, done: int = done) -> None:
            progress("Rendering the cameras", (done + share) / len(takes))

        with replacing(source.path) as draft:
            take = plan.with_settings(shots=shots, sound=Mix())
            render_video(take, footage, draft, report, earlier=[source.path])

    def recut(shot: Shot) -> Shot:
        for source, run in takes.items():
            if source.camera == camera_of(plan, shot) and run[0].start <= shot.start < run[-1].end:
                return Shot(source=source.id, start=shot.start, end=shot.end, reason=shot.reason)
        return shot

    shots, mix = [*map(recut, plan.shots)], mix_of(plan, footage)
    used = {shot.source for shot in shots} | {track.source for track in mix.tracks}
    replaced = {pane.source for panes in plan.angles.values() for pane in panes} - used
    sources = [*(source for source in plan.sources if source.id not in replaced), *takes]
    return Plan(rate=plan.rate, size=plan.size, sources=sources, shots=shots, sound=mix)


def _runs(recording: Recording, camera: str) -> Iterator[list[Shot]]:
    """A camera's unbroken stretches, each as a shot for each of its files."""
    run: list[Shot] = []
    for piece in sorted(recording.pieces(camera), key=lambda p: recording.frames_of(p).start):
        frames = recording.frames_of(piece)
        start = max(frames.start, run[-1].end if run else 0)
        if start < (end := min(frames.stop, recording.frame_count)):
            if run and run[-1].end < start:
                yield run
                run = []
            run.append(Shot(source=piece.id, start=start, end=end))
    if run:
        yield run


def _file_stem(camera: str, taken: set[str]) -> str:
    """Safe on any file system, and added to `taken`."""
    wish = re.sub(r"[^\w+]+", "-", camera).strip("-")[:50] or "camera"
    stem = wish + unique(folded(wish), taken).removeprefix(folded(wish))
    taken.add(folded(stem))
    return stem
