"""Where a source is cut into pieces, and what each piece is made with."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from shotcaller.arrays import Floats, runs
from shotcaller.media.probe import Media
from shotcaller.piloting.attend.selector import Attention
from shotcaller.piloting.observe.objects import Kind
from shotcaller.piloting.observe.observations import Objects, Observations
from shotcaller.timeline.plan import Doubt, Plan, Shot
from shotcaller_annotation.labels.accepted import merged
from shotcaller_annotation.marks import Mark
from shotcaller_annotation.models import Campaign, Label, Piece, Source
from shotcaller_annotation.mosaics import running_panes

SHORTEST_SECONDS = 1
"""A shorter scene is over before anyone can react, and is left out."""
MOST_TRACKS = 24
SHORTEST_TRACK_SECONDS = 0.5
BRIDGED_SECONDS = 0.5
LEAST_KNOWN_SHARE = 0.9
Span = tuple[int, int, float]
"""A piece's start, its end, and the model's uncertainty in it."""


def panorama_spans(
    source: Source, observations: Observations, attention: Attention, breaks: Iterable[int]
) -> list[Span]:
    """No piece runs over a scene cut, nor over `breaks`, where the tracks begin anew."""
    sureness, frame_count = attention.nobody.copy(), len(observations.turns)
    np.maximum.at(sureness, observations.objects["tick"], attention.objects)
    doubt = 1 - np.interp(np.arange(frame_count), observations.tick_frames, sureness)
    edges = sorted({0, frame_count, *observations.scene_starts.tolist(), *breaks})
    return _spans(source, pairwise(edges), doubt)


def meeting_spans(source: Source, plan: Plan, footage: Mapping[str, Media]) -> list[Span]:
    doubt, seen = np.zeros(plan.shots[-1].end), np.zeros(plan.shots[-1].end, bool)
    stretches: list[Shot | Doubt] = [*plan.shots, *plan.doubts]
    for stretch in stretches:
        part = doubt[stretch.start : stretch.end]
        part[:] = np.maximum(part, 1 - stretch.confidence)
    for frames, _ in running_panes(plan, footage):
        seen[frames.start : frames.stop] = True
    shown = seen & (_programme_frames(plan) >= 0)
    return _spans(source, (run for run in runs(shown) if shown[run[0]]), doubt)


def paired_spans(source: Source, plan: Plan, rival: Plan) -> list[Span]:
    """The stretches of the recording that both edits keep."""
    scale = plan.rate / rival.rate
    common = [
        (max(start, math.ceil(first * scale)), min(end, math.floor(last * scale)))
        for start, end in plan.ranges
        for first, last in rival.ranges
    ]
    return _spans(source, common, np.zeros(plan.shots[-1].end))


def programme_frame(plan: Plan, recording_frame: int) -> int:
    return int(_programme_frames(plan)[recording_frame])


def boxes_of(boxes: Objects, start: int, end: int, fps: float) -> list[dict[str, Any]]:
    """The most prominent tracks of a piece, in the form of `tracks.py`, from the pilot's boxes."""
    margin = math.ceil(fps / 10)
    inside = boxes[(boxes["frame"] >= start) & (boxes["frame"] < end)]
    tracks = [inside[inside["track"] == track] for track in np.unique(inside["track"])]
    tracks = [rows for rows in tracks if np.ptp(rows["frame"]) >= SHORTEST_TRACK_SECONDS * fps]
    tracks.sort(key=lambda rows: (rows["kind"][0] == Kind.MOVER, -rows["height"].sum()))
    kept = []
    for rows in tracks[:MOST_TRACKS]:
        frames = rows["frame"] - start
        # Objects are observed ten times a second, and are there until the piece's very edges.
        frames[0] = 0 if frames[0] <= margin else frames[0]
        frames[-1] = end - start - 1 if end - start - frames[-1] <= margin + 1 else frames[-1]
        columns = [
            rows[name].astype(float).round(1) for name in ("yaw", "pitch", "width", "height")
        ]
        points = np.stack([frames, *columns], -1).tolist()
        kept.append({"person": bool((rows["kind"] == Kind.PERSON).mean() > 0.5), "points": points})
    return kept


def add_pieces(source: Source, pieces: Sequence[Piece]) -> None:
    """Those that the team has labelled already become gold, or go straight to the checkers."""
    campaign, known = source.campaign, _known_marks(source)
    for piece in pieces:
        marks = (known[piece.start : piece.end] + [None] * piece.frame_count)[: piece.frame_count]
        bridged = _bridged(marks, round(BRIDGED_SECONDS * source.fps))
        if sum(mark is not None for mark in bridged) < LEAST_KNOWN_SHARE * piece.frame_count:
            continue
        if campaign.known_labels == Campaign.Known.GOLD:
            piece.gold, piece.state = True, Piece.State.ACCEPTED
            piece.ruling = piece.marks = marks
        else:
            piece.state = Piece.State.CHECKING
            piece.given = piece.marks = bridged
    Piece.objects.bulk_create(pieces)


def _known_marks(source: Source) -> list[Mark]:
    campaign = source.campaign
    if campaign.known_labels == Campaign.Known.IGNORE or source.rival_id:
        return []
    if source.version:
        labels = Label.objects.filter(
            version__edit=source.version.edit_id, chooses=campaign.chooses
        )
    else:
        labels = Label.objects.filter(footage=source.footage_id)
    return merged(labels.exclude(piece__source=source), source.choices)


def _bridged(marks: list[Mark], reach: int) -> list[Mark]:
    """A file may label only every few frames. Each gap takes its nearest mark within `reach`."""
    known = np.flatnonzero([mark is not None for mark in marks])
    if not len(known):
        return marks
    nearest = known[np.searchsorted((known[1:] + known[:-1]) / 2, np.arange(len(marks)))]
    return [marks[at] if abs(at - frame) <= reach else None for frame, at in enumerate(nearest)]


def _spans(source: Source, stretches: Iterable[tuple[int, int]], doubt: Floats) -> list[Span]:
    """The least sure first."""
    spans = [(a, b, float(doubt[a:b].mean())) for a, b in _evenly_cut(source, stretches)]
    return sorted(spans, key=lambda span: -span[2])


def _evenly_cut(source: Source, stretches: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    longest = round(source.campaign.piece_seconds * source.fps)
    for start, end in stretches:
        if end - start >= SHORTEST_SECONDS * source.fps:
            edges = np.linspace(start, end, math.ceil((end - start) / longest) + 1)
            yield from pairwise(edges.round().astype(int).tolist())


def _programme_frames(plan: Plan) -> Floats:
    """For each frame of the recording, its place in the programme, or -1 if it was removed."""
    kept = np.zeros(plan.shots[-1].end, bool)
    for start, end in plan.ranges:
        kept[start:end] = True
    return np.where(kept, kept.cumsum() - 1.0, -1)
