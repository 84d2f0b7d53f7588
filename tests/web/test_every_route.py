"""Every route, found in the URLconf, as a stranger and as each role.

A new route of the API fails here until `RULES` says who may use it. A new page is held to the
rules for pages at once.
"""

import re
from types import SimpleNamespace

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver
from rest_framework.test import APIClient

from shotcaller_web.accounts.models import Role
from shotcaller_web.accounts.people import invite
from shotcaller_web.accounts.tokens import create_token
from shotcaller_web.footage.uploads import begin_upload
from shotcaller_web.jobs import lifecycle
from shotcaller_web.jobs.creating import create_job
from shotcaller_web.learning.choosing import choose, receipt_for
from shotcaller_web.learning.material import add_edl
from shotcaller_web.webhooks.announcing import add_webhook
from tests.support.annotating import described_campaign, meeting
from tests.support.learners import EDL, described_model, two_camera_edit
from tests.support.studio import make_member, make_project
from tests.web.furniture import (
    CHUNK,
    body,
    by_session,
    by_token,
    described_footage,
    make_edit,
    plan_of,
)

SECRET = "Confidential"
"""In the name of everything that the team holds."""
ANNOTATOR, VIEWER, EDITOR, OWNER = Role
METHODS = "GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"
WRITES = r'(INSERT INTO|UPDATE|DELETE FROM) "(?!django_session|axes_)(?!.*last_used_at" =)'

