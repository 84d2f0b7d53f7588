"""Loaded by schemathesis. Random ids would all end in 404, so most become those of real rows."""

import itertools
import re
import uuid

import schemathesis

from shotcaller_web.startup import start_django

start_django()

from shotcaller_web.accounts.models import Membership, Token  # noqa: E402
from shotcaller_web.footage.uploads import begin_upload  # noqa: E402
from shotcaller_web.jobs.creating import create_job  # noqa: E402
from shotcaller_web.projects.models import Project  # noqa: E402
from shotcaller_web.webhooks.announcing import add_webhook  # noqa: E402
from tests.web.furniture import described_footage, make_edit  # noqa: E402

member = Membership.objects.get()
project = Project.objects.create(team=member.team, name="Fuzzed")
footage = described_footage(project)
ROWS = {
    "team": member.team,
    "member": member,
    "project": project,
    "footage": footage,
    "media": footage,
    "file": footage,
    "edit": make_edit(footage),
    "job": create_job(project, "cut", [footage]),
    "upload": begin_upload(project, "a.mov", 10**6, member.user_id),
    "webhook": add_webhook(member.team_id, "https://hooks.invalid/"),
}
KEPT = {str(row.id) for row in (*ROWS.values(), Token.objects.get())}
turns = itertools.cycle([True, True, True, False])


def with_real_ids(value, name=""):
    if isinstance(value, dict):
        return {key: with_real_ids(item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [with_real_ids(item, name) for item in value]
    if name in ROWS and re.fullmatch(r"[\da-fA-F-]{36}", str(value)):
        return str(ROWS[name].id)
    return footage.path if name == "path" and isinstance(value, str) else value


@schemathesis.hook
def before_call(context, case, kwargs):
    path = case.path_parameters or {}
    if case.method.upper() == "DELETE":
        if str(path.get("id")) in KEPT:
            path["id"] = str(uuid.UUID(int=0))
    elif next(turns):
        if "id" in path:
            path["id"] = with_real_ids(path["id"], case.path.split("/")[3].removesuffix("s"))
        if "number" in path:
            path["number"] = 1
        case.body, case.query = with_real_ids(case.body), with_real_ids(case.query)
