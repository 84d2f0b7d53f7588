"""The web process."""

import gc
import socket
import threading
from collections.abc import Callable
from contextlib import ExitStack

import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.urls import get_resolver

from shotcaller.errors import InputError
from shotcaller_web.accounts.people import setup_path
from shotcaller_web.environment import Environment, read_environment
from shotcaller_web.files.responses import MOST_RELAYS
from shotcaller_web.footage.uploads import LARGEST_CHUNK_BYTES
from shotcaller_web.serving.local_worker import keep_a_worker
from shotcaller_web.serving.spooling import BoundedChannel, spool_in_data_folder
from shotcaller_web.serving.upkeep import keep_tidy
from shotcaller_web.startup import migrate

THREADS = 8
"""More would only contend for the interpreter, and lengthen the slowest answers."""


def serve(say: Callable[[str], None], *, worker: bool) -> None:
    """Runs until it is interrupted or terminated."""
    given = read_environment()
    with _listening(given.host, given.port) as listener, ExitStack() as helpers:
        migrate()
        spool_in_data_folder()
        server = waitress.create_server(
            get_wsgi_application(), sockets=[listener], **_adjustments(given)
        )
        server.channel_class = BoundedChannel
        get_resolver().check()
        stopping = threading.Event()
        for duty in [keep_tidy, *([keep_a_worker] if worker and not settings.REDIS_URL else [])]:
            thread = threading.Thread(target=duty, args=[stopping])
            thread.start()
            helpers.callback(thread.join)
            helpers.callback(stopping.set)
        address = settings.PUBLIC_URL or _address(given.host, listener.getsockname()[1])
        say(f"Shotcaller is running at {address}/")
        if path := setup_path():
            say(f"Create the first account at {address}{path}")
        connection.close()
        # Or each full collection would stop all requests while it walks every module.
        gc.freeze()
        server.run()


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]
        raise InputError(f"cannot listen on {host}, port {port}: {reason}") from error


def _address(host: str, port: int) -> str:
    host = "127.0.0.1" if host == "0.0.0.0" else "::1" if host == "::" else host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _adjustments(given: Environment) -> dict[str, object]:
    proxy = {
        "trusted_proxy": given.trusted_proxy,
        "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
    }
    return (proxy if given.trusted_proxy else {}) | {
        "ident": "Shotcaller",
        "url_scheme": given.url.scheme if given.url else "http",
        "threads": THREADS + (MOST_RELAYS if given.s3_bucket else 0),
        "connection_limit": 500,
        "asyncore_use_poll": True,
        "recv_bytes": 2**20,
        "max_request_body_size": LARGEST_CHUNK_BYTES + 1,
        "max_request_header_size": 2**16,
    }
