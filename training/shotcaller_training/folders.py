"""Writing a model into a folder that may hold an earlier one."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from shotcaller.outputs import staging
from shotcaller.verbs.trained import HOUSE_NAME

REPORT_NAME = "report.json"
BELONGINGS = {
    "pilot": (REPORT_NAME, "pilot_regressor.onnx"),
    "attention": (REPORT_NAME, HOUSE_NAME),
}
"""What one way of training writes and another does not."""


@contextmanager
def model_folder(output: Path, kind: Literal["pilot", "attention"]) -> Iterator[Path]:
    """Like `staging`. What an earlier model leaves behind would be taken for this one's."""
    with staging(output) as draft:
        yield draft
        stale = [name for name in BELONGINGS[kind] if not (draft / name).exists()]
        was_trained = any(output.glob(f"{kind}*.onnx"))
    for name in stale if was_trained else ():
        (output / name).unlink(missing_ok=True)
