"""What `docker-compose config` makes of the files. No image is built."""

import re
import subprocess
import sys

import pytest

from tests.support.compose import ROOT, compose_config

SECRET = {"SERVICE_PASSWORD": "0123456789abcdef"}
BUCKET = {"SHOTCALLER_S3_BUCKET": "footage"}


@pytest.fixture(params=["", "gpu", "s3", "gpu s3"])
def services(request, tmp_path):
    return compose_config(tmp_path, SECRET | BUCKET, *request.param.split())["services"]


def test_there_is_no_default_secret(tmp_path):
    with pytest.raises(AssertionError, match="SERVICE_PASSWORD"):
        compose_config(tmp_path, {})


def test_only_the_web_port_is_published_and_only_on_loopback(services):
    published = [
        (name, port["host_ip"], port["published"])
        for name, service in services.items()
        for port in service.get("ports", [])
    ]
    assert published == [("web", "127.0.0.1", "8000")]
    for name in "postgres", "redis", "triton":
        assert list(services[name]["networks"]) == ["private"]


def test_every_lasting_service_has_a_health_check_and_comes_back(services):
    for name in services.keys() - {"models"}:
        assert services[name]["healthcheck"]["test"]
        assert services[name]["restart"] == "unless-stopped"


def test_every_build_names_a_stage_that_exists(services):
    for build in (service["build"] for service in services.values() if "build" in service):
        stages = re.findall(r"^FROM .* AS (\w+)$", (ROOT / build["dockerfile"]).read_text(), re.M)
        assert build.get("target") in (stages or [None])


def test_a_gpu_is_asked_for_only_by_the_override(tmp_path):
    plain = compose_config(tmp_path, SECRET)["services"]
    with_gpu = compose_config(tmp_path, SECRET, "gpu")["services"]
    assert "nvidia" not in str(plain)
    assert with_gpu["models"]["command"] == [*plain["models"]["command"], "--gpu"]
    (device,) = with_gpu["triton"]["deploy"]["resources"]["reservations"]["devices"]
    assert device["capabilities"] == ["gpu"]
    (device,) = with_gpu["worker"]["deploy"]["resources"]["reservations"]["devices"]
    assert "video" in device["capabilities"]


def test_settings_in_the_env_file_reach_the_services(tmp_path):
    chosen = {"SHOTCALLER_TEAM_STORAGE": "1TB", "SHOTCALLER_PORT": "9000", "WORKERS": "5"}
    services = compose_config(tmp_path, SECRET | chosen)["services"]
    assert services["web"]["environment"]["SHOTCALLER_TEAM_STORAGE"] == "1TB"
    assert services["web"]["environment"]["SHOTCALLER_URL"] == "http://localhost:9000"
    assert services["worker"]["deploy"]["replicas"] == 5


def test_the_gpu_image_installs_all_that_our_code_in_it_imports():
    installed = (ROOT / "docker" / "Dockerfile.gpu").read_text()
    listing = """
import builtins, sys, types
sys.modules["triton_python_backend_utils"] = types.ModuleType("supplied by Triton")
real = builtins.__import__
def noted(name, scope=None, *rest, **options):
    if (scope or {}).get("__name__", "").startswith("shotcaller_inference"):
        print(name.partition(".")[0])
    return real(name, scope, *rest, **options)
builtins.__import__ = noted
import shotcaller_inference.triton.health, shotcaller_inference.triton.python_model
"""
    imported = set(subprocess.check_output([sys.executable, "-c", listing], text=True).split())
    # NumPy is in NVIDIA's image, and protobuf comes with tritonclient.
    outside = imported - sys.stdlib_module_names - {"shotcaller_inference", "numpy", "google"}
    assert "tritonclient" in outside
    assert {name for name in outside if name not in installed} == set()
