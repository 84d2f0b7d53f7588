import os
import subprocess
import sys

from tests.support.programs import shotcaller


def test_doctor_runs_the_encoder_and_the_detector():
    report = shotcaller("doctor").stdout
    assert "H.264" in report and "detr-resnet-50@" in report and "pilot_selector" in report


def test_doctor_fails_and_names_a_cache_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    settings = os.environ | {"SHOTCALLER_CACHE": str(tmp_path / "file/cache")}
    result = shotcaller("doctor", status=1, env=settings)
    assert "file/cache" in result.stdout + result.stderr


def test_help_loads_no_heavy_library():
    program = "import sys, shotcaller.cli.main; print({'numpy', 'av', 'django'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
