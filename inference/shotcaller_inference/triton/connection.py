"""Calls to Triton that time out, outlast a restart, and survive a fork."""

import os
import time
from collections.abc import Callable
from typing import TypeVar

from tritonclient.grpc import MAX_GRPC_MESSAGE_SIZE, InferenceServerClient
from tritonclient.utils import InferenceServerException

from shotcaller_inference import settings
from shotcaller_inference.errors import ModelError, ModelUnavailableError

Answer = TypeVar("Answer")
CHANNEL = [
    ("grpc.max_send_message_length", MAX_GRPC_MESSAGE_SIZE),
    ("grpc.max_receive_message_length", MAX_GRPC_MESSAGE_SIZE),
    # Left alone, gRPC waits up to two minutes before it looks for a restarted server.
    ("grpc.max_reconnect_backoff_ms", 1000),
    # Frames must not leave through a proxy that was set up for downloads.
    ("grpc.enable_http_proxy", 0),
    # A channel made after a fork must not borrow the parent's socket.
    ("grpc.use_local_subchannel_pool", 1),
]
LEAST_ATTEMPTS = 3


class NotLoadedError(ModelError):
    """Triton is up, and lacks that model or that version of it."""


class BrokenModelError(ModelError):
    """The model's process has died, or is out of step with the server. Triton does not mend it."""


class Connection:
    def __init__(
        self, address: str, *, timeout_seconds: float = 120, patience_seconds: float = 60
    ) -> None:
        """One call may take `timeout_seconds`. Failed ones are repeated for `patience_seconds`."""
        self.address = address
        self._patience_seconds = patience_seconds
        headers = {"triton-grpc-protocol-key": key} if (key := settings.triton_key()) else None
        self._options = {"client_timeout": timeout_seconds, "headers": headers}
        self._clients: dict[int, InferenceServerClient] = {}

    def call(self, method: Callable[..., Answer], *arguments: object, **options: object) -> Answer:
        """Call a method of `InferenceServerClient`. Every one that we use is safe to repeat."""
        failures: list[float] = []
        while True:
            try:
                return method(self._client(), *arguments, **options, **self._options)
            except InferenceServerException as error:
                cause = f"Triton at {self.address}: {error.message()}"
                # A server that is stopping drops its models before its socket.
                if "unknown model" in cause and self._is_ready():
                    raise NotLoadedError(cause) from None
                if "is not healthy" in cause:
                    raise BrokenModelError(cause) from None
                if "protocol is restricted" in cause:
                    raise ModelError(
                        f"Triton at {self.address} wants its key in SHOTCALLER_TRITON_KEY"
                    ) from None
                if "INVALID_ARGUMENT" in str(error.status()):
                    raise ModelError(cause) from None
            failures.append(time.monotonic())
            waited = failures[-1] - failures[0]
            if waited >= self._patience_seconds and len(failures) >= LEAST_ATTEMPTS:
                raise ModelUnavailableError(cause)
            time.sleep(min(0.05 * 2 ** len(failures), 1))

    def _is_ready(self) -> bool:
        try:
            return bool(self._client().is_server_ready(**self._options))
        except InferenceServerException:
            return False

    def _client(self) -> InferenceServerClient:
        process = os.getpid()
        if process not in self._clients:
            client = InferenceServerClient(self.address, channel_args=CHANNEL)
            self._clients.setdefault(process, client)
        return self._clients[process]
