"""From a plan and its probed footage to the timeline. No file is read."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from shotcaller.errors import InputError
from shotcaller.exporting.clips import Placement
from shotcaller.exporting.lanes import angles_of, sounds_of
from shotcaller.exporting.model import Cut, Span, Timeline
from shotcaller.exporting.reels import embedded_timecode, reels_of
from shotcaller.exporting.text import one_line
from shotcaller.media.encode import SAMPLE_RATE
from shotcaller.media.probe import Media, SoundStream
from shotcaller.rendering.fit import check_fit
from shotcaller.rendering.mix import mix_of
from shotcaller.timeline.plan import Plan, Shot, Source
from shotcaller.timeline.timecode import Timecode, can_drop_frames

VIDEO_NAME = "video.mp4"
FIRST_LABEL = (1, 0, 0, 0)
MOST_CLIPS = 1_000_000


def refers_to_render(plan: Plan) -> bool:
    """No format carries views, crops or split screens in a way that all editors read."""
    return any(shot.view or shot.crop or shot.panes or shot.area for shot in plan.shots)


def build_timeline(
    plan: Plan,
    footage: Mapping[str, Media],
    *,
    media_root: str | None = None,
    render_path: Path = Path(VIDEO_NAME),
) -> Timeline:
    """`footage` is by source id, and its paths are the ones written. The render need not exist."""
    title = one_line(footage[plan.sources[0].id].path.stem) + " edit"
    if is_render := refers_to_render(plan):
        plan, footage = _as_rendered(plan, footage, render_path)
    else:
        check_fit(plan, footage)
    _check_size(plan, footage)
    start = Timecode.of(FIRST_LABEL, plan.rate, _drops_frames(plan, footage))
    reels = reels_of((footage[source.id] for source in plan.sources), start, media_root)
    placements = {
        source.id: Placement(source, reels[footage[source.id].path], plan.rate)
        for source in plan.sources
    }
    angles = angles_of(placements, plan.shots)
    shot_spans = _end_to_end((shot.start, shot.end) for shot in plan.shots)
    return Timeline(
        title=title,
        start=start,
        size=plan.size,
        reels=list(reels.values()),
        angles=[angle for angle in dict.fromkeys(angles.values()) if angle.clips],
        sounds=sounds_of(placements, mix_of(plan, footage)),
        cuts=[
            Cut(span.start, span.end, span.record, angles[shot.source], one_line(shot.reason))
            for shot, span in zip(plan.shots, shot_spans, strict=True)
        ],
        # A render's sound is cut with its picture, so that each shot moves as one.
        sound_spans=shot_spans if is_render else _end_to_end(plan.ranges),
        is_render=is_render,
    )


def _check_size(plan: Plan, footage: Mapping[str, Media]) -> None:
    """Every camera is cut at every shot, and every track at every gap and every slip."""
    tracks = [plan.source(track.source) for track in mix_of(plan, footage).tracks]
    cameras = {source.camera or source.id for source in plan.sources if footage[source.id].video}
    slips = sum(footage[s.id].duration * abs(s.speed - 1) for s in (*plan.sources, *tracks))
    count = len(cameras) * len(plan.shots) + len(tracks) * len(plan.ranges) + slips * plan.rate
    if count > MOST_CLIPS:
        raise InputError(f"the timeline would have more than the limit of {MOST_CLIPS:,} clips")


def _end_to_end(ranges: Iterable[tuple[int, int]]) -> list[Span]:
    spans, record = [], 0
    for start, end in ranges:
        spans.append(Span(start, end, record))
        record += end - start
    return spans


def _drops_frames(plan: Plan, footage: Mapping[str, Media]) -> bool:
    """The timeline counts as the first source with a timecode does."""
    found = (embedded_timecode(footage[source.id], plan.rate) for source in plan.sources)
    first = next((code for code in found if code and can_drop_frames(code.rate)), None)
    return can_drop_frames(plan.rate) and first is not None and first.drop_frame


def _as_rendered(
    plan: Plan, footage: Mapping[str, Media], path: Path
) -> tuple[Plan, dict[str, Media]]:
    """The same shots, as pieces of the file that rendering the plan gives."""
    picture = replace(
        footage[plan.shots[0].source].picture,
        width=plan.size[0],
        height=plan.size[1],
        pixel_aspect=Fraction(1),
        rate=plan.rate,
        interlaced=False,
    )
    sounds = (SoundStream(1, 2, SAMPLE_RATE, "stereo"),) if mix_of(plan, footage).tracks else ()
    media = Media(path, 0.0, float(plan.frame_count / plan.rate), picture, sounds, tags={})
    source = Source(id="render", path=path)
    shots: list[Shot] = []
    for shot in plan.shots:
        start = shots[-1].end if shots else 0
        end = start + shot.end - shot.start
        shots.append(Shot(source=source.id, start=start, end=end, reason=shot.reason))
    return Plan(rate=plan.rate, size=plan.size, sources=[source], shots=shots), {source.id: media}
