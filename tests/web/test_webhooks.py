"""All that is sent here goes to the test's own server, on loopback."""

import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from django.utils import timezone

from shotcaller_web.jobs import lifecycle
from shotcaller_web.jobs.creating import create_job
from shotcaller_web.webhooks import delivering
from shotcaller_web.webhooks.addresses import is_public
from shotcaller_web.webhooks.delivering import deliver_due
from shotcaller_web.webhooks.models import Delivery, Webhook
from tests.support.studio import make_project
from tests.web.furniture import API, described_footage, refusal
from tests.web.walk_throughs import code_under


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.received.append(
            (self.headers, self.rfile.read(int(self.headers["Content-Length"])))
        )
        if self.server.status is None:
            return self.trickle()
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        return self.end_headers()

    def trickle(self):
        while not self.server.over.wait(0.02) and self.connection.send(b"H", socket.MSG_NOSIGNAL):
            pass

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver():
    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.received, server.status, server.over = [], 204, threading.Event()
        server.handle_error = lambda *_: None
        server.url = f"http://127.0.0.1:{server.server_port}/hook?a=1"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.over.set()
        server.shutdown()


@pytest.fixture
def webhook(api, receiver, settings):
    settings.PRIVATE_WEBHOOKS = True
    return api.post(f"{API}/webhooks/", {"url": receiver.url}).json()


def ping(api, webhook):
    api.post(f"{API}/webhooks/{webhook['id']}/ping/")
    deliver_due()
    return api.get(f"{API}/webhooks/{webhook['id']}/deliveries/").json()["results"][0]


def test_a_finished_job_is_announced_once_to_its_own_team_and_signed(
    api, webhook, receiver, footage
):
    theirs = described_footage(make_project("Rivals"))
    lifecycle.succeed(create_job(theirs.project, "cut", [theirs]))
    job = create_job(footage.project, "cut", [footage])
    assert [lifecycle.succeed(job), lifecycle.fail(job, "too late")] == [True, False]
    assert [deliver_due(), deliver_due()] == [1, 0]
    ((headers, body),) = receiver.received
    exec(code_under("Webhooks"), documented := {})
    assert documented["is_genuine"](webhook["secret"], headers, body)
    assert not documented["is_genuine"](webhook["secret"], headers, body + b" ")
    event = json.loads(body)
    assert (event["type"], event["data"]["job"]) == ("job.succeeded", str(job.id))
    assert webhook["secret"] not in api.get(f"{API}/webhooks/").text


def test_a_failed_delivery_is_tried_again_later_under_the_same_id_and_then_given_up(
    api, webhook, receiver
):
    receiver.status = 500
    assert ping(api, webhook)["outcome"] == "HTTP 500"
    assert deliver_due() == 0
    for _ in range(10):
        Delivery.objects.update(due_at=timezone.now())
        deliver_due()
    assert (Delivery.objects.get().state, len(receiver.received)) == ("failed", 7)
    assert len({headers["webhook-id"] for headers, _ in receiver.received}) == 1


def test_a_redirect_is_not_followed(api, webhook, receiver):
    receiver.status = 307
    assert (ping(api, webhook)["state"], len(receiver.received)) == ("pending", 1)


def test_a_receiver_that_never_finishes_its_answer_is_left(api, webhook, receiver, monkeypatch):
    receiver.status = None
    monkeypatch.setattr(delivering, "TIMEOUT_SECONDS", 0.3)
    assert ping(api, webhook)["outcome"].startswith("No answer")


@pytest.mark.parametrize(
    "host", ["127.0.0.1", "localhost", "LOCALHOST.", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"]
)
def test_by_default_a_local_address_is_refused_however_it_is_spelt(api, receiver, host):
    url = f"http://{host}:{receiver.server_port}/"
    assert "private or local" in refusal(api.post(f"{API}/webhooks/", {"url": url}))[1]


def test_a_name_that_comes_to_mean_a_local_address_gets_nothing(api, receiver, monkeypatch):
    url = f"http://hooks.invalid:{receiver.server_port}/"
    webhook = api.post(f"{API}/webhooks/", {"url": url}).json()
    look_up = socket.getaddrinfo

    def rebound(host, *arguments, flags=0, **options):
        return look_up(host if flags else "127.0.0.1", *arguments, flags=flags, **options)

    monkeypatch.setattr(socket, "getaddrinfo", rebound)
    assert "private or local" in ping(api, webhook)["outcome"]
    assert not receiver.received


@pytest.mark.parametrize(
    "url",
    [
        "file:///etc/passwd",
        "ftp://a.invalid",
        "a.invalid",
        "http://",
        "http://u:p@a.invalid",
        "http://[",
        "http://a.invalid:99999",
    ],
)
def test_only_a_plain_web_address_is_taken(api, url):
    assert api.post(f"{API}/webhooks/", {"url": url}).status_code == 400
    assert not Webhook.objects.exists()


def test_what_counts_as_public():
    """A judgement on text. Nothing is looked up or sent."""
    private = "10.0.0.1 172.16.0.1 192.168.0.1 169.254.0.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 :: "
    private += "fe80::1 fd00::1 fec0::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::10.0.0.1"
    assert not [address for address in private.split() if is_public(address)]
    assert all(map(is_public, ["11.0.0.1", "2600::1"]))
