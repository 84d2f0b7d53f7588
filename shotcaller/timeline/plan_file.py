"""`plan.json` on disk."""

import json
import os
from pathlib import Path

from pydantic import BaseModel, ValidationError

from shotcaller.errors import InputError, first_problem
from shotcaller.timeline.plan import Plan
from shotcaller.timeline.text_files import located, read_text

FILE_NAME = "plan.json"
MOST_DESCRIBED_FAULTS = 1000
"""pydantic describes all of them or none, at 2 kB each."""
_LISTS = {"sources", "shots", "pins", "doubts"}


def load_plan(path: str | os.PathLike[str]) -> Plan:
    """The plan in a file or in a job's folder, with its sources' paths made absolute."""
    path = Path(path, FILE_NAME) if Path(path).is_dir() else Path(path)
    try:
        plan = Plan.model_validate_json(read_text(path))
    except ValidationError as error:
        raise InputError(f"{path}: {_fault(error)}") from None
    sources = [s.model_copy(update={"path": located(path.parent, s.path)}) for s in plan.sources]
    return plan.model_copy(update={"sources": sources})


def _fault(error: ValidationError) -> str:
    if error.error_count() > MOST_DESCRIBED_FAULTS:
        return f"not a plan: it has {error.error_count():,} unknown keys or other faults"
    if any(p["loc"] == ("version",) and isinstance(p["input"], int) for p in error.errors()):
        return "this release reads plans of version 1 only"
    return f"not a valid plan: {first_problem(error)}"


def plan_json(plan: Plan) -> str:
    """JSON with one line for each source, shot, pin and doubt, so that versions compare well."""
    entries = []
    rest = plan.model_dump(mode="json", exclude_none=True, exclude=_LISTS)
    for name, value in plan:
        if name in _LISTS:
            text = "[\n" + ",\n".join(map(_line, value)) + "\n  ]" if value else "[]"
        elif name in rest:
            text = json.dumps(rest[name], ensure_ascii=False)
        else:
            continue
        entries.append(f'  "{name}": {text}')
    return "{\n" + ",\n".join(entries) + "\n}\n"


def outline_of(text: str) -> Plan:
    """All but the shots of what `plan_json` wrote, at next to no cost. One shot stands in."""
    head, _, rest = text.partition('\n  "shots": [\n')
    document = json.loads(head + '"shots": [' + rest[rest.index("\n  ]") :])
    stand_in = {"source": document["sources"][0]["id"], "start": 0, "end": 1}
    return Plan.model_validate(document | {"shots": [stand_in]})


def _line(item: BaseModel) -> str:
    empty = {name for name, value in item if value == []}
    return f"    {item.model_dump_json(exclude_none=True, exclude=empty)}"
