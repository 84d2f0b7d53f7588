"""What holds throughout the API."""

import logging
import re

import pytest
from django.core.management import call_command
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext

from shotcaller_web.accounts.models import Membership, Role, User
from shotcaller_web.accounts.people import invite
from shotcaller_web.accounts.tokens import create_token
from shotcaller_web.api.projects import Projects
from shotcaller_web.jobs import lifecycle
from shotcaller_web.jobs.creating import create_job
from shotcaller_web.projects.models import Project
from shotcaller_web.webhooks.announcing import add_webhook
from tests.support.studio import make_member, make_project
from tests.web.furniture import API, by_session, described_footage, make_edit, plan_of, refusal


def test_no_list_makes_more_queries_as_it_grows(owner, edit, footage):
    client, team = by_session(owner), owner.team
    webhook = add_webhook(team.id, "https://hooks.invalid/")
    lists = "teams members invitations tokens webhooks projects footage jobs edits".split()  # noqa: SIM905
    lists += [f"edits/{edit.id}/versions", f"webhooks/{webhook.id}/deliveries"]

    def grow(n):
        Membership.objects.create(
            team=make_project(f"T{n}").team, user=owner.user, role=Role.VIEWER
        )
        create_token(make_member(team, Role.EDITOR, f"{n}@example.com"), "token")
        invite(owner, Role.VIEWER)
        add_webhook(team.id, "https://hooks.invalid/")
        other = make_edit(described_footage(edit.project, f"{n}.mov"))
        job = create_job(edit.project, "render", base=other.latest)
        job.version = other.latest
        job.save()
        lifecycle.succeed(job)
        client.post(f"{API}/edits/{edit.id}/versions/", {"plan": plan_of(footage), "base": n})

    def measure(name):
        with CaptureQueriesContext(connection) as queries:
            rows = client.get(f"{API}/{name}/").json()["results"]
        assert not any('"plan"' in query["sql"] for query in queries)
        return len(rows), len(queries)

    grow(1)
    before = [measure(name) for name in lists]
    for n in range(2, 6):
        grow(n)
    for name, (rows, queries) in zip(lists, before, strict=True):
        more_rows, queries_now = measure(name)
        assert more_rows >= rows + 4, name
        assert queries_now == queries <= 5, name


def test_paging_gives_each_row_once_while_rows_are_added(api, project):
    for n in range(6):
        Project.objects.create(team=project.team, name=str(n))
    names, address = [], f"{API}/projects/?limit=3"
    while address:
        page = api.get(address).json()
        names, address = names + [row["name"] for row in page["results"]], page["next"]
        Project.objects.create(team=project.team, name="later")
    assert names == [*"543210", project.name]


def test_a_project_counts_what_it_holds(api, project, footage, edit):
    make_edit(footage)
    make_edit(described_footage(project, "b.mov"))
    shown = api.get(f"{API}/projects/{project.id}/").json()
    assert (shown["footage_count"], shown["edit_count"]) == (2, 3)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (b"{", 400),
        (b"[]", 400),
        (b"null", 400),
        (b"\xff\xfe\xfd", 400),
        (b"[" * 100_000, 400),
        (b'{"name": NaN}', 400),
        (b'{"name": 1e999}', 400),
        (rb'{"name": "\u0000"}', 400),
        (rb'{"name": "\ud800"}', 400),
        (b'{"name": "P", "nmae": "P"}', 400),
        (b" " * (2**20 + 1), 413),
    ],
    ids=range(11),
)
def test_a_bad_body_is_refused_in_the_one_shape(api, text, status):
    assert refusal(api.post(f"{API}/projects/", text, content_type="application/json"))[0] == status


def test_a_backslash_and_a_byte_order_mark_are_no_trouble(api):
    text = rb'{"name": "C:\\u0000"}'
    made = api.post(f"{API}/projects/", b"\xef\xbb\xbf" + text, content_type="application/json")
    assert made.json()["name"] == r"C:\u0000"


def test_every_other_error_has_that_shape_too(api, monkeypatch):
    assert api.post(f"{API}/projects/", {}).json()["error"] == {
        "code": "invalid",
        "message": "name: This field is required.",
        "fields": {"name": ["This field is required."]},
    }
    assert refusal(api.put(f"{API}/projects/"))[0] == 405
    assert refusal(api.post(f"{API}/projects/", {"name": "P"}, "multipart"))[0] == 415
    assert refusal(api.get(f"{API}/jobs/?state=done"))[0] == 400
    assert refusal(api.get(f"{API}/jobs/?cursor=cD14"))[0] == 400
    assert "end in a slash" in refusal(api.post(f"{API}/projects"))[1]
    for error, status in ((OperationalError("private"), 503), (KeyError("private"), 500)):

        def failing(*_, error=error):
            raise error

        monkeypatch.setattr(Projects, "filter_queryset", failing)
        response = api.get(f"{API}/projects/")
        assert refusal(response)[0] == status
        assert "private" not in response.text


def test_the_schema_is_valid_and_the_migrations_are_current(db, tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yml")
    call_command("makemigrations", check=True, dry_run=True)


def test_the_browsable_docs_need_no_other_host(nobody):
    page = nobody.get("/api/docs/")
    assert "default-src 'self'" in page["Content-Security-Policy"]
    parts = re.findall(r'(?:src|href)="([^"]+)"', page.text)
    assert len(parts) >= 3
    for address in parts:
        assert re.match("/[a-z]", address)
        assert nobody.get(address).status_code == 200


def test_a_host_that_is_not_ours_gets_nothing(api):
    response = api.get(f"{API}/me/", headers={"Host": "rebound.invalid"})
    assert (response.status_code, "SHOTCALLER_URL" in response.text) == (400, True)


def test_health_says_what_fails(nobody, data_folder):
    (data_folder / "files").write_text("in the way")
    failing = nobody.get("/healthz")
    assert (failing.status_code, failing.json()["storage"]) == (503, "failing")
    (data_folder / "files").unlink()
    assert nobody.get("/healthz").json() == {"status": "ok", "database": "ok", "storage": "ok"}


def test_metrics_are_for_the_operator(api, owner, nobody, footage, settings):
    create_job(footage.project, "cut", [footage])
    for client in (nobody, api, by_session(owner)):
        assert client.get("/metrics").status_code == 404
    assert nobody.get("/metrics", headers={"Authorization": "Bearer None"}).status_code == 404
    settings.METRICS_TOKEN = "x" * 16
    text = nobody.get("/metrics", headers={"Authorization": f"Bearer {'x' * 16}"}).text
    assert 'shotcaller_jobs{kind="cut",state="queued"} 1.0' in text
    assert 'shotcaller_request_seconds_count{method="GET",route="/metrics",status="404"}' in text
    User.objects.update(is_admin=True)
    assert by_session(owner).get("/metrics").status_code == 200


def test_the_log_holds_no_secret_of_a_link(nobody, owner, caplog):
    link = invite(owner, Role.VIEWER)[1]
    with caplog.at_level(logging.DEBUG, "shotcaller_web"):
        nobody.get(link)
        nobody.put(link)
        nobody.get(f"{link}more")
    assert len(caplog.records) == 3
    assert link.split("/")[-2] not in str([vars(record) for record in caplog.records])
