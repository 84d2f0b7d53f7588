"""The worker's stages, on real files."""

import numpy as np
import pytest

from shotcaller.timeline.plan import Plan
from shotcaller_annotation.campaigns import create_campaign
from shotcaller_annotation.labels.exchange import import_for_footage
from shotcaller_web.edits.versions import create_edit
from shotcaller_web.jobs.models import Task
from tests.support.annotating import CAST, write_park
from tests.support.meetings import write_camera
from tests.support.numbered import numbers_in, numbers_of, write_numbered
from tests.support.programs import pictures, samples, streams
from tests.support.studio import make_project
from tests.workers.driving import ended, render_job, stored, uploaded


@pytest.fixture
def project(transactional_db):
    return make_project()


def ingested(project, file):
    return uploaded(project, file, Task.Queue.values)


def pieces_of(project, **settings):
    campaign = create_campaign(project, None, name="Cut", piece_seconds=2, **settings)
    job = ended(campaign.sources.get().job)
    assert (job.state, job.error) == ("succeeded", "")
    return list(campaign.pieces.order_by("start"))


def test_a_panorama_is_split_at_its_scene_cut_with_tracks_and_its_known_labels_as_gold(
    project, tmp_path
):
    footage = ingested(project, write_park(tmp_path / "park.mp4", [2.5, 1.5]))
    rows = "".join(f"{frame},5,0\n" for frame in range(25, 40, 3))
    import_for_footage(footage, f"frame,yaw,pitch\n{rows}".encode(), "", None)
    pieces = pieces_of(project, task="salient", footage=[footage])
    assert [(p.start, p.end, p.gold) for p in pieces] == [(0, 12, 0), (12, 25, 0), (25, 40, 1)]
    for piece in pieces:
        strips = pictures(stored(piece.clips[0]))[:, -8:, :96]
        assert numbers_of(strips) == list(range(piece.start, piece.end))
        assert 0 < piece.uncertainty < 1
    assert any(box["person"] for box in pieces[1].boxes)


def test_a_meetings_cameras_share_one_clip_in_step_with_its_sound(project, tmp_path):
    tone = 0.3 * np.sin(np.arange(48_000 * 4) / 10)
    files = {
        "Left": write_camera(tmp_path / "left.mov", tone, rate=30),
        "Right": write_numbered(tmp_path / "right.mp4", range(500, 590)),
    }
    sources = [
        {"id": name, "camera": name, "path": ingested(project, file).path, "offset": offset}
        for offset, (name, file) in enumerate(files.items())
    ]
    shots = [{"source": "Left", "start": 0, "end": 120}]
    plan = Plan.model_validate({"rate": "30", "sources": sources, "shots": shots, "cast": CAST})
    first, _ = pieces_of(
        project, task="attention", versions=[create_edit(project, "T", plan, None)]
    )
    clip = stored(first.clips[0])
    right = pictures(clip)[:, :, int(streams(clip)[0]["width"]) // 2 :]
    assert numbers_of(right) == [0] * 30 + list(range(500, 530))
    assert np.abs(samples(clip)).max() > 0.1


def test_two_edits_are_compared_on_the_moments_that_both_keep(project, tmp_path):
    footage = ingested(project, write_numbered(tmp_path / "take.mp4", range(150)))
    ours, theirs = (
        ended(render_job(footage, *ranges)).version
        for ranges in ([(0, 150)], [(20, 60), (100, 140)])
    )
    pieces = pieces_of(project, task="preference", pairs=[(ours, theirs)])
    shown = [[numbers_in(stored(clip)) for clip in piece.clips] for piece in pieces]
    assert shown == [[list(range(20, 60))] * 2, [list(range(100, 140))] * 2]
