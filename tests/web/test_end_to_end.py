"""The server with its worker: the walk-throughs of the docs, and what must be safe throughout."""

import json
import os
import socket
import subprocess
import sys

import pytest

from tests.support import meetings
from tests.support.programs import shotcaller, streams
from tests.support.server import Server
from tests.support.services import wait_until
from tests.support.spheres import film
from tests.web.walk_throughs import code_under

MADE = {".mp4", ".mov", ".wav", ".m4a", ".jpg", ".png", ".npz"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    cache = tmp_path_factory.mktemp("the machine's cache")
    with Server({"SHOTCALLER_CACHE": str(cache)}) as running:
        running.client, running.cache = running.sign_up(), cache
        yield running


def follow(server, folder, *command):
    variables = os.environ | {"API": f"{server.url}/api/v1", "TOKEN": server.client.token}
    options = {"cwd": folder, "env": variables, "capture_output": True, "text": True}
    done = subprocess.run(command, timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr + server.log
    return done.stdout


def delete_the_footage_and_see_nothing_left(server):
    def left():
        folders = server.data / "files", server.data / "work", server.cache
        return [p for folder in folders for p in folder.rglob("*") if p.suffix in MADE]

    wait_until(
        lambda: all(job["finished_at"] for job in server.client.get("jobs/")["results"]), "jobs"
    )
    assert left()
    for footage in server.client.get("footage/")["results"]:
        server.client.send("DELETE", f"footage/{footage['id']}/")
    wait_until(lambda: not left(), "the files to go")
    assert server.client.get("edits/")["results"] == []


def test_curl_gets_a_video_and_a_plan_that_works_beside_the_footage(server, tmp_path):
    film(tmp_path / "clip.mp4", 0.4, lambda _: (40, 0, 30))
    said = follow(
        server, tmp_path, "bash", "-eo", "pipefail", "-c", code_under("A 360° clip, with curl")
    )
    assert json.loads(said) == {"state": "succeeded", "error": ""}
    assert streams(tmp_path / "video.mp4")[0]["width"] == 640
    assert "file:///Volumes/Shoot/clip%20v1.mp4" in (tmp_path / "edit.fcpxml").read_text()
    shotcaller("export", tmp_path / "plan.json", "-o", tmp_path / "own.otio")
    delete_the_footage_and_see_nothing_left(server)


def test_python_gets_the_edl_of_a_meeting(server, tmp_path):
    (folder := tmp_path / "meeting").mkdir()
    turns = [(("Ana", "Ben")[n % 2], 5 * n + 0.4, 5 * n + 5) for n in range(6)]
    meeting = meetings.simulate(turns, seconds=30)
    for name in meeting.people:
        sound = meeting.microphone(name, bleed_db=-10)
        meetings.write_sound(folder / f"{name} mic.wav", sound)
        meetings.write_camera(folder / f"{name}.mov", sound, rate=10)
    said = follow(server, tmp_path, sys.executable, "-c", code_under("A meeting, with Python"))
    assert "microphone ['Ben']" in said
    edl = (tmp_path / "edit.edl").read_text()
    assert edl.index("Ana.mov") < edl.index("Ben.mov")
    delete_the_footage_and_see_nothing_left(server)


def test_an_uploaded_playlist_opens_no_other_file_and_no_url(server, tmp_path):
    private = meetings.write_camera(tmp_path / "private.mp4", seconds=1)
    api, project = server.client, server.client.post("projects/", name="Playlists")["id"]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        hls = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n".format
        playlists = {
            "file.m3u8": hls(private),
            "url.m3u8": hls(f"http://127.0.0.1:{listener.getsockname()[1]}/a.ts"),
            "joined.mp4": f"ffconcat version 1.0\nfile '{private}'\n",
        }
        for name, text in playlists.items():
            (tmp_path / name).write_text(text)
            footage = api.upload(project, tmp_path / name)
            api.wait(api.get("jobs/", project=project)["results"][0])
            assert api.get(f"footage/{footage}/")["error"] == f"{name}: not a video or sound file"
        with pytest.raises(BlockingIOError):
            listener.accept()
