"""Bodies from unknown senders, against a real waitress."""

import socket
import threading
from contextlib import ExitStack

import pytest
import waitress

from shotcaller_web.serving import spooling
from tests.support.services import wait_until

MIB = 2**20


@pytest.fixture
def post(monkeypatch):
    """Sends the start of a body, and gives its connection."""

    def application(environ, start_response):
        start_response("204 No Content", [])
        return []

    monkeypatch.setattr(spooling, "MOST_SPOOLED_BYTES", 3 * MIB)
    server = waitress.create_server(application, host="127.0.0.1", port=0, threads=1)
    server.channel_class = spooling.BoundedChannel
    (thread := threading.Thread(target=server.run, daemon=True)).start()

    def send(length, sent):
        address = "127.0.0.1", int(server.effective_port)
        connection = connections.enter_context(socket.create_connection(address, 180))
        connection.sendall(b"POST / HTTP/1.1\r\nContent-Length: %d\r\n\r\n" % length + bytes(sent))
        return connection

    with ExitStack() as connections:
        yield send
    server.trigger.pull_trigger(server.close)
    thread.join(180)
    server.task_dispatcher.shutdown()


def status(connection):
    return int(connection.recv(12)[9:])


def test_bodies_together_are_bounded_and_a_broken_one_gives_its_room_back(post):
    stalled = post(9 * MIB, 2 * MIB)
    wait_until(lambda: spooling.BoundedRequest.spooled_bytes() == 2 * MIB, "the body", every=0.01)
    assert status(post(9 * MIB, MIB + 1)) == 503
    assert status(post(1000, 1000)) == 204

    stalled.close()
    wait_until(lambda: not spooling.BoundedRequest.spooled_bytes(), "its room", every=0.01)
    assert status(post(3 * MIB, 3 * MIB)) == 204


def test_no_body_fills_the_disk_that_the_database_needs(post, monkeypatch):
    monkeypatch.setattr(spooling, "SPARE_DISK_BYTES", 2**70)
    assert status(post(9 * MIB, MIB // 2 + 1)) == 507
    assert status(post(1000, 1000)) == 204
