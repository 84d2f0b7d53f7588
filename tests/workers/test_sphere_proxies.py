"""A sphere's proxy is made in parts, by the pilot or by its own task."""

from datetime import UTC, datetime
from types import SimpleNamespace

import numpy as np
import pytest

from shotcaller.media.spheres import PanoramaReader
from shotcaller.piloting.observe import pieces
from shotcaller_web.files.storage import store
from shotcaller_web.footage.models import Footage
from shotcaller_web.jobs.creating import create_job
from shotcaller_web.jobs.models import Task
from shotcaller_workers.previews import spheres
from tests.support.numbered import write_numbered
from tests.support.programs import ffmpeg, pictures, samples, streams
from tests.workers.driving import drain, ended, stored, uploaded

FRAMES = 75
LATER = datetime(2100, 1, 1, tzinfo=UTC)


@pytest.fixture
def sphere(project, tmp_path, monkeypatch):
    """Three parts of numbered frames, at a rate whose frames are no whole milliseconds."""
    monkeypatch.setattr(pieces, "PIECE_SECONDS", 0.95)
    monkeypatch.setattr(pieces, "LEAD_IN_SECONDS", 0.2)
    silent = write_numbered(tmp_path / "silent.mp4", range(FRAMES), rate="30000/1001")
    tone = "-f", "lavfi", "-i", "sine=440:d=2.5"
    ffmpeg("-i", silent, *tone, "-s", "192x96", "-crf", 8, clip := tmp_path / "sphere.mp4")
    footage = uploaded(project, clip)
    Footage.objects.filter(id=footage.id).update(projection="equirectangular")
    footage.refresh_from_db()
    return footage


def assert_whole(footage):
    drain([Task.Queue.PREPARE])
    footage.refresh_from_db()
    proxy = stored(footage.proxy)
    video = streams(proxy)[0]
    assert (video["avg_frame_rate"], video["start_pts"]) == ("30000/1001", 0)
    errors = np.abs(pictures(proxy) - pictures(stored(footage.original)).astype(int))
    assert errors.shape[0] == FRAMES and errors.mean(axis=(1, 2)).max() < 3
    assert samples(proxy).std() > 0.01
    assert store().keys(f"{footage.folder}/proxy-parts") == []


def test_the_parts_join_frame_for_frame(sphere):
    assert_whole(sphere)


def test_a_pilot_job_leaves_the_proxy_nothing_to_decode(project, sphere, monkeypatch):
    options = {"render": False, "level": [20, 0]}
    assert ended(create_job(project, "pilot", [sphere], options=options)).state == "succeeded"
    monkeypatch.setattr(PanoramaReader, "at", lambda *_: 1 / 0)
    assert_whole(sphere)


def test_a_pilot_job_after_the_proxy_makes_no_parts(project, sphere):
    drain([Task.Queue.PREPARE])
    assert ended(create_job(project, "pilot", [sphere], options={"render": False})).version
    assert_whole(sphere)


def test_the_proxy_rests_while_a_pilot_watches_and_carries_on_if_that_fails(
    project, sphere, monkeypatch
):
    job = ended(create_job(project, "pilot", [sphere]), [Task.Queue.QUICK])
    watching, rests = job.tasks.filter(stage="watch", piece=1), []
    watching.update(state=Task.State.RUNNING, worker="other", leased_until=LATER)

    def rest(seconds):
        rests.append(store().keys(f"{sphere.folder}/proxy-parts"))
        watching.delete()

    monkeypatch.setattr(spheres, "time", SimpleNamespace(sleep=rest))
    assert_whole(sphere)
    assert [len(parts) for parts in rests] == [1]


def test_a_preview_that_fails_does_not_fail_the_edit(project, sphere, monkeypatch):
    monkeypatch.setattr(spheres.browser, "picture_options", lambda _: {"c:v": "absent"})
    assert ended(create_job(project, "pilot", [sphere], options={"render": False})).version
    assert store().keys(f"{sphere.folder}/proxy-parts") == []
