"""The Compose files' services as plain processes: PostgreSQL, Redis, Triton, two workers, S3."""

import subprocess

import pytest
import redis

from tests.support.compose import Stack
from tests.support.services import S3, program
from tests.support.upheaval import Tally, run_calmly, run_in_upheaval, tiny_footage


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    return tiny_footage(tmp_path_factory.mktemp("footage"))


@pytest.fixture(scope="module")
def on_a_volume(tmp_path_factory, footage):
    with Stack(tmp_path_factory.mktemp("volume")) as stack:
        return run_calmly(stack, stack.sign_up().token, footage)


@pytest.fixture(scope="module")
def bucket():
    with S3() as server:
        yield server


@pytest.fixture(scope="module")
def stack(tmp_path_factory, bucket):
    variables = bucket.environment | {"SHOTCALLER_LEASE_SECONDS": "5"}
    with Stack(tmp_path_factory.mktemp("s3"), variables, "s3") as started:
        started.token = started.sign_up().token
        yield started


def test_uploaded_footage_comes_back_as_an_edit(on_a_volume):
    (shot,), frames = on_a_volume["pilot"]
    assert frames == 15
    assert shot["view"][-1]["yaw"] == pytest.approx(28, abs=25)
    shots, frames = on_a_volume["cut"]
    assert frames == 150
    assert [shot["source"].lower() for shot in shots] == ["ana", "ben"]


def test_no_job_is_lost_or_done_twice_when_everything_is_killed(
    stack, bucket, footage, on_a_volume
):
    tally, faults = run_in_upheaval(stack, stack.token, footage, on_a_volume, jobs=8, faults=4)
    assert faults.keys() == {"worker", "redis", "triton", "postgres"}
    assert tally == Tally(results=8), f"{tally}{stack.worker_problems()}"
    stored = bucket.client().list_objects_v2(Bucket=bucket.bucket)["Contents"]
    assert any(item["Key"].endswith("video.mp4") for item in stored)
    assert not list(stack.folder.glob("**/data/files/*"))


def test_redis_and_triton_serve_nobody_without_the_password(stack):
    with pytest.raises(redis.AuthenticationError):
        redis.Redis("127.0.0.1", stack["redis"][0].port).ping()
    (triton,) = stack["triton"]
    check = subprocess.run([program("python3"), *triton.check[1:]], capture_output=True, text=True)
    assert "wants its key" in check.stderr
