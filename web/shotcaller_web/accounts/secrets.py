"""Random secrets, of which only a hash is kept."""

import hashlib
import secrets


def new_secret(prefix: str = "") -> str:
    return prefix + secrets.token_urlsafe(32)


def digest_of(secret: str) -> str:
    """A fast hash is enough: 256 random bits cannot be guessed, as a password can."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
