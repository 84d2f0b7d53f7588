"""Who speaks and what the room attends to: all that the director needs, kept in the cache."""

import logging
from dataclasses import dataclass, field

import numpy as np

from shotcaller.arrays import Bools, Floats, Ints
from shotcaller.cache import cached
from shotcaller.media.probe import Media
from shotcaller.multicam.attend.faces import Faces, Watcher, head_cameras
from shotcaller.multicam.attend.joint import scores
from shotcaller.multicam.attend.speech.direction import with_direction
from shotcaller.multicam.attend.speech.levels import levels_of
from shotcaller.multicam.attend.speech.lips import (
    carried_on,
    lip_activity,
    picture_activity,
    speaking_by_lips,
)
from shotcaller.multicam.attend.speech.voice_detector import MODEL as VOICE_MODEL
from shotcaller.multicam.attend.speech.voices import speaking
from shotcaller.multicam.attend.speech.wordless import without_wordless
from shotcaller.multicam.observe import arrivals, listening, packets, slides
from shotcaller.multicam.observe.heads import observer
from shotcaller.multicam.observe.heads.observer import watch_together
from shotcaller.multicam.observe.heads.tracks import RATE_HZ
from shotcaller.multicam.recording import Recording
from shotcaller.multicam.series import sums_around
from shotcaller.multicam.setup.seating import Seating
from shotcaller.multicam.steps import STEP_RATE, own_span, steps
from shotcaller.progress import Progress
from shotcaller.timeline.cast import SCREENS, SLIDES, Cast
from shotcaller.timeline.plan import Source
from shotcaller_inference.backend import Backend

VERSIONS = 3, *(stage.VERSION for stage in (arrivals, listening, observer, packets, slides))
"""Raise the first when a change to the code changes a conversation."""
STEPS_PER_MOMENT = STEP_RATE // RATE_HZ
AWAY_SECONDS = 6.0
"""A head that is lost for this long has left its camera's picture."""

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Conversation:
    """Every array but the last is by steps first."""

    speech: Bools
    """By people."""
    voiced: Bools
    """By people: speech, and also laughter and other sounds of the voice."""
    attention: Floats
    """By people and then `SCREENS`, from 0 to 1."""
    away: Bools
    """By people: the seat is empty."""
    loudest: Ints
    """The person whose microphone has the highest level, as it was recorded."""
    new_slides: Ints = field(default_factory=lambda: np.zeros(0, int))
    """The steps at which a slide comes up, where head pose cannot tell whether it is looked at."""


def model_versions(cast: Cast, backend: Backend, *, online: bool) -> dict[str, str]:
    models = [scores.model_name(online=online), *(observer.MODELS if cast.heads else ())]
    models += [] if online else [VOICE_MODEL]
    return {model: backend.describe(model).version for model in models}


def conversation_of(
    recording: Recording, backend: Backend, progress: Progress, *, online: bool
) -> Conversation:
    def compute() -> Conversation:
        watch_together(_watched(recording), backend, progress)
        watcher = Watcher(recording.footage, recording.step_count, backend)
        faces = watcher.people(recording.cast, recording.sources)
        progress("Following the conversation", 0)
        voiced, loudest = _voices(recording, watcher, faces, online)
        feeds = [person.microphone for person in recording.cast.people]
        speech = voiced
        if not online:
            speech = without_wordless(voiced, feeds, recording.sources, recording.footage, backend)
        attention = attention_by_step(recording.cast, speech, faces, backend, online=online)
        progress("Following the conversation", 1)
        away, new_slides = _away(faces, online), _unwatched_slides(recording, faces)
        return Conversation(speech, voiced, attention, away, loudest, new_slides)

    versions = model_versions(recording.cast, backend, online=online), VERSIONS
    return cached(Conversation, (recording.key, online, versions), compute)


def _watched(recording: Recording) -> list[tuple[Source, Media]]:
    cameras = head_cameras(recording.cast).values() if recording.cast.heads else ()
    pieces = (piece for camera in cameras for piece in recording.pieces(camera.name))
    return [(piece, recording.footage[piece.id]) for piece in pieces]


