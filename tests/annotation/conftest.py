import pytest
from rest_framework.test import APIClient

from tests.support.annotating import FRAMES
from tests.support.studio import data_folder  # noqa: F401
from tests.web.conftest import api, committing, owner, project  # noqa: F401
from tests.web.furniture import API, body


class Scripted:
    """An annotator who works through the API, and learns which piece it is from the clip."""

    def __init__(self, campaign, worker, hand=None, *, checker=False):
        self.client, self.hand = APIClient(), hand
        secret = campaign.checker_secret if checker else campaign.annotator_secret
        joined = self.client.post(f"{API}/crowd/join/", {"secret": secret, "worker": worker})
        self.client.credentials(HTTP_AUTHORIZATION=f"Bearer {joined.json()['token']}")

    def step(self):
        step = self.client.post(f"{API}/crowd/next/").json()
        if held := step["assignment"]:
            self.path, self.clips = (
                f"{API}/crowd/assignments/{held['id']}/",
                held["material"]["clips"],
            )
        return step

    def take(self):
        return self.step()["assignment"]

    def clip(self, index=0):
        return body(self.client.get(self.clips[index])).decode()

    @property
    def frames(self):
        return range(start := int(self.clip()), start + FRAMES)

    def send(self, answer=None):
        return self.client.post(self.path, {"answer": answer or self.hand(self.frames)})

    def work(self):
        """Does one piece, if there is one."""
        return bool(self.take()) and self.send().json() is not None


@pytest.fixture
def scripted():
    return Scripted
