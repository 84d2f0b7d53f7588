"""Corrections through the API, against a real director and a real worker."""

import base64
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from django.db import connection

from shotcaller_web.files.storage import store
from shotcaller_web.jobs.creating import create_job
from shotcaller_web.jobs.models import Job
from shotcaller_web.review import correcting
from shotcaller_workers.stages import correcting as stage
from tests.support import meetings
from tests.support.studio import make_member, make_project
from tests.web.furniture import API, by_token, refusal
from tests.workers.driving import drain, ended, uploaded


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("meeting")
    meeting = meetings.simulate([("Ana", 0.5, 7), ("Ben", 7.5, 14)], seconds=14)
    return [
        meetings.write_camera(folder / f"cam_{name}.mov", seconds=14) for name in meeting.people
    ] + [
        meetings.write_sound(folder / f"mic_{n}.wav", meeting.microphone(n)) for n in meeting.people
    ]


class Desk:
    def __init__(self, edit):
        self.edit, self.api = edit, by_token(make_member(edit.team))
        self.path = f"{API}/edits/{edit.id}"

    def correct(self, status=201, **change):
        answer = self.api.post(f"{self.path}/corrections/", change)
        assert answer.status_code == status, answer.content
        return answer.data

    def plan(self, number=None):
        return self.api.get(f"{self.path}{f'/versions/{number}' * bool(number)}/plan.json").json()

    def starts(self):
        return sorted(pin["start"] for pin in self.plan()["pins"])


@pytest.fixture
def desk(transactional_db, files):
    project = make_project()
    footage = [uploaded(project, file) for file in files]
    options = {"synced": True, "heads": False, "render": False}
    job = ended(create_job(project, "cut", footage, options=options))
    assert job.state == "succeeded", job.error
    return Desk(job.edit)


def test_a_pin_is_solved_at_once_with_no_footage_and_can_be_undone_and_redone(desk):
    for footage in desk.edit.footage.all():
        store().delete(footage.original)
    made = desk.correct(pins=["camera=2-4:Ben"])
    assert (made["number"], made["note"]) == (2, "Took Ben at 0:02")
    assert any(
        s["source"] == "cam_Ben" and s["start"] <= 50 < 100 <= s["end"]
        for s in desk.plan()["shots"]
    )
    desk.correct(204, pins=["camera=2-4:Ben"])
    assert desk.correct(undo=2)["note"] == "Undid: Took Ben at 0:02" and desk.plan() == desk.plan(1)
    assert desk.correct(undo=3)["note"] == "Redid: Took Ben at 0:02" and desk.plan() == desk.plan(2)
    desk.correct(restore=1)
    assert desk.plan() == desk.plan(1)

    for change, cause in [
        ({"pins": ["camera=2-4:Zed"]}, "no camera 'Zed'"),
        ({"pins": ["remove=0-99"]}, "the whole recording"),
        ({"undo": 1}, "no version 0"),
        ({"undo": 2, "size": "1:1"}, "come alone"),
        ({"pin": []}, "pin: Extra"),
    ]:
        status, message = refusal(desk.api.post(f"{desk.path}/corrections/", change))
        assert status == 400 and cause in message

    evidence = desk.api.get(f"{desk.path}/versions/1/evidence/").json()
    ana = evidence["lanes"][0]
    level, speech = (np.frombuffer(base64.b64decode(ana[k]), np.uint8) for k in ("level", "speech"))
    assert (ana["name"], len(level), len(speech)) == ("Ana", 14 * 50, 14 * 10)
    assert speech[:70].mean() > 150 > 10 > speech[75:].mean()
    assert level[:350].mean() > 1.5 * level[350:].mean()


def test_people_who_correct_at_once_lose_nothing_and_undo_only_their_own(desk):
    def correct(second):
        try:
            return desk.correct(pins=[f"remove={second}-{second}.4"])["number"]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        numbers = list(pool.map(correct, [1, 3, 5, 9]))
    assert sorted(numbers) == [2, 3, 4, 5] and desk.starts() == [25, 75, 125, 225]
    desk.correct(pins=["remove=11-12"])
    desk.correct(undo=numbers[1])
    assert desk.starts() == [25, 125, 225, 275]


def test_a_replan_job_does_not_bury_a_correction_that_was_made_while_it_ran(desk):
    options = {"pins": ["remove=1-2"], "render": False}
    job = create_job(desk.edit.project, "replan", base=desk.edit.latest, options=options)
    desk.correct(pins=["remove=4-5"])
    assert ended(job).version.number == 3
    assert desk.starts() == [25, 100]


def test_a_change_of_cast_goes_to_a_worker_and_keeps_a_pin_that_overtook_it(desk, monkeypatch):
    job = desk.correct(202, microphones={"Ana": [{"source": "mic_Ben"}]})
    overtaking = [["remove=4-5"]]

    def overtaken(base, change, solve):
        outcome = correcting.applied(base, change, solve)
        while overtaking:
            desk.correct(pins=overtaking.pop())
        return outcome

    monkeypatch.setattr(stage, "applied", overtaken)
    drain()
    assert Job.objects.get(id=job["id"]).version.number == 3
    assert desk.starts() == [100] and desk.plan()["shots"][0]["source"] == "cam_Ben"
    desk.correct(pins=["in=1"])

    store().remove_folder(desk.edit.project.cache_folder)
    assert not desk.api.get(f"{desk.path}/versions/4/evidence/").json()["available"]
    desk.correct(202, pins=["out=13"])
    drain()
    assert desk.starts() == [0, 100, 325]
    assert desk.api.get(f"{desk.path}/versions/5/evidence/").json()["available"]
