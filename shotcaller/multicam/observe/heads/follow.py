"""Following the heads in one camera, a moment at a time and from the past alone.

The detector costs as much as measuring two faces and the body model twelve, so each face is
measured where it last was, and the picture is searched only now and then.
"""

import math
from dataclasses import dataclass
from itertools import cycle

import cv2

from shotcaller.arrays import Bytes
from shotcaller.multicam.observe.heads.crops import Canvas, Window
from shotcaller.multicam.observe.heads.detector import find_faces, search_windows
from shotcaller.multicam.observe.heads.head import Head, same_face
from shotcaller.multicam.observe.heads.landmarks import measure_body, measure_face
from shotcaller.timeline.cast import MOST_PEOPLE
from shotcaller_inference.backend import Backend

SEARCH_SHARES = (1.0, 0.56, 0.31)
"""Search windows, in shares of the picture's longer side. The last finds faces of about 2%."""
SEARCH_EVERY_SECONDS = 2.0
SURE_MESH = 0.95
DETECTOR_REST_SECONDS = 0.5
"""For this long its word on a face stands. Its angles are too rough to gain by being read again."""
STILL = 0.1
"""In windows, between two measurements."""
ADMIT_CONFIDENCE, KEEP_CONFIDENCE = 0.7, 0.6
"""The detector's, for a face that the mesh does not confirm."""
LONGEST_WAIT_SECONDS = 3.0
"""Between attempts to find a lost face. The first come sooner."""
GONE_AFTER_SECONDS = 10.0
SAME_SEAT_WINDOWS = 1.5
THUMBNAIL_SIZE = 32
LEAST_CHANGE = 12
"""In grey levels. A search window that has changed less holds nothing new."""


@dataclass
class Followed:
    window: Window
    face_seconds: float
    """When the face was last measured."""
    seen_seconds: float
    retry_seconds: float = 0.0
    head: Head | None = None
    detected_seconds: float = -math.inf
    """When the detector last found the face where it was."""
    in_profile: bool = False
    """Only the detector saw it then, and it had hardly moved."""


class HeadFollower:
    """People keep their number by their seat: whoever appears where a face was lost is taken as
    the same person."""

    def __init__(self, aspect: float, backend: Backend) -> None:
        self._backend = backend
        self._windows = [w for share in SEARCH_SHARES for w in search_windows(aspect, share)]
        self._parts = cycle(self._windows[1:])
        self._searched: dict[Window, Bytes] = {}
        self._search_seconds: float | None = None
        self._people: list[Followed] = []

    def is_idle(self, seconds: float) -> bool:
        """Nobody is in sight or just was, so the caller may skip ahead."""
        return all(seconds - person.seen_seconds > GONE_AFTER_SECONDS for person in self._people)

    def step(self, canvas: Canvas, seconds: float) -> list[Head | None]:
        """The head of each person met so far, in the order of their first appearance."""
        for person in self._people:
            self._follow(person, canvas, seconds)
        for window in self._due_windows(seconds):
            if self._has_changed(canvas, window):
                for face in find_faces(canvas, window, self._backend):
                    self._admit(face, canvas, seconds)
        return [person.head for person in self._people]

    def _in_sight(self) -> list[Followed]:
        return [person for person in self._people if person.head]

    def _follow(self, person: Followed, canvas: Canvas, seconds: float) -> None:
        if seconds - person.seen_seconds > GONE_AFTER_SECONDS:
            return
        is_fresh = seconds - person.detected_seconds < DETECTOR_REST_SECONDS
        if is_fresh and person.in_profile:
            return
        head = measure_face(canvas, person.window, self._backend)
        if head is None and seconds < person.retry_seconds:
            return
        # A mesh that has slid off a face can hold on to hair, though never with much confidence.
        is_doubted = head is None or (head.confidence < SURE_MESH and not is_fresh)
        person.in_profile = False
        if is_doubted and (face := self._look_around(canvas, person.window, person)):
            head = self._meshed(canvas, face) or _if_sure(face, KEEP_CONFIDENCE)
            is_still = abs(face.window.centre - person.window.centre) < STILL * face.window.side
            person.detected_seconds, person.in_profile = seconds, head is face and is_still
        if head:
            person.face_seconds = person.retry_seconds = seconds
        else:
            head = measure_body(canvas, person.window, self._backend)
            wait = min(0.3 + (seconds - person.face_seconds) / 2, LONGEST_WAIT_SECONDS)
            person.retry_seconds = seconds + wait
        person.head = head if head and self._free(head.window, person) else None
        if person.head:
            person.window, person.seen_seconds = person.head.window, seconds

    def _look_around(self, canvas: Canvas, place: Window, asker: Followed | None) -> Head | None:
        """The nearest face that is nobody else's."""
        faces = find_faces(canvas, Window(place.centre, 5 * place.side), self._backend)
        for face in sorted(faces, key=lambda face: abs(face.window.centre - place.centre)):
            near = abs(face.window.centre - place.centre) < SAME_SEAT_WINDOWS * place.side
            if near and self._free(face.window, asker):
                return face
        return None

    def _meshed(self, canvas: Canvas, face: Head) -> Head | None:
        """The detector frames a face loosely, so it is measured again in the mesh's own window."""
        rough = measure_face(canvas, face.window, self._backend)
        return rough and measure_face(canvas, rough.window, self._backend)

    def _free(self, face: Window, asker: Followed | None = None) -> bool:
        return not any(p is not asker and same_face(face, p.window) for p in self._in_sight())

    def _due_windows(self, seconds: float) -> list[Window]:
        last = self._search_seconds
        if last is not None and seconds < last + SEARCH_EVERY_SECONDS:
            return []
        self._search_seconds = seconds
        return self._windows if last is None else self._next_windows()

    def _next_windows(self) -> list[Window]:
        """The whole picture, where a close-up's face is found, and each part of it in turn."""
        return [self._windows[0], next(self._parts)]

    def _has_changed(self, canvas: Canvas, window: Window) -> bool:
        thumbnail, before = canvas.brightness(window, THUMBNAIL_SIZE), self._searched.get(window)
        if before is not None and cv2.absdiff(thumbnail, before).max() < LEAST_CHANGE:
            return False
        self._searched[window] = thumbnail
        return True

    def _admit(self, face: Head, canvas: Canvas, seconds: float) -> None:
        if not self._free(face.window):
            return
        head = self._meshed(canvas, face)
        if head is None and face.confidence >= KEEP_CONFIDENCE:
            head = _if_sure(self._look_around(canvas, face.window, None), ADMIT_CONFIDENCE)
        if head is None or not self._free(head.window):
            return
        newcomer = Followed(head.window, seconds, seconds, head=head)
        index = self._place_for(head.window)
        if index is not None:
            self._people[index : index + 1] = [newcomer]

    def _place_for(self, face: Window) -> int | None:
        """The number of the person to whom a new face belongs, or None to ignore it."""
        people = self._people
        distances = {
            index: abs(person.window.centre - face.centre)
            for index, person in enumerate(people)
            if person.head is None
        }
        has_room = len(people) < MOST_PEOPLE
        if distances:
            nearest = min(distances, key=distances.__getitem__)
            if not has_room or distances[nearest] < SAME_SEAT_WINDOWS * face.side:
                return nearest
        if has_room:
            return len(people)
        # A face in the background must not keep the camera's real subject out.
        smallest = min(range(len(people)), key=lambda index: people[index].window.side)
        return smallest if face.side > 1.4 * people[smallest].window.side else None


def _if_sure(face: Head | None, confidence: float) -> Head | None:
    return face if face and face.confidence >= confidence else None
