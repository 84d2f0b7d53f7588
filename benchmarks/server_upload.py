"""A large upload to a real server, cut off three times, and fetched back.

    python -m benchmarks.server_upload [--gigabytes 5] [--s3]

Twice the connection drops halfway through a chunk. Once the server is killed as it takes one.
"""

import argparse
import hashlib
import os
import re
import socket
import time
from contextlib import ExitStack
from pathlib import Path

from tests.support.server import CHUNK, Server
from tests.support.services import S3

CHUNK_BYTES = 32 * 2**20
NOISE = os.urandom(CHUNK_BYTES)


def chunk_at(offset, size):
    """No two are alike, so one that is lost, repeated or misplaced changes the checksum."""
    return (offset.to_bytes(8) + NOISE[8:])[: size - offset]


def peak_megabytes(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s+(\d+)", status)[1]) * 1024 / 1e6


def send_and_hang_up(server, api, url, offset, chunk, share):
    headers = {
        **CHUNK,
        "Host": "localhost",
        "Authorization": f"Bearer {api.token}",
        "Upload-Offset": offset,
        "Content-Length": len(chunk),
    }
    lines = [
        f"PATCH {url.removeprefix(server.url)} HTTP/1.1",
        *map("{0[0]}: {0[1]}".format, headers.items()),
    ]
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(
            "\r\n".join([*lines, "", ""]).encode() + chunk[: int(share * len(chunk))]
        )


def upload(server, api, url, size):
    breaks, peaks, offset, paused = [0.2, 0.5, 0.8], [], 0, 0.0
    while offset < size:
        chunk = chunk_at(offset, size)
        if breaks and offset >= breaks[0] * size:
            kills = breaks.pop(0) == 0.5
            send_and_hang_up(server, api, url, offset, chunk, 1 if kills else 0.5)
            if kills:
                peaks.append(peak_megabytes(server))
                start = time.perf_counter()
                time.sleep(0.02)
                server.kill()
                server.start()
                paused = time.perf_counter() - start
            answer = api.send("HEAD", url)
        else:
            headers = CHUNK | {"Upload-Offset": str(offset)}
            answer = api.send("PATCH", url, data=chunk, headers=headers)
        offset = int(answer.headers["Upload-Offset"])
    return peaks, paused


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gigabytes", type=float, default=5)
    parser.add_argument("--s3", action="store_true")
    given = parser.parse_args()
    size, sent, fetched = int(given.gigabytes * 1e9), hashlib.sha256(), hashlib.sha256()
    for offset in range(0, size, CHUNK_BYTES):
        sent.update(chunk_at(offset, size))
    with ExitStack() as stack:
        variables = stack.enter_context(S3()).environment if given.s3 else {}
        server = stack.enter_context(Server(variables, ["--no-worker"]))
        api = server.sign_up()
        query = {"project": api.post("projects/", name="Large")["id"], "filename": "large.mov"}
        begun = api.send("POST", "uploads/", params=query, headers={"Upload-Length": str(size)})
        start = time.perf_counter()
        peaks, paused = upload(server, api, begun.headers["Location"], size)
        seconds = time.perf_counter() - start - paused
        print(f"Sent {size / 1e9:g} GB in {seconds:.1f} s, {size / 1e6 / seconds:.0f} MB/s")
        start = time.perf_counter()
        original = api.get(f"footage/{begun.json()['id']}/")["original_url"]
        for block in api.send("GET", original, stream=True).iter_content(2**20):
            fetched.update(block)
        print(f"Fetched and hashed it at {size / 1e6 / (time.perf_counter() - start):.0f} MB/s")
        print("The checksums", "match" if sent.digest() == fetched.digest() else "DIFFER")
        print(f"The web process peaked at {max(*peaks, peak_megabytes(server)):.0f} MB")


if __name__ == "__main__":
    main()
