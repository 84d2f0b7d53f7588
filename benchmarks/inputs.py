"""Where the benchmarks find real data, and keep the footage that they simulate."""

import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

DATA = Path(os.environ.get("SHOTCALLER_TEST_DATA", ROOT.parent / "shared" / "data"))
USUAL_FOLDER = Path(tempfile.gettempdir(), "shotcaller-benchmarks")
FOLDER = Path(os.environ.get("SHOTCALLER_BENCHMARK_INPUTS", USUAL_FOLDER))


def made_once(name: str, make: Callable[[Path], object]) -> Path:
    """A folder of inputs, filled by `make` unless an earlier run finished doing so."""
    folder = FOLDER / name
    if not (folder / ".done").exists():
        folder.mkdir(parents=True, exist_ok=True)
        make(folder)
        (folder / ".done").touch()
    return folder
