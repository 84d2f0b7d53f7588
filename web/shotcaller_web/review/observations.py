"""A director inside the web process, with the stored observations but no footage or model."""

import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from shotcaller.cache import using
from shotcaller.progress import silent
from shotcaller.timeline.plan import Plan
from shotcaller.verbs.replan import job_of
from shotcaller_inference.backend import ModelInfo, Tensors
from shotcaller_web.edits.plans import footage_in, localised
from shotcaller_web.footage.models import Footage
from shotcaller_web.footage.probes import media_of
from shotcaller_web.footage.shelf import StoredShelf
from shotcaller_web.projects.models import Project

if TYPE_CHECKING:
    from shotcaller.multicam.job import CutJob
    from shotcaller.piloting.job import PilotJob

_ONE_AT_A_TIME = threading.Lock()
"""The engine has one shelf for the process. Nor would threads finish sooner, or fit in memory."""


class NeedsWorkerError(Exception):
    """The work needs footage or a model."""


def _needs_worker() -> NoReturn:
    raise NeedsWorkerError


class _Named:
    """The models that made a plan, by version alone, which is all that finds their results."""

    def __init__(self, versions: Mapping[str, str]) -> None:
        self._versions = versions

    def describe(self, model: str) -> ModelInfo:
        if model not in self._versions:
            raise NeedsWorkerError
        return ModelInfo(self._versions[model])

    def run(self, model: str, inputs: Tensors) -> NoReturn:
        raise NeedsWorkerError

    def with_own_models(self, folder: Path) -> NoReturn:
        raise NeedsWorkerError


@contextmanager
def director(
    project: Project, plan: Plan
) -> Iterator[tuple["CutJob | PilotJob", dict[Footage, Path]]]:
    """For a stored plan, with the paths that it gives the footage. No file lies at them."""
    footage = footage_in(plan, project.id)
    with _ONE_AT_A_TIME, tempfile.TemporaryDirectory() as scratch:
        paths = {item: Path(scratch, item.original) for item in footage.values()}
        media = {source: media_of(item, paths[item]) for source, item in footage.items()}
        with using(StoredShelf(project, lambda: paths, Path(scratch), _needs_worker)):
            yield job_of(localised(plan, paths), _Named(plan.models), silent, media), paths
