"""What a stage is given: its task, its footage, a scratch folder and a way to report."""

import shutil
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from shotcaller.media.probe import Media
from shotcaller.timeline.plan import Plan
from shotcaller_inference.backend import Backend, default_backend
from shotcaller_web.files.storage import store
from shotcaller_web.footage.models import Footage
from shotcaller_web.footage.probes import media_of
from shotcaller_web.footage.shelf import StoredShelf
from shotcaller_web.jobs.models import Task
from shotcaller_web.jobs.options import Options
from shotcaller_web.learning.choosing import models_for
from shotcaller_web.learning.models import TrainedModel
from shotcaller_workers.disk import original_path, original_place

Chosen = TypeVar("Chosen", bound=Options)


class Work:
    def __init__(self, task: Task, scratch: Path) -> None:
        self.task, self.job, self.scratch = task, task.job, scratch
        self.arguments: dict[str, Any] = task.arguments
        self.shelf = StoredShelf(self.job.project, lambda: self.places, scratch, lambda: self.paths)
        self.done = 0.0
        self.interruption: Exception | None = None

    def report(self, share: float) -> None:
        """Say how much of the task is done. It raises if the task should stop, so call it often."""
        if self.interruption:
            raise self.interruption
        self.done = max(self.done, share)

    def progress(self, stage: str, share: float) -> None:
        """`report`, in the form that the engine calls."""
        self.report(share)

    def options(self, kind: type[Chosen]) -> Chosen:
        return kind.model_validate(self.job.options)

    @cached_property
    def backend(self) -> Backend:
        """With the team's own models, where the job has any."""
        backend = default_backend()
        for folder in filter(None, map(self.model_folder, self.models)):
            backend = backend.with_own_models(folder)
        return backend

    @cached_property
    def models(self) -> dict[str, TrainedModel]:
        """By kind. They are read once, so a task never mixes two choices."""
        return {model.kind: model for model in models_for(self.job)}

    def model_folder(self, kind: str) -> Path | None:
        if (model := self.models.get(kind)) is None:
            return None
        if not (folder := self.scratch / str(model.id)).is_dir():
            shutil.unpack_archive(self.fetch(model.archive), folder)
        return folder

    @cached_property
    def footage(self) -> list[Footage]:
        return list(self.job.footage.order_by("path"))

    @cached_property
    def places(self) -> dict[Footage, Path]:
        """The same as `paths`, with nothing copied until a result is missing from the cache."""
        return {footage: original_place(footage) for footage in self.footage}

    @cached_property
    def paths(self) -> dict[Footage, Path]:
        """Where the originals can be read. From a bucket, this copies them."""
        return {footage: original_path(footage) for footage in self.footage}

    def media(self, plan: Plan) -> dict[str, Media]:
        """By source, for a plan with local paths, as the footage was probed on arrival."""
        probed = {path: media_of(footage, path) for footage, path in self.places.items()}
        return {source.id: probed[source.path] for source in plan.sources}

    def fetch(self, key: str) -> Path:
        return store().local_path(key, self.scratch)

    def results(self, stage: str) -> list[Any]:
        """Of the job's finished tasks of one stage, in order."""
        done = self.job.tasks.filter(stage=stage, state=Task.State.DONE).order_by("piece")
        return list(done.values_list("result", flat=True))
