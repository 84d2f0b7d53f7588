"""How quickly a real server gives plans to 20 clients at once, with 10,000 edits stored.

    python -m benchmarks.server_plans [--edits 10000] [--shots 200] [--seconds 8] [--postgres]

Each client asks for a random edit as soon as it has the last. The edits are copies of one
generated plan, each stored as a finished job leaves it.
"""

import argparse
import asyncio
import os
import random
import time
import zlib
from contextlib import ExitStack

import numpy as np
import psutil

from shotcaller_web.startup import start_django
from tests.support.server import Server
from tests.support.services import Postgres

CLIENTS = 20


def store_edits(project_id, count, shots):
    from django.db import connection, transaction
    from django.db.models import OuterRef, Subquery

    from shotcaller_web.edits.downloads import Download, prepare_downloads
    from shotcaller_web.edits.models import Edit, Export, Version
    from shotcaller_web.projects.models import Project
    from tests.web.furniture import described_footage, make_edit

    project = Project.objects.get(id=project_id)
    cameras = [described_footage(project, f"camera {n}.mov") for n in range(4)]
    first = make_edit(*cameras, shots=shots)
    shared = {"team": project.team, "project": project, "kind": "cut"}
    edits = [Edit(name=f"Episode {n}", **shared) for n in range(count - 1)]
    fields = Version.objects.values().get()
    del fields["id"], fields["edit_id"]
    versions = [Version(edit=edit, **fields) for edit in edits]
    prepare_downloads(first.latest)
    made = list(Export.objects.values("format", "suffix", "compressed"))
    exports = (
        Export(version=v, etag=Download(v.id, 1, v.edit.name, file["format"]).etag, **file)
        for v in versions
        for file in made
    )
    with transaction.atomic():
        Edit.objects.bulk_create(edits)
        Version.objects.bulk_create(versions, 200)
        Export.objects.bulk_create(exports, 200)
        own = Version.objects.filter(edit=OuterRef("id")).values("id")
        Edit.objects.update(latest=Subquery(own))
    if connection.vendor == "postgresql":
        # As its autovacuum would have done long before a server held this many.
        connection.cursor().execute("VACUUM ANALYZE")
    print(f"{count} edits of {shots} shots, {len(first.latest.plan) / 1000:.0f} kB each")
    return [first.id, *(edit.id for edit in edits)]


async def client(port, token, next_path, until):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    waits = []
    while (start := time.perf_counter()) < until:
        request = f"GET /api/v1/{next_path()} HTTP/1.1\r\nHost: localhost\r\n"
        request += "Accept-Encoding: gzip, deflate\r\n"
        writer.write(f"{request}Authorization: Bearer {token}\r\n\r\n".encode())
        head = await reader.readuntil(b"\r\n\r\n")
        assert head.startswith(b"HTTP/1.1 200"), head
        body = await reader.readexactly(int(head.split(b"Content-Length: ")[1].split()[0]))
        if b"Content-Encoding: deflate" in head:
            zlib.decompress(body)
        waits.append(time.perf_counter() - start)
    writer.close()
    return waits


async def crowd(count, seconds, *arguments):
    until = time.perf_counter() + seconds
    return np.concatenate(await asyncio.gather(*(client(*arguments, until) for _ in range(count))))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=10_000)
    parser.add_argument("--shots", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=8)
    parser.add_argument("--postgres", action="store_true")
    given = parser.parse_args()
    with ExitStack() as stack:
        if given.postgres:
            os.environ |= stack.enter_context(Postgres()).environment
        # One user stands in for twenty, so the limit on each user is lifted.
        unlimited = {"SHOTCALLER_REQUESTS_PER_MINUTE": "1000000"}
        server = stack.enter_context(Server(unlimited, ["--no-worker"]))
        api = server.sign_up()
        start_django(server.data)
        project = api.post("projects/", name="Season")["id"]
        ids = store_edits(project, given.edits, given.shots)
        cases = {
            "plan.json": lambda: f"edits/{random.choice(ids)}/plan.json",
            **{
                f"plan.{suffix}": lambda suffix=suffix: f"edits/{random.choice(ids)}/plan.{suffix}"
                for suffix in ("edl", "xml", "fcpxml", "otio")
            },
            "plan.edl with a media root": lambda: f"edits/{ids[0]}/plan.edl?media_root=/Shoot",
            "a page of 50 edits": lambda: "edits/",
        }
        for name, next_path in cases.items():
            api.send("GET", next_path())
            alone = asyncio.run(crowd(1, 0.5, server.port, api.token, next_path))
            seconds = given.seconds if name == "plan.json" else given.seconds / 3
            waits = asyncio.run(crowd(CLIENTS, seconds, server.port, api.token, next_path))
            median, p95 = 1000 * np.percentile(waits, [50, 95])
            print(
                f"{name}: alone {1000 * np.median(alone):.1f} ms; {CLIENTS} clients, "
                f"{len(waits)} requests, median {median:.0f} ms, p95 {p95:.0f} ms; "
                f"{psutil.Process(server.process.pid).memory_info().rss / 1e6:.0f} MB"
            )
        start = time.perf_counter()
        api.send("DELETE", f"projects/{project}/")
        print(f"Deleting the project: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main()