# By route and method: the least role that may use it on the team's things.
RULES = {
    "teams/<id>/": {"GET": ANNOTATOR, "PATCH": OWNER, "DELETE": OWNER},
    "members/<id>/": {"PATCH": OWNER, "DELETE": OWNER},
    "invitations/": {"POST": OWNER},
    "invitations/<id>/": {"DELETE": OWNER},
    "tokens/": {"POST": ANNOTATOR},
    "tokens/<id>/": {"DELETE": OWNER},
    "webhooks/": {"POST": OWNER},
    "webhooks/<id>/": {"GET": OWNER, "DELETE": OWNER},
    "webhooks/<id>/ping/": {"POST": OWNER},
    "webhooks/<id>/deliveries/": {"GET": OWNER},
    "projects/": {"POST": EDITOR},
    "projects/<id>/": {"GET": VIEWER, "PATCH": EDITOR, "DELETE": EDITOR},
    "uploads/": {"POST": EDITOR},
    "uploads/<id>/": {"HEAD": EDITOR, "PATCH": EDITOR, "DELETE": EDITOR},
    "footage/<id>/": {"GET": VIEWER, "DELETE": EDITOR},
    "media/<id>/<file>": {"GET": VIEWER},
    "jobs/": {"POST": EDITOR},
    "jobs/<id>/": {"GET": VIEWER, "DELETE": EDITOR},
    "jobs/<id>/cancel/": {"POST": EDITOR},
    "jobs/<id>/retry/": {"POST": EDITOR},
    "edits/": {"POST": EDITOR},
    "edits/<id>/": {"GET": VIEWER, "PATCH": EDITOR, "DELETE": EDITOR},
    "edits/<id>/plan.<suffix>": {"GET": VIEWER},
    "edits/<id>/versions/": {"GET": VIEWER, "POST": EDITOR},
    "edits/<id>/versions/<number>/": {"GET": VIEWER},
    "edits/<id>/versions/<number>/plan.<suffix>": {"GET": VIEWER},
    "edits/<id>/versions/<number>/room/": {"GET": VIEWER},
    "edits/<id>/versions/<number>/evidence/": {"GET": VIEWER},
    "edits/<id>/versions/<number>/approval/": {"POST": EDITOR, "DELETE": EDITOR},
    "edits/<id>/corrections/": {"POST": EDITOR},
    "edits/<id>/activity/": {"GET": VIEWER},
    "comments/": {"POST": VIEWER},
    "comments/<id>/": {"PATCH": EDITOR, "DELETE": EDITOR},
    "links/": {"POST": EDITOR},
    "links/<id>/": {"DELETE": EDITOR},
    "models/": {"POST": EDITOR},
    "models/<id>/": {"GET": VIEWER, "DELETE": EDITOR},
    "models/<id>/promote/": {"POST": EDITOR},
    "models/<id>/download/": {"GET": VIEWER},
    "projects/<id>/models/": {"GET": VIEWER, "POST": EDITOR},
    "projects/<id>/models/rollback/": {"POST": EDITOR},
    "edls/": {"POST": EDITOR},
    "edls/<id>/": {"DELETE": EDITOR},
    "campaigns/": {"POST": OWNER},
    "campaigns/<id>/": {"GET": OWNER, "PATCH": OWNER, "DELETE": OWNER},
    "campaigns/<id>/links/": {"POST": OWNER},
    "campaigns/<id>/report/": {"GET": OWNER},
    "campaigns/<id>/payroll/": {"GET": OWNER},
    "annotators/<id>/": {"PATCH": OWNER},
    "annotators/<id>/readmit/": {"POST": OWNER},
    "pieces/<id>/": {"GET": OWNER},
    "pieces/<id>/ruling/": {"POST": OWNER},
    "pieces/<id>/clips/<number>": {"GET": OWNER},
    "teams/<id>/campaigns/": {"GET": ANNOTATOR},
    "projects/<id>/labels/": {"GET": VIEWER},
    "footage/<id>/labels/": {"POST": EDITOR, "DELETE": EDITOR},
    "footage/<id>/labels.<suffix>": {"GET": VIEWER},
    "edits/<id>/labels/": {"POST": EDITOR, "DELETE": EDITOR},
    "edits/<id>/labels.<suffix>": {"GET": VIEWER},
}
# The least role to which each list shows the team's things. To the rest it shows none.
LISTS = {
    "teams/": ANNOTATOR,
    "comments/": VIEWER,
    "links/": EDITOR,
    **dict.fromkeys(["models/", "edls/"], VIEWER),
    **dict.fromkeys(["campaigns/", "annotators/", "pieces/"], OWNER),
    **dict.fromkeys(["members/", "projects/", "footage/", "jobs/", "edits/"], VIEWER),
    **dict.fromkeys(["invitations/", "tokens/", "webhooks/"], OWNER),
}
# These concern no team, and have tests of their own.
PERSONAL = {("GET", "me/"), ("PATCH", "me/"), ("POST", "teams/")}
ENTRANCES = {("POST", "setup/"), ("POST", "join/"), ("POST", "crowd/join/")}
NOT_BY_TOKEN = {("POST", "tokens/"), ("POST", "models/<id>/promote/")}
OPEN_PAGES = (
    r"sign-in/|sign-out/|(setup|join)/<secret>/|healthz|metrics|api/(schema|docs)/|favicon.ico"
    r"|shared/<secret>/.*|annotate/<secret>/"
)


def routes(patterns=None, prefix=""):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + re.sub(r"<\w+:", "<", str(entry.pattern))
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, route)
        else:
            yield route