def _unwatched_slides(recording: Recording, faces: Faces) -> Ints:
    """The steps at which the slides change while too few heads are seen to tell who looks."""
    count = recording.step_count
    seen = sums_around(~np.isnan(faces.angles_degrees[..., 0]), steps(AWAY_SECONDS)) > 0
    feeds = [c for c in recording.cast.cameras if c.shows == [SLIDES] and not c.within]
    changes = {
        steps(piece.recording_seconds(seconds))
        for camera in feeds
        for piece in recording.pieces(camera.name)
        for seconds in slides.changes_in(recording.footage[piece.id]).seconds
        if own_span(piece)[0] <= seconds < own_span(piece)[1]
    }
    return np.array(sorted(s for s in changes if 0 <= s < count and seen[s].sum() < 2), int)


def attention_by_step(
    cast: Cast, speech: Bools, faces: Faces, backend: Backend, *, online: bool
) -> Floats:
    angles = faces.angles_degrees[::STEPS_PER_MOMENT]
    moments = scores.attention_scores(
        cast.names,
        speech[::STEPS_PER_MOMENT].astype(np.float32),
        None if np.isnan(angles).all() else angles,
        seating_of(cast),
        backend,
        online=online,
        screens=screens_of(cast),
    )
    return np.repeat(moments, STEPS_PER_MOMENT, axis=0)[: len(speech)].astype(np.float32)


def _voices(
    recording: Recording, watcher: Watcher, faces: Faces, online: bool
) -> tuple[Bools, Ints]:
    cast, count = recording.cast, recording.step_count
    heard = [index for index, person in enumerate(cast.people) if person.microphone]
    unheard = [index for index in range(len(cast.people)) if index not in heard]
    speech = np.zeros((count, len(cast.people)), bool)
    decibels = np.full(speech.shape, -np.inf)
    lips = lip_activity(faces.mouth, online=online)
    if heard:
        feeds = [cast.people[index].microphone for index in heard]
        levels = levels_of(feeds, recording.sources, recording.footage, count)
        speech[:, heard] = speaking(levels, lips[:, heard], online=online)
        decibels[:, heard] = levels.decibels
    if unheard and cast.mixed:
        mixed = levels_of([cast.mixed], recording.sources, recording.footage, count)
        voice = speaking(mixed, online=online)[:, 0] & ~speech.any(axis=1)
        activity = lips[:, unheard]
        if np.isnan(activity).all() and not online:
            activity = picture_activity(_close_up_movement(recording, watcher)[:, unheard], voice)
        if spots := cast.spots:
            yaws = [spots[name].yaw if name in spots else np.nan for name in cast.names]
            activity = with_direction(
                activity, np.array(yaws)[unheard], voice, recording, online=online
            )
        if len(cast.people) == 1:
            activity[:] = 1
        speech[:, unheard] = speaking_by_lips(activity, voice, online=online)
        if spots and not online:
            speech[:, unheard] = carried_on(speech[:, unheard], lips[:, unheard], voice)
    if not speech.any():
        logger.warning(
            "Neither microphones nor lips tell who speaks, so the edit cannot follow the speaker."
        )
    return speech, (decibels if heard else speech).argmax(axis=1)


def _close_up_movement(recording: Recording, watcher: Watcher) -> Floats:
    movement = np.full((watcher.steps, len(recording.cast.people)), np.nan)
    for name, camera in head_cameras(recording.cast).items():
        if camera.people == [name] and not camera.within:
            person = recording.cast.names.index(name)
            movement[:, person] = watcher.movement(recording.pieces(camera.name))
    return movement


def _away(faces: Faces, online: bool) -> Bools:
    """Only a head that is usually found counts as gone when it is not."""
    seen, width = ~np.isnan(faces.angles_degrees[..., 0]), steps(AWAY_SECONDS)
    lost = sums_around(seen, width) == 0
    if online:
        away: Bools = lost & (seen.cumsum(axis=0) > np.arange(len(seen))[:, None] / 2)
        return away
    lost[:width] = False
    return np.asarray((sums_around(lost, 0, width) > 0) & (seen.mean(axis=0) > 0.5))


def screens_of(cast: Cast) -> list[str]:
    shown = {name for camera in cast.cameras for name in camera.shows}
    return [name for name in SCREENS if name in shown or getattr(cast, name)]


def seating_of(cast: Cast) -> Seating | None:
    seats = {person.name: person.seat for person in cast.people if person.seat}
    cameras = {name: c.position for name, c in head_cameras(cast).items() if c.position}
    complete = len(seats) == len(cast.people)
    return Seating(seats, cameras, cast.slides, cast.whiteboard) if complete else None
