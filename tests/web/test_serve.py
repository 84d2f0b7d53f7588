"""`shotcaller serve`, as a process."""

import json
import os
import signal
import socket
from http.client import HTTPConnection

import psutil
import pytest

from shotcaller.errors import InputError
from shotcaller_web.environment import read_environment
from tests.support.programs import shotcaller
from tests.support.server import CHUNK, PASSWORD, Client, Server
from tests.support.services import wait_until


@pytest.fixture(scope="module")
def server():
    with Server(options=["--no-worker"]) as running:
        running.client = running.sign_up()
        running.project = running.client.post("projects/", name="Season")["id"]
        yield running


def connect(server):
    return HTTPConnection("127.0.0.1", server.port)


def test_it_listens_on_loopback_alone_and_keeps_its_data_private(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {each.laddr for each in sockets} == {("127.0.0.1", server.port)}
    assert f"Shotcaller is running at {server.url}/\n" in server.log
    for path in (server.data, server.data / "secret", server.data / "database.sqlite3"):
        assert path.stat().st_mode & 0o077 == 0
    assert "Traceback" not in server.client.http.get(f"{server.url}/nowhere/").text


def test_its_log_is_json(server):
    lines = [json.loads(line) for line in server.log.splitlines() if line.startswith("{")]
    made = next(line for line in lines if line.get("route") == "/api/v1/projects/")
    assert (made["status"], made["user"]) == (201, server.client.get("me/")["id"])


def test_an_upload_survives_a_lost_connection_and_a_killed_server(server):
    api, content = server.client, os.urandom(3_000_000)
    query, length = {"project": server.project, "filename": "a.mov"}, {"Upload-Length": "3000000"}
    footage = api.send("POST", "uploads/", params=query, headers=length).json()
    url, rest = footage["upload_url"], CHUNK | {"Upload-Offset": "1000000"}
    api.send("PATCH", url, data=content[:1_000_000], headers=CHUNK | {"Upload-Offset": "0"})
    broken = connect(server)
    broken.request(
        "PATCH", url, b"wrong", {**rest, **api.http.headers, "Content-Length": 2_000_000}
    )
    broken.close()
    server.kill()
    server.start()
    assert server.log.count("Create the first account") == 1
    assert api.send("HEAD", url).headers["Upload-Offset"] == "1000000"
    api.send("PATCH", url, data=content[1_000_000:], headers=rest)
    original = api.get(f"footage/{footage['id']}/")["original_url"]
    assert api.send("GET", original).content == content
    assert api.send("GET", original, headers={"Range": "bytes=5-9"}).content == content[5:10]


def test_paused_downloads_hold_no_thread(server, tmp_path):
    (file := tmp_path / "large.mov").write_bytes(bytes(40_000_000))
    path = f"/api/v1/media/{server.client.upload(server.project, file)}/original"
    players = [connect(server) for _ in range(12)]
    for player in players:
        player.timeout = 60
        player.request("GET", path, headers={**server.client.http.headers, "Range": "bytes=1-"})
        assert player.getresponse().status == 206
    assert server.ready()
    for player in players:
        player.close()


def test_an_answer_to_head_has_no_body(server):
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(
            b"HEAD /api/v1/me/ HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
        )
        assert connection.makefile("rb").read().endswith(b"\r\n\r\n")


def test_an_oversized_chunk_is_refused_before_it_is_sent(server):
    connection = connect(server)
    connection.request("PATCH", "/api/v1/uploads/", headers={"Content-Length": str(2**28 + 1)})
    assert connection.getresponse().status == 413
    connection.close()


def test_a_port_that_is_taken_is_named(server, tmp_path):
    said = shotcaller("serve", "--data", tmp_path, "--port", server.port, status=2).stderr
    assert f"port {server.port}: Address already in use" in said


def test_a_forgotten_password_is_set_from_the_command_line(server):
    typed = {"input": "a second password\n" * 2, "start_new_session": True}
    shotcaller("password", "ana@example.com", "--data", server.data, **typed)
    api = Client(server.url)
    for password, status in ((PASSWORD, 401), ("a second password", 200)):
        assert (
            api.http.get(f"{api.api}tokens/", auth=("ana@example.com", password)).status_code
            == status
        )


def test_a_wrong_setting_is_named_and_its_value_is_not(monkeypatch):
    monkeypatch.setenv("SHOTCALLER_DATABASE_URL", "mysql://user:hush@host/db")
    with pytest.raises(InputError, match=r"^SHOTCALLER_DATABASE_URL: (?!.*hush)"):
        read_environment()
    monkeypatch.setenv("SHOTCALLER_DATABASE_URL", "")
    monkeypatch.setenv("SHOTCALLER_TEAM_STORAGE", "1.5 TB")
    assert read_environment().team_storage == 1_500_000_000_000


def test_behind_a_proxy_it_uses_its_public_address_and_the_clients():
    variables = {"SHOTCALLER_URL": "https://cuts.example", "SHOTCALLER_TRUSTED_PROXY": "127.0.0.1"}
    with Server(variables, ["--no-worker"]) as server:
        assert server.setup_url.startswith("https://cuts.example/setup/")
        api = server.sign_up()
        api.http.headers.update({"Host": "cuts.example", "X-Forwarded-For": "192.0.2.7"})
        assert api.post("invitations/", role="viewer")["url"].startswith(
            "https://cuts.example/join/"
        )
        assert '"client": "192.0.2.7"' in server.log
        page = api.send("GET", f"{server.url}/sign-in/")
        assert "Secure" in page.headers["Set-Cookie"]
        assert "Strict-Transport-Security" in page.headers


def test_it_keeps_a_worker_alive_and_leaves_none_behind():
    def workers():
        return psutil.Process(server.process.pid).children()

    def is_gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    with Server() as server:
        (first,) = wait_until(workers, "a worker")
        first.kill()
        (second,) = wait_until(lambda: [w for w in workers() if w != first], "another worker")
        server.process.send_signal(signal.SIGTERM)
        assert server.process.wait(60) == 0
        assert is_gone(second)
        assert "Traceback" not in server.log
        (third,) = wait_until(lambda: server.start() and workers(), "a worker")
        server.process.kill()
        wait_until(lambda: is_gone(third), "the worker to follow the server")
