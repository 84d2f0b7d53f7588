"""Editing with a model that `shotcaller train` wrote to a folder."""

import logging
import shutil
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from shotcaller.errors import InputError, first_problem
from shotcaller.outputs import staging
from shotcaller.timeline.plan import House, Plan, Style
from shotcaller.timeline.text_files import read_text
from shotcaller.verbs.arguments import PathLike
from shotcaller_inference import store
from shotcaller_inference.backend import Backend, default_backend
from shotcaller_inference.settings import cache_folder

HOUSE_NAME = "house.json"
SHIPPED = "shipped"
"""In place of a folder: Shotcaller's own models."""
GRAPHS = {"pilot": ("pilot_selector",), "cut": ("attention", "attention_online")}
"""By director, those that can be taught."""

logger = logging.getLogger(__name__)


def as_model(model: PathLike | None) -> Path | None:
    return None if model is None or model == SHIPPED else Path(model)


def backend_with(
    model: Path | None, job: Literal["pilot", "cut"], backend: Backend | None = None
) -> Backend:
    backend = backend or default_backend()
    if model is None:
        return backend
    if not any((model / f"{name}.onnx").is_file() for name in GRAPHS[job]):
        verb = "pilot" if job == "pilot" else "attention"
        raise InputError(f"{model}: not a folder that `shotcaller train {verb}` wrote")
    return backend.with_own_models(model)


def house_of(model: Path | None) -> House | None:
    if model is None or not (path := model / HOUSE_NAME).exists():
        return None
    try:
        return House.model_validate_json(read_text(path))
    except ValidationError as error:
        raise InputError(f"{path}: {first_problem(error)}") from error


def housed(style: Style, model: Path | None) -> Style:
    """A pace was found for one model's attention, so it comes and goes with that model."""
    return style.model_copy(update={"house": house_of(model)})


def versions_of(model: Path) -> dict[str, str]:
    names = sorted(path.stem for path in model.glob("*.onnx"))
    return {name: store.small_model(name, model).info.version for name in names}


def remember(model: Path | None, plan: Plan) -> None:
    """Keep a copy by the plan's version of it, since the folder may be trained into again."""
    if model and (kept := _kept(plan)) and not kept.is_dir():
        with staging(kept) as draft:
            for file in (*model.glob("*.onnx"), *model.glob(HOUSE_NAME)):
                shutil.copyfile(file, draft / file.name)


def maker_of(plan: Plan, backend: Backend) -> Path | None:
    """The trained model that made a plan. None, if `backend` has that version or nobody does.

    A house style's pace suits no other model, so without its own it is refused.
    """
    name, version = _taught(plan)
    if not version or backend.describe(name).version == version:
        return None
    if (kept := _kept(plan)) and kept.is_dir():
        return kept
    problem = f"The plan was made with {name} {version}, which is not here"
    if plan.style.house:
        raise InputError(f"{problem}. Choose that house style's model again, or `{SHIPPED}`.")
    # It may as well be the model of an earlier release, whose plans must still open.
    logger.warning(f"{problem}, so the usual one is used. If you trained it, choose it again.")
    return None


def _taught(plan: Plan) -> tuple[str, str]:
    names = (name for name in GRAPHS[plan.job or "cut"] if name in plan.models)
    return (name := next(names, "")), plan.models.get(name, "")


def _kept(plan: Plan) -> Path | None:
    version = _taught(plan)[1]
    return cache_folder() / "trained" / version if version.isalnum() else None
