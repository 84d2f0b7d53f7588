"""The preview shows what the renderer draws, on the same frame."""

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import ndimage

import shotcaller
from shotcaller.geometry import lens, sphere
from shotcaller.media.probe import probe
from shotcaller.timeline.plan import Plan
from tests.support.numbered import numbers_in, numbers_of, write_numbered
from tests.support.programs import pictures, write_pictures
from tests.support.reviewing import Room
from tests.support.services import wait_until

SMALL = 1000, 640


@pytest.fixture
def preview(tabs, owner, project, tmp_path):
    """Gives the room of a plan, and the plan's render."""

    def make(plan, *files):
        for footage in [owner.upload(project, file) for file in files]:
            wait_until(lambda id=footage: owner.get(f"footage/{id}/")["proxy_url"], "the proxy")
        edit = owner.post("edits/", project=project, name="Test card", plan=plan)["id"]
        sources = [source | {"path": tmp_path / source["path"]} for source in plan["sources"]]
        render = shotcaller.render(
            Plan.model_validate(plan | {"sources": sources}), tmp_path / "render.mp4", crf=8
        )
        return Room(tabs.open(f"/edits/{edit}/review/", owner, size=SMALL)), render

    return make


def test_the_frame_on_screen_is_the_rendered_one_after_any_seek(preview, owner, project, tmp_path):
    """At 29.97, at a variable rate, with a first timestamp of 0.066 s, and past a gap."""
    uneven = "-vf", "settb=1/90000,setpts='(N/30+0.016*sin(N*N)+0.3*gte(N,50))/TB'"
    uneven += "-vsync", "passthrough", "-enc_time_base", "1:90000"
    files = [
        write_numbered(tmp_path / "ntsc.mp4", range(120), "-bf", 3, rate="30000/1001"),
        write_numbered(tmp_path / "uneven.mp4", range(1000, 1120), *uneven),
        write_numbered(
            tmp_path / "late.mp4", range(2000, 2110), "-output_ts_offset", 0.066, rate=25
        ),
    ]
    assert probe(files[2]).start_seconds > 0.06
    placed = [{}, {"offset": -0.21}, {"offset": 0.113, "drift_ppm": 900}]
    sources = [{"id": f.stem, "path": f.name, **at} for f, at in zip(files, placed, strict=True)]
    spans = [("ntsc", 0, 30), ("uneven", 30, 65), ("late", 75, 110)]
    shots = [{"source": source, "start": start, "end": end} for source, start, end in spans]
    room, render = preview(
        {"rate": "30000/1001", "size": [96, 54], "sources": sources, "shots": shots}, *files
    )
    kept = [frame for _, start, end in spans for frame in range(start, end)]
    rendered = dict(zip(kept, numbers_in(render), strict=True))

    def check(frame=None):
        frame = room.settle(frame)
        if frame in rendered:
            assert numbers_of([room.picture()[..., 1]]) == [rendered[frame]], frame
        return frame

    for share in (0.7, 0.1, 0.42, 0.8, 0.3, 0.02, 0.62):
        check(room.click_timeline(share))
    for keys, frame in [
        (["Home", "ArrowDown"], 30),
        (["ArrowLeft"], 29),
        (["Shift+ArrowRight", *["ArrowRight"] * 4], 63),
        (["ArrowDown", "ArrowRight"], 76),
        (["ArrowUp", "ArrowUp", "ArrowLeft", "ArrowLeft"], 28),
    ]:
        room.press(*keys)
        check(frame)

    timecode = room.page.get_by_role("timer")
    room.press("Space")
    expect(timecode).not_to_have_text("00:00:00:28")
    room.press("k")
    stopped = check()
    assert stopped > 28
    room.press("m")
    room.page.get_by_label("Comment", exact=True).fill("<b>Here</b>")
    room.press("Enter")
    expect(room.page.get_by_role("list", name="Comments")).to_contain_text("<b>Here</b>")
    assert owner.get("comments/")["results"][0]["frame"] == stopped
    room.press("Home", "l", "l")
    check(109)
    room.press("j", "j")
    check(0)


def spots(picture, view):
    """The directions of the whole spots in a picture of a view."""
    labels, count = ndimage.label(picture > 60)
    cut = np.r_[labels[0], labels[-1], labels[:, 0], labels[:, -1]]
    centres = ndimage.center_of_mass(picture - 60.0, labels, np.setdiff1d(range(1, count + 1), cut))
    points = ((np.array(centres) + 0.5) / picture.shape * 2 - 1)[:, ::-1] * [1, -1]
    return lens.rays(np.eye(3), view, 16 / 9, points)


def test_views_crops_and_panes_are_within_a_fifth_of_a_degree_of_the_render(preview, tmp_path):
    rays = sphere.pixel_direction(np.arange(720)[None], np.arange(360)[:, None], 720)
    places = sphere.direction(*np.meshgrid(np.arange(0, 360, 24), np.arange(-60, 61, 24)))
    nearest = (rays @ np.vstack([places.reshape(-1, 3), sphere.UP]).T).max(axis=-1)
    card = 255 * np.exp(-((np.degrees(np.arccos(nearest.clip(max=1))) / 2.5) ** 2))
    # It turns by 2° a frame, so a wrong frame of the picture is as plain as a wrong view.
    clip = write_pictures(tmp_path / "spots.mp4", [np.roll(card, 4 * n, 1) for n in range(12)])

    def key(frame, yaw, pitch, roll=0, fov=90):
        return {"frame": frame, "yaw": yaw, "pitch": pitch, "roll": roll, "fov": fov}

    crop = [
        {"frame": 10, "x": 0.3, "y": 0.5, "width": 0.2},
        {"frame": 11, "x": 1, "y": 0.4, "width": 0.15},
    ]
    halves = {
        "area": {"right": 0.5},
        "panes": [{"source": "a", "area": {"left": 0.5}, "crop": crop}],
    }
    shots = [
        {"start": 0, "end": 6, "view": [key(0, 165, -10), key(5, -160, 25, 20, 70)]},
        {"start": 6, "end": 10, "view": [key(6, 40, 85, -15, 100)]},
        {"start": 10, "end": 12, "view": [key(10, 10, 0, fov=50)], **halves},
    ]
    source = {"id": "a", "path": clip.name, "projection": "equirectangular"}
    plan = {
        "rate": "30",
        "size": [640, 360],
        "sources": [source],
        "shots": [s | {"source": "a"} for s in shots],
    }
    room, render = preview(plan, clip)
    room.page.set_viewport_size({"width": 1440, "height": 900})
    worst = 0
    for frame, rendered in enumerate(pictures(render)):
        room.settle(frame)
        # At the widest view of them all, so that no error is understated.
        ours, theirs = spots(room.picture()[..., 1], 100), spots(rendered, 100)
        apart = sphere.separation(ours[:, None], theirs[None])
        assert len(ours) >= 3 and abs(len(ours) - len(theirs)) <= 1
        worst = max(worst, apart.min(axis=int(len(ours) <= len(theirs))).max())
        room.press("ArrowRight")
    print(f"The preview is within {worst:.3f}° of the render")
    assert worst < 0.2
