"""Live shows on loopback: senders that keep their own pace, and a show on another thread."""

import socketserver
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.client import parse_headers

import shotcaller
from shotcaller.streaming.inputs.stream import STALE_SECONDS
from tests.support.services import wait_until


@contextmanager
def running(*command, **options):
    with subprocess.Popen([*map(str, command)], **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def _retrying(*command):
    """Started again whenever it ends, as it does while nobody listens."""
    done = threading.Event()

    def keep_up():
        while not done.is_set():
            with running(*command) as process:
                while not done.wait(0.1) and process.poll() is None:
                    pass

    with ThreadPoolExecutor(1) as pool:
        pool.submit(keep_up)
        try:
            yield
        finally:
            done.set()


def sending(clip, url, *options, form="mpegts", pace=1, retry=False, **streams):
    """The system's FFmpeg, playing a clip round and round."""
    source = "-readrate", pace, "-stream_loop", -1, "-i", clip, "-c", "copy", "-muxdelay", 0
    command = "ffmpeg", "-nostdin", "-v", "quiet", *source, *options, "-f", form, url
    return _retrying(*command) if retry else running(*command, **streams)


class _Rtsp(socketserver.StreamRequestHandler):
    """Enough of a server to pass on what one sender pushes, interleaved, to whoever plays it."""

    def handle(self):
        server = self.server
        with suppress(OSError):
            while first := self.rfile.read(1):
                if first == b"$":
                    head = self.rfile.read(3)
                    self._pass_on(first + head + self.rfile.read(int.from_bytes(head[1:])))
                    continue
                method, asked = first + self.rfile.readline().split()[0], parse_headers(self.rfile)
                if body := self.rfile.read(int(asked.get("Content-Length", 0))):
                    server.description = body
                body = server.description if method == b"DESCRIBE" else b""
                head = f"RTSP/1.0 200 OK\r\nSession: 1\r\nContent-Length: {len(body)}\r\n"
                head += "".join(f"{k}: {asked[k]}\r\n" for k in ("CSeq", "Transport") if k in asked)
                self.wfile.write(f"{head}\r\n".encode() + body)
                if method == b"PLAY":
                    server.viewer = self.wfile

    def _pass_on(self, packet):
        if (viewer := self.server.viewer) not in (None, self.wfile):
            with suppress(OSError, ValueError):
                viewer.write(packet)


@contextmanager
def rtsp_camera(clip):
    """Gives its host and port."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Rtsp) as server:
        server.daemon_threads, server.description, server.viewer = True, b"", None
        threading.Thread(target=server.serve_forever, daemon=True).start()
        place = f"127.0.0.1:{server.server_address[1]}"
        with sending(clip, f"rtsp://{place}/cam", "-rtsp_transport", "tcp", form="rtsp"):
            wait_until(lambda: server.description, "the sender")
            yield place
        server.shutdown()


class OnAir:
    """`shotcaller.live`, until the block ends. Then `plan` is its result."""

    def __init__(self, *arguments, **options):
        self.decisions, self._stop, self._pool = [], threading.Event(), ThreadPoolExecutor(1)
        watched = {"on_decision": self._note, "stop": self._stop, "wait": 300}
        self._show = self._pool.submit(shotcaller.live, *arguments, **watched | options)

    def __enter__(self):
        return self

    def __exit__(self, failed, *_):
        self._stop.set()
        self._pool.shutdown()
        if not failed:
            self.plan = self._show.result()

    def until(self, event, after=-1, **details):
        """The first such decision that is later than the second `after`."""
        wanted = {"event": event, **details}.items()
        return self.wait(
            lambda: next(
                (d for d in self.decisions[:] if wanted <= d.items() and d["time"] > after), None
            ),
            f"{event} {details}",
        )

    def wait(self, condition, what):
        def met():
            assert not (self._show.done() and self._show.result()), "the show is over"
            return condition()

        return wait_until(met, what)

    def catch_up(self):
        """Until the programme has reached the present, however far behind it is."""
        self.until("status")
        return self.until("status", after=time.monotonic() - self._began)["time"]

    def play(self, name, seconds=1):
        """Until this long of an input that comes from now on has gone out, with no break."""
        since = self.catch_up()

        def is_unbroken():
            news = [d for d in self.decisions[:] if d.get("input") == name]
            start = max([since, *(d["time"] for d in news)])
            is_lost = news and news[-1]["event"] == "lost"
            return not is_lost and self.decisions[-1]["time"] > start + seconds + STALE_SECONDS

        self.wait(is_unbroken, f"{seconds} s of {name}")

    def lose(self, name):
        """Until an input whose sender has gone is off the air."""
        self.catch_up()

        def is_lost():
            return [d["event"] for d in self.decisions[:] if d.get("input") == name][-1:] == [
                "lost"
            ]

        self.wait(is_lost, f"the loss of {name}")

    def _note(self, decision):
        if decision["event"] == "start":
            self._began = time.monotonic()
        self.decisions.append(decision)
