"""Which addresses a webhook may reach. A team must not use the server to probe its network."""

import socket
from ipaddress import IPv6Address, ip_address, ip_network

from django.conf import settings
from urllib3.exceptions import LocationParseError
from urllib3.util import Url, parse_url

from shotcaller.errors import InputError

# These carry an IPv4 address within them, which may be a private one.
_TUNNELS = [ip_network(block) for block in ("64:ff9b::/32", "2002::/16", "2001::/32", "::/96")]
_PRIVATE = "a webhook cannot go to a private or local address"


def is_public(address: str) -> bool:
    found = ip_address(address)
    if isinstance(found, IPv6Address):
        if found.is_site_local or any(found in block for block in _TUNNELS):
            return False
        found = found.ipv4_mapped or found
    return found.is_global and not found.is_multicast


def checked_url(text: str) -> Url:
    """What can be told with no look-up. A name's addresses are checked at each delivery."""
    try:
        url = parse_url(text)
    except LocationParseError:
        url = Url()
    if url.scheme not in ("http", "https") or not url.host or url.auth:
        raise InputError("give an http or https URL, with no user name or password in it")
    try:
        _check(_look_up(url.host, socket.AI_NUMERICHOST))
    except (OSError, UnicodeError):
        if f".{url.host.rstrip('.')}".endswith(".localhost"):
            _check(["127.0.0.1"])
    return url


def allowed_addresses(host: str) -> list[str]:
    """Connect to these and not to the name, whose next look-up could give another answer."""
    addresses = _look_up(host)
    _check(addresses)
    return addresses


def _look_up(host: str, flags: int = 0) -> list[str]:
    found = socket.getaddrinfo(host.strip("[]"), None, type=socket.SOCK_STREAM, flags=flags)
    return [str(address[0]) for *_, address in found]


def _check(addresses: list[str]) -> None:
    if not settings.PRIVATE_WEBHOOKS and not all(map(is_public, addresses)):
        raise InputError(_PRIVATE)
