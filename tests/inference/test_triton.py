"""Against a real Triton server."""

import multiprocessing
import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import numpy as np
import onnx
import psutil
import pytest
from onnx import numpy_helper
from tritonclient.grpc import InferenceServerClient as Client

from shotcaller_inference import store
from shotcaller_inference.errors import ModelError, ModelUnavailableError
from shotcaller_inference.in_process import InProcessBackend
from shotcaller_inference.triton import client
from shotcaller_inference.triton.client import TritonBackend
from shotcaller_inference.triton.configs import LARGEST_BATCH, trial_inputs
from shotcaller_inference.triton.connection import Connection
from shotcaller_inference.triton.repository import build_repository
from tests.support.programs import shotcaller
from tests.support.services import Triton, free_port

SMALL = "pilot_regressor"
NETWORKS = [path.stem for path in sorted(store.SHIPPED.glob("*.onnx"))]


@pytest.fixture(scope="module")
def triton():
    with Triton() as server:
        yield server


@pytest.fixture
def small_triton(triton):
    with Triton(triton.repository, [SMALL]) as server:
        yield server


@pytest.fixture
def remote(triton):
    return TritonBackend(Connection(triton.url))


@pytest.fixture(scope="module")
def local():
    return InProcessBackend()


@pytest.fixture
def retrained(tmp_path):
    """Makes a folder that holds a shipped model with its weights scaled."""

    def make(model, scale):
        graph = onnx.load(store.SHIPPED / f"{model}.onnx")
        for weights in graph.graph.initializer:
            if (array := numpy_helper.to_array(weights)).dtype == "float32":
                weights.CopyFrom(numpy_helper.from_array(array * np.float32(scale), weights.name))
        (folder := tmp_path / f"{model}-{scale}").mkdir()
        onnx.save(graph, folder / f"{model}.onnx")
        return folder

    return make


def noise(backend, model, batch=1, seed=0):
    random = np.random.default_rng(seed)
    return {
        name: (
            random.random((batch, *ones.shape[1:])) * (255 if ones.dtype == np.uint8 else 1)
        ).astype(ones.dtype)
        for name, ones in trial_inputs(backend.config(model)).items()
    }


def assert_same(found, expected):
    assert found.keys() == expected.keys()
    for name, array in expected.items():
        np.testing.assert_allclose(found[name], array, rtol=1e-4, atol=1e-4, strict=True)


@contextmanager
def frozen(processes):
    for process in processes:
        process.suspend()
    try:
        yield
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.resume()


@pytest.mark.parametrize("model", store.model_names())
def test_every_model_has_the_version_and_answers_that_it_has_in_process(model, remote, local):
    assert remote.describe(model) == local.describe(model)
    inputs = noise(remote, model, batch=2)
    assert_same(remote.run(model, inputs), local.run(model, inputs))


@pytest.mark.parametrize("model", [*NETWORKS, "face_landmarks"])
def test_requests_that_arrive_together_share_a_batch_and_get_their_own_answers(
    model, triton, remote, local
):
    def counts():
        (stats,) = Connection(triton.url).call(Client.get_inference_statistics, model).model_stats
        return np.array([stats.inference_stats.success.count, stats.execution_count])

    requests = [noise(remote, model, batch=1 + seed % 2, seed=seed) for seed in range(16)]
    expected, before = [local.run(model, inputs) for inputs in requests], counts()
    for _ in range(50):
        with ThreadPoolExecutor(len(requests)) as threads:
            results = list(threads.map(lambda inputs: remote.run(model, inputs), requests))
        for found, own in zip(results, expected, strict=True):
            assert_same(found, own)
        answered, batches = counts() - before
        if batches < answered:
            return
    pytest.fail("no two requests were ever run together")


def test_a_batch_larger_than_the_servers_is_sent_in_parts(remote, local):
    inputs = noise(remote, SMALL, batch=2 * LARGEST_BATCH + 1)
    assert_same(remote.run(SMALL, inputs), local.run(SMALL, inputs))


def test_a_wrong_request_fails_once_and_names_its_cause(remote):
    inputs = noise(remote, SMALL)
    with pytest.raises(ModelError, match="state") as failure:
        remote.run(SMALL, inputs | {"state": inputs["state"][:, :3]})
    assert not isinstance(failure.value, ModelUnavailableError)
    with pytest.raises(ModelError, match="no model named 'narrator'"):
        remote.describe("narrator")


@pytest.mark.parametrize("mishap", ["stalls", "dies"])
@pytest.mark.parametrize("own", [False, True])
def test_answers_stay_right_when_a_models_process(mishap, own, small_triton, local, retrained):
    remote = TritonBackend(Connection(small_triton.url))
    requests = [noise(remote, SMALL, seed=seed) for seed in range(4)]
    if own:
        folder = retrained(SMALL, 1.1)
        remote, local = remote.with_own_models(folder), local.with_own_models(folder)
    remote.run(SMALL, requests[0])
    processes = psutil.Process(small_triton.process.pid).children()
    with ThreadPoolExecutor(1) as thread:
        with frozen(processes):
            answers = thread.map(lambda inputs: remote.run(SMALL, inputs), requests)
            if mishap == "dies":
                for process in processes:
                    process.kill()
            else:
                time.sleep(1.5)  # Triton gives up on it after one second.
        for found, inputs in zip(answers, requests, strict=True):
            assert_same(found, local.run(SMALL, inputs))


