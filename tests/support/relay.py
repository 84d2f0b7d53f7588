"""A way to a local server that breaks, as a network does."""

import socket
import threading
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer


class Relay(ThreadingTCPServer):
    """Once `break_after` bytes have gone to the server, it drops every connection until mended."""

    daemon_threads = True

    def __init__(self, port, break_after):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.target, self.break_after, self.sent = port, break_after, 0
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def mend(self):
        self.break_after = float("inf")

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Connection(BaseRequestHandler):
    def handle(self):
        relay = self.server
        with socket.create_connection(("127.0.0.1", relay.target)) as far, suppress(OSError):
            threading.Thread(target=self._pass_back, args=[far], daemon=True).start()
            while (block := self.request.recv(2**16)) and relay.sent < relay.break_after:
                relay.sent += len(block)
                far.sendall(block)
            far.shutdown(socket.SHUT_RDWR)

    def _pass_back(self, far):
        with suppress(OSError):
            while block := far.recv(2**16):
                self.request.sendall(block)
            self.request.shutdown(socket.SHUT_RDWR)
