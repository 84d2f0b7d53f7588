"""Virtual cameras as files."""

import numpy as np
import pytest

from shotcaller.errors import InputError
from shotcaller.timeline.plan import Plan
from shotcaller_web.edits.downloads import Download
from shotcaller_web.edits.versions import create_edit
from shotcaller_web.jobs.creating import create_job
from shotcaller_web.jobs.models import Task
from shotcaller_workers.processes.chores import tidy
from tests.support.programs import pictures, write_pictures
from tests.workers.driving import drain, ended, plan_of, stored, uploaded

CROPS = {"Ana": 0.25, "Ben": 0.75}


def test_each_virtual_camera_becomes_footage_that_a_new_edit_cuts_between(project, tmp_path):
    frames = np.broadcast_to(np.repeat([40, 200], 64), (20, 36, 128))
    wide = uploaded(project, write_pictures(tmp_path / "Ana.mp4", frames))
    angles = {
        name: [{"source": "wide", "crop": [{"frame": 0, "x": x, "y": 0.5, "width": 0.4}]}]
        for name, x in CROPS.items()
    }
    plan = {
        "rate": "30",
        "size": [64, 36],
        "sources": [{"id": "wide", "path": wide.path, "camera": "Room"}],
        "angles": angles,
        "cast": {
            "people": [{"name": name} for name in CROPS],
            "cameras": [{"name": name, "shows": [name], "within": "Room"} for name in CROPS],
        },
        "shots": [
            {"camera": name, "start": 10 * n, "end": 10 * n + 10, **angles[name][0]}
            for n, name in enumerate(CROPS)
        ],
    }
    base = create_edit(project, "Table", Plan.model_validate(plan), None)

    job = ended(create_job(project, "angles", base=base))
    drain(Task.Queue.values)
    tidy()

    assert (job.error, job.edit.name) == ("", "Table, as camera files")
    files = list(job.edit.footage.order_by("path"))
    assert [(f.path, f.state, bool(f.proxy)) for f in files] == [
        ("2/Ana.mp4", "ready", True),
        ("Ben.mp4", "ready", True),
    ]
    shown = [pictures(stored(footage.original)) for footage in files]
    assert [(len(p), p.mean()) for p in shown] == [
        (20, pytest.approx(n, abs=20)) for n in (40, 200)
    ]
    edl = Download(job.version.id, 1, "Table", "edl", "/Shoot").content().body.decode()
    assert edl.index("/Shoot/2/Ana.mp4") < edl.index("/Shoot/Ben.mp4")

    plain = create_edit(project, "Plain", plan_of(wide, (0, 5)), None)
    with pytest.raises(InputError, match="no virtual cameras"):
        create_job(project, "angles", base=plain)