def test_the_answer_to_another_request_is_never_taken(remote, monkeypatch):
    first, second = noise(remote, SMALL, seed=1), noise(remote, SMALL, seed=2)
    real, answers = Client.infer, []

    def one_behind(*arguments, **options):
        answers.append(real(*arguments, **options))
        return answers[0]

    monkeypatch.setattr(Client, "infer", one_behind)
    remote.run(SMALL, first)
    with pytest.raises(ModelUnavailableError, match="broken answers"):
        remote.run(SMALL, second)


def test_a_run_carries_on_through_a_restart_with_its_state(small_triton, local):
    remote = TritonBackend(Connection(small_triton.url))
    first = noise(remote, SMALL)
    second = first | {"state": remote.run(SMALL, first)["next_state"]}
    small_triton.kill()
    with ThreadPoolExecutor() as threads:
        answer = threads.submit(remote.run, SMALL, second)
        small_triton.start()
        assert_same(answer.result(), local.run(SMALL, second))


def test_a_frozen_server_times_out(triton, remote):
    inputs = noise(remote, SMALL)
    hasty = TritonBackend(Connection(triton.url, timeout_seconds=0.1, patience_seconds=0))
    server = psutil.Process(triton.process.pid)
    with frozen([server]), pytest.raises(ModelUnavailableError, match="Deadline"):
        hasty.run(SMALL, inputs)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_process_gets_answers_and_leaves_its_parent_working(remote, local):
    inputs = noise(remote, SMALL)
    expected = local.run(SMALL, inputs)
    remote.run(SMALL, inputs)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: assert_same(remote.run(SMALL, inputs), expected), daemon=True
    )
    child.start()
    child.join(120)
    assert child.exitcode == 0
    assert_same(remote.run(SMALL, inputs), expected)


def test_a_job_never_gets_answers_from_another_version_than_it_was_told(
    small_triton, retrained, tmp_path, monkeypatch
):
    remote = TritonBackend(Connection(small_triton.url))
    old, inputs = remote.describe(SMALL), noise(remote, SMALL)
    newer = store.small_model(SMALL, retrained(SMALL, 1.1))
    monkeypatch.setattr(store, "all_models", lambda for_gpu: {SMALL: newer})
    build_repository(tmp_path / "newer")
    small_triton.command[1] = f"--model-repository={tmp_path / 'newer'}"
    small_triton.kill()
    small_triton.start()
    with pytest.raises(ModelUnavailableError, match="changed its pilot_regressor"):
        remote.run(SMALL, inputs)
    assert remote.describe(SMALL) == newer.info != old


@pytest.mark.parametrize("model", ["pilot_selector", "attention"])
def test_a_teams_graph_is_loaded_while_others_keep_the_shipped_one(model, remote, local, retrained):
    folder, inputs = retrained(model, 1.2), noise(remote, model)
    own_remote, own_local = remote.with_own_models(folder), local.with_own_models(folder)
    assert own_remote.describe(model) == own_local.describe(model) != local.describe(model)
    assert own_remote.describe("detector") == own_local.describe("detector")
    assert_same(own_remote.run(model, inputs), own_local.run(model, inputs))
    assert_same(remote.run(model, inputs), local.run(model, inputs))
    with pytest.raises(AssertionError):
        assert_same(own_remote.run(model, inputs), local.run(model, inputs))


def test_a_teams_graph_comes_back_after_a_restart_or_after_making_room(
    small_triton, local, retrained, monkeypatch
):
    monkeypatch.setattr(client, "MOST_OWN_MODELS", 1)
    connection = Connection(small_triton.url)
    remote = TritonBackend(connection)
    inputs, folders = noise(remote, SMALL), [retrained(SMALL, scale) for scale in (1.1, 1.2)]
    teams = [(remote.with_own_models(each), local.with_own_models(each)) for each in folders]
    for there, here in (*teams, teams[0]):
        assert_same(there.run(SMALL, inputs), here.run(SMALL, inputs))
    assert len(connection.call(Client.get_inference_statistics).model_stats) == 2
    small_triton.kill()
    small_triton.start()
    assert_same(there.run(SMALL, inputs), here.run(SMALL, inputs))


def test_a_folder_with_no_graph_is_refused_rather_than_ignored(local, tmp_path):
    with pytest.raises(ModelError, match=r"no \.onnx graph"):
        local.with_own_models(tmp_path)


def test_doctor_runs_every_model_on_triton(triton, local):
    report = shotcaller("doctor", env=os.environ | triton.environment).stdout
    for model in store.model_names():
        assert f"{model} {local.describe(model).version}" in report


def test_doctor_says_when_triton_is_away():
    address = f"127.0.0.1:{free_port()}"
    report = shotcaller("doctor", env=os.environ | {"SHOTCALLER_TRITON_URL": address}, status=1)
    assert f"FAIL  triton: Triton at {address}" in report.stdout


def test_a_server_with_a_key_serves_only_those_who_have_it(triton, retrained, monkeypatch):
    guard = "--grpc-restricted-protocol=inference,model-config,model-repository:key=sesame"
    with Triton(triton.repository, [SMALL], [guard]) as server:
        with pytest.raises(ModelError, match="SHOTCALLER_TRITON_KEY"):
            TritonBackend(Connection(server.url)).describe(SMALL)
        monkeypatch.setenv("SHOTCALLER_TRITON_KEY", "sesame")
        remote = TritonBackend(Connection(server.url))
        assert remote.with_own_models(retrained(SMALL, 1.1)).run(SMALL, noise(remote, SMALL))