@pytest.fixture
def world(db):
    project = make_project("Studio")
    project.name = f"{SECRET} project"
    project.save()
    team, founder = project.team, make_member(project.team, email=f"{SECRET.lower()}@example.com")
    footage = described_footage(project, f"{SECRET}.mov")
    edit = make_edit(footage, name=f"{SECRET} edit")
    webhook = add_webhook(team.id, f"https://hooks.invalid/{SECRET}")
    lifecycle.cancel(job := create_job(project, "cut", [footage], name=f"{SECRET} job"))
    campaign = described_campaign(project, 0, gold=1, name=f"{SECRET} campaign")
    sphere, piece = campaign.sources.get().footage, campaign.pieces.get()
    annotator = campaign.annotators.create(team=team, worker=SECRET)
    talk = two_camera_edit(project, f"{SECRET} talk")
    choose(project, "pilot", described_model(team, promoted=True), founder.user_id)
    rows = {
        "model": described_model(team, name=f"{SECRET} model"),
        "edl": add_edl(talk, f"{SECRET}.edl", EDL, founder.user_id),
        "campaign": campaign,
        "piece": piece,
        "annotator": annotator,
        "assignment": piece.assignments.create(
            team=team, annotator=annotator, touched_at=piece.created_at
        ),
        "labelled footage": sphere,
        "labelled edit": meeting(project, f"{SECRET} meeting"),
        "team": team,
        "member": founder,
        "invitation": invite(founder, VIEWER, SECRET)[0],
        "token": create_token(founder, SECRET)[0],
        "webhook": webhook,
        "project": project,
        "upload": begin_upload(project, f"{SECRET}.mp4", 10, founder.user_id),
        "footage": footage,
        "job": job,
        "edit": edit,
        "comment": edit.comments.create(team=team, frame=0, version=1, text=SECRET),
        "link": edit.links.create(team=team, digest="0", note=SECRET),
    }
    plan = plan_of(footage)
    bodies = {
        "teams/<id>/": [{"name": "New"}],
        "members/<id>/": [{"role": "viewer"}],
        "invitations/": [{"team": team.id, "role": "owner"}],
        "tokens/": [{"team": team.id, "name": "New"}],
        "webhooks/": [{"team": team.id, "url": "https://hooks.invalid/"}],
        "projects/": [{"team": team.id, "name": "New"}],
        "projects/<id>/": [{"name": "New"}],
        "jobs/": [{"kind": "cut", "footage": [footage.id]}, {"kind": "render", "edit": edit.id}],
        "edits/": [{"project": project.id, "name": "New", "plan": plan}],
        "edits/<id>/": [{"name": "New"}],
        "edits/<id>/versions/": [{"plan": plan, "base": 1}],
        "edits/<id>/corrections/": [{"restore": 1}],
        "comments/": [{"edit": edit.id, "frame": 0, "text": "New"}],
        "comments/<id>/": [{"resolved": True}],
        "links/": [{"edit": edit.id}],
        "models/": [{"project": project.id, "options": {"kind": "attention"}}],
        "projects/<id>/models/": [{"kind": "pilot", "model": None}],
        "projects/<id>/models/rollback/": [{"kind": "pilot"}],
        "edls/": [{"edit": talk.id, "name": "New", "text": EDL}],
        "campaigns/": [
            {"project": project.id, "name": "New", "task": "salient", "footage": [sphere.id]}
        ],
        "annotators/<id>/": [{"verdict": "barred"}],
        "footage/<id>/labels/": [{"labels": [{"frame": 0, "yaw": 0, "pitch": 0}]}],
        "edits/<id>/labels/": [{"labels": [{"start": 0, "end": 1, "camera": "Left"}]}],
    }
    return SimpleNamespace(rows=rows, bodies=bodies, **rows)


def addresses(route, world):
    if route.endswith("media/<id>/<file>"):
        owners = dict.fromkeys(["original", "proxy", "filmstrip"], world.footage)
        owners |= dict.fromkeys(["video", "overview"], world.edit.latest)
        return [f"/api/v1/media/{row.id}/{file}" for file, row in owners.items()]

    def value(found):
        name = found[1].removesuffix("_id")
        if name == "id":
            name = found.string[: found.start()].split("/")[-2].removesuffix("s")
        if "/labels" in route and name != "project":
            name = name if name == "suffix" else f"labelled {name}"
        fixed = {"number": "1", "suffix": "{suffix}", "secret": "not-the-secret"}
        return fixed.get(name) or str(world.rows[name].id)

    address = "/" + re.sub(r"<(\w+)>", value, route)
    suffixes = "json", "csv" if "/labels" in route else "edl"
    return list({address.format(suffix=suffix) for suffix in suffixes})


