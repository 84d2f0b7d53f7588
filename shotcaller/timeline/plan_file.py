"""`plan.json` on disk."""

import json
from pathlib import Path

from pydantic import ValidationError

from shotcaller.errors import InputError, first_problem
from shotcaller.timeline.plan import Plan
from shotcaller.timeline.text_files import read_text

FILE_NAME = "plan.json"


def load_plan(path: Path) -> Plan:
    """The plan in a file or in a job's folder, with its sources' paths made absolute."""
    path = path / FILE_NAME if path.is_dir() else path
    try:
        plan = Plan.model_validate_json(read_text(path))
    except ValidationError as error:
        if any(problem["loc"] == ("version",) for problem in error.errors()):
            raise InputError(f"{path}: this release reads plans of version 1 only") from error
        raise InputError(f"{path}: not a valid plan: {first_problem(error)}") from error
    folder = path.absolute().parent
    sources = [source.model_copy(update={"path": folder / source.path}) for source in plan.sources]
    return plan.model_copy(update={"sources": sources})


def plan_json(plan: Plan) -> str:
    """JSON with one line for each source, shot and pin, so that versions compare well."""
    entries = []
    for name, value in plan.model_dump(mode="json", exclude_none=True).items():
        if name in ("sources", "shots", "pins") and value:
            items = ({key: part for key, part in item.items() if part != []} for item in value)
            text = "[\n" + ",\n".join(f"    {_compact(item)}" for item in items) + "\n  ]"
        else:
            text = _compact(value)
        entries.append(f'  "{name}": {text}')
    return "{\n" + ",\n".join(entries) + "\n}\n"


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
