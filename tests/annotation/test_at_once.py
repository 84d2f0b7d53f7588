"""Fifty scripted annotators against a real server, on each database."""

import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Barrier

import pytest

from tests.support.annotating import FRAMES, following, skater
from tests.support.server import Client, Server
from tests.support.services import Postgres

PEOPLE, PIECES, COUNT = 50, 20, 4
SEED = f"""
from shotcaller_web.startup import start_django
start_django()
from shotcaller_web.projects.models import Project
from tests.support.annotating import described_campaign
described_campaign(Project.objects.get(), {PIECES}, people_per_piece={COUNT})
"""


@pytest.fixture(params=["sqlite", "postgresql"])
def server(request):
    with ExitStack() as stack:
        variables = {} if request.param == "sqlite" else stack.enter_context(Postgres()).environment
        server = stack.enter_context(Server(variables, ["--no-worker"]))
        server.owner = server.sign_up()
        server.owner.post("projects/", name="Park")
        environment = os.environ | variables | {"SHOTCALLER_DATA": str(server.data)}
        environment.pop("DJANGO_SETTINGS_MODULE", None)
        subprocess.run([sys.executable, "-c", SEED], env=environment, check=True)
        yield server


def test_no_piece_is_handed_out_beyond_its_count_and_no_label_is_lost(server):
    (campaign,) = server.owner.get("campaigns/")["results"]
    secret, together = campaign["annotator_url"].split("/")[-2], Barrier(PEOPLE)

    def annotate(number):
        together.wait()
        token = Client(server.url).post("crowd/join/", secret=secret, worker=str(number))["token"]
        person, sent = Client(server.url, token), []
        while held := person.post("crowd/next/")["assignment"]:
            start = int(person.send("GET", held["material"]["clips"][0]).text)
            marks = following(skater, 0, 1, seed=number)(range(start, start + FRAMES))["marks"]
            person.post(f"crowd/assignments/{held['id']}/", answer={"marks": marks})
            sent.append((start, str(number), round(marks[0][0], 2)))
        return sent

    with ThreadPoolExecutor(PEOPLE) as pool:
        sent = [one for some in pool.map(annotate, range(PEOPLE)) for one in some]

    assert Counter(start for start, *_ in sent) == {n * FRAMES: COUNT for n in range(PIECES)}
    assert len({(start, worker) for start, worker, _ in sent}) == len(sent)
    listed = server.owner.get("pieces/")["results"]
    pieces = [server.owner.get(f"pieces/{piece['id']}/") for piece in listed]
    kept = [(p["start"], a["worker"], a["marks"][0][0]) for p in pieces for a in p["answers"]]
    assert sorted(kept) == sorted(sent)
    (labelled,) = server.owner.get(f"projects/{campaign['project']}/labels/")
    assert labelled["frames"] == PIECES * FRAMES