def attempts(client, method, route, world):
    """Each answer, its text, and whether anything was written. All is then undone."""
    short = route.removeprefix("api/v1/")
    for address in addresses(route, world):
        for data in world.bodies.get(short, [{}]) if method in ("POST", "PATCH") else [None]:
            options = {"data": data}
            if short == "uploads/":
                query = {"project": world.project.id, "filename": "a.mp4"}
                options |= {"query_params": query, "HTTP_UPLOAD_LENGTH": "5"}
            elif short == "uploads/<id>/" and method == "PATCH":
                options = {"data": b"12345", "content_type": CHUNK, "HTTP_UPLOAD_OFFSET": "0"}
            cookies = client.cookies.output(header="", attrs=[], sep=";")
            with transaction.atomic(), CaptureQueriesContext(connection) as queries:
                response = getattr(client, method.lower())(address, **options)
                wrote = any(re.match(WRITES, query["sql"]) for query in queries)
                transaction.set_rollback(True)
            client.cookies.load(cookies)
            yield response, f"{body(response)} {response.items()}".lower(), wrote


def caller(world, role, way):
    if role == "nobody":
        return APIClient()
    if role == "stranger":
        member = make_member(make_project("Rivals").team)
        # Not even the server's first user sees into a team that they are not in.
        member.user.is_admin = True
        member.user.save()
        return way(member)
    member = make_member(world.team, role)
    world.bodies["models/<id>/promote/"] = [{"receipt": receipt_for(world.model, member.user_id)}]
    return way(member)


CALLERS = [(role, way) for role in ("stranger", *Role.values) for way in (by_token, by_session)]


@pytest.mark.parametrize(("role", "way"), [("nobody", None), *CALLERS])
def test_the_api_gives_each_caller_what_their_role_allows_and_no_more(world, role, way):
    client, used = caller(world, role, way), set()
    for route in (route for route in routes() if route.startswith("api/v1/")):
        short = route.removeprefix("api/v1/")
        for method in METHODS:
            rules = RULES.get(short, {})
            as_get = "GET" if method == "HEAD" and "HEAD" not in rules else method
            least, key = rules.get(as_get), (as_get, short)
            for response, text, wrote in attempts(client, method, route, world):
                status, case = response.status_code, f"{method} {route}: {text[:300]}"
                used.add(key)
                if ("POST", short) in ENTRANCES:
                    assert (status, wrote) == (400 if key in ENTRANCES else 405, False), case
                elif role == "nobody" or short.startswith("crowd/"):
                    assert (status, wrote) == (401, False), case
                elif as_get == "GET" and short in LISTS:
                    sees, row = role in LISTS[short].and_above, world.rows[short.rstrip("s/")]
                    assert status == 200, case
                    assert method == "HEAD" or (str(row.id) in text) == sees, case
                    assert sees or SECRET.lower() not in text, case
                elif key in PERSONAL:
                    assert SECRET.lower() not in text, case
                elif least is None:
                    assert status == 405, f"RULES does not say who may {case}"
                elif role in least.and_above and not (way is by_token and key in NOT_BY_TOKEN):
                    assert 200 <= status < 300, case
                else:
                    is_hidden = role == "stranger" and not (way is by_token and key in NOT_BY_TOKEN)
                    assert (status, wrote) == (404 if is_hidden else 403, False), case
                    assert SECRET.lower() not in text, case
    assert used >= {(method, route) for route, rules in RULES.items() for method in rules}


@pytest.mark.parametrize("role", ["nobody", "stranger", *Role.values])
def test_pages_show_a_team_only_to_its_members(world, role):
    client = caller(world, role, by_session)
    for route in (route for route in routes() if not route.lstrip("^").startswith("api/v1/")):
        for method in ("GET", "POST"):
            for response, text, wrote in attempts(client, method, route, world):
                status, case = response.status_code, f"{method} {route}"
                assert status < 500, case
                if role not in VIEWER.and_above:
                    assert SECRET.lower() not in text, case
                if role not in EDITOR.and_above:
                    assert not wrote, case
                if re.fullmatch(OPEN_PAGES, route):
                    continue
                if role == "nobody":
                    assert (status, response["Location"][:9]) == (302, "/sign-in/"), case
                elif role == "stranger" and "<" in route:
                    assert status in (404, 405), case
                elif role == OWNER and method == "GET":
                    assert status in (200, 302, 405), case
