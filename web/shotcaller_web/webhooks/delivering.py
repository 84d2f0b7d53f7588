"""Sending announcements, signed as the Standard Webhooks specification says."""

import base64
import hmac
import secrets
import socket
import ssl
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import timedelta
from http.client import HTTPConnection, HTTPException

from django.utils import timezone
from urllib3.util import Url

from shotcaller.errors import InputError
from shotcaller_web.webhooks.addresses import allowed_addresses, checked_url
from shotcaller_web.webhooks.models import Delivery

SECRET_PREFIX = "whsec_"
TIMEOUT_SECONDS = 10
PAUSES_SECONDS = (60, 300, 1800, 7200, 18000, 36000)
"""After each attempt. The first is longer than an attempt can last, so it is the lease too."""
AT_ONCE = 16


def new_signing_secret() -> str:
    return SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def deliver_due() -> int:
    """Send some of what is due, and say how many. Any number of processes may call it at once."""
    due = Delivery.objects.filter(state=Delivery.State.PENDING, due_at__lte=timezone.now())
    claimed = [d for d in due.select_related("webhook").order_by("due_at")[:AT_ONCE] if _claim(d)]
    with ThreadPoolExecutor(AT_ONCE) as pool:
        for delivery, (delivered, outcome) in zip(claimed, pool.map(_send, claimed), strict=True):
            if delivered:
                delivery.state = Delivery.State.DELIVERED
            elif delivery.attempts >= len(PAUSES_SECONDS):
                delivery.state = Delivery.State.FAILED
            Delivery.objects.filter(id=delivery.id).update(state=delivery.state, outcome=outcome)
    return len(claimed)


def _claim(delivery: Delivery) -> bool:
    pause = PAUSES_SECONDS[min(delivery.attempts, len(PAUSES_SECONDS) - 1)]
    unclaimed = Delivery.objects.filter(id=delivery.id, attempts=delivery.attempts)
    due_at = timezone.now() + timedelta(seconds=pause)
    return bool(unclaimed.update(attempts=delivery.attempts + 1, due_at=due_at))


def _send(delivery: Delivery) -> tuple[bool, str]:
    stamp = str(int(time.time()))
    key = base64.b64decode(delivery.webhook.secret.removeprefix(SECRET_PREFIX))
    signature = hmac.digest(key, f"{delivery.id}.{stamp}.{delivery.body}".encode(), "sha256")
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "Shotcaller",
        "webhook-id": str(delivery.id),
        "webhook-timestamp": stamp,
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }
    try:
        status = _post(checked_url(delivery.webhook.url), delivery.body.encode(), headers)
    except InputError as error:
        return False, f"Refused: {error}"
    except (OSError, HTTPException, UnicodeError) as error:
        return False, f"No answer ({type(error).__name__})"
    return 200 <= status < 300, f"HTTP {status}"


def _post(url: Url, body: bytes, headers: dict[str, str]) -> int:
    """No redirect is followed and no proxy is used: either would lead past the address check."""
    host, is_secure = url.host or "", url.scheme == "https"
    port = url.port or (443 if is_secure else 80)
    with _connected(allowed_addresses(host), port) as plain, plain.dup() as handle:
        # A socket's timeout starts anew with each byte, so a trickle would hold it for ever.
        deadline = threading.Timer(TIMEOUT_SECONDS, _hang_up, [handle])
        deadline.start()
        try:
            with closing(HTTPConnection(host.strip("[]"), port)) as connection:
                connection.sock = plain
                if is_secure:
                    context = ssl.create_default_context()
                    connection.sock = context.wrap_socket(plain, server_hostname=connection.host)
                connection.request(
                    "POST", url.request_uri, body, headers | {"Host": url.netloc or ""}
                )
                with connection.getresponse() as response:
                    return response.status
        finally:
            deadline.cancel()


def _connected(addresses: list[str], port: int) -> socket.socket:
    *earlier, last = addresses[:3]
    for address in earlier:
        with suppress(OSError):
            return socket.create_connection((address, port), TIMEOUT_SECONDS)
    return socket.create_connection((last, port), TIMEOUT_SECONDS)


def _hang_up(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
