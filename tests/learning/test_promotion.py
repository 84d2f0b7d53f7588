"""Who may promote and choose a model, and what stays private."""

from shotcaller_web.jobs.creating import create_job
from shotcaller_web.learning.choosing import models_for
from tests.support.learners import EDL, described_model, two_camera_edit
from tests.support.studio import make_member, make_project
from tests.web.furniture import API, by_session, by_token, refusal


def choose(client, project, model, kind="pilot"):
    given = {"kind": kind, "model": model and model.id}
    return client.post(f"{API}/projects/{project.id}/models/", given)


def test_only_a_person_who_was_shown_the_scores_promotes(project, editor):
    model, other = described_model(project.team), make_member(project.team)
    address = f"{API}/models/{model.id}/"
    assert "not been promoted" in refusal(choose(editor, project, model))[1]
    assert "receipt" not in editor.get(f"{API}/models/").json()["results"][0]
    theirs = {"receipt": by_session(other).get(address).json()["receipt"]}
    assert editor.post(f"{address}promote/", theirs).status_code == 409
    assert by_token(other).post(f"{address}promote/", theirs).status_code == 403
    own = {"receipt": editor.get(address).json()["receipt"]}
    assert editor.post(f"{address}promote/", own).json()["promoted_by"] == "Editor"
    assert choose(editor, project, model).json()[0]["model"] == str(model.id)
    assert "is kept" in refusal(editor.delete(address))[1]


def test_rolling_back_undoes_one_choice_at_a_time(project, editor):
    models = [described_model(project.team, promoted=True) for _ in range(2)]
    for model in (*models, models[1], None):
        choose(editor, project, model)
    address = f"{API}/projects/{project.id}/models/rollback/"
    answers = [editor.post(address, {"kind": "pilot"}) for _ in range(4)]
    expected = [str(models[1].id), str(models[0].id), None]
    assert [answer.json()[0]["model"] for answer in answers[:3]] == expected
    assert answers[3].status_code == 409


def test_another_team_s_model_is_of_no_use_even_to_someone_in_both(project):
    rivals, member = make_project("Rivals"), make_member(project.team)
    theirs = described_model(rivals.team, "attention", promoted=True)
    assert choose(by_session(member), project, theirs, "attention").status_code == 404
    member.user.memberships.create(team=rivals.team, role="owner")
    assert choose(by_session(member), project, theirs, "attention").status_code == 409
    edit = two_camera_edit(project, models=theirs.versions)
    assert models_for(create_job(project, "replan", base=edit.latest)) == []
    options = {"kind": "attention", "projects": [rivals.id]}
    answer = by_session(member).post(f"{API}/models/", {"project": project.id, "options": options})
    assert refusal(answer) == (400, "projects: each must be one of the team's")


def test_training_with_nothing_to_learn_from_is_refused_at_once(project, editor):
    answer = editor.post(f"{API}/models/", {"project": project.id, "options": {"kind": "pilot"}})
    assert "nothing to learn from" in refusal(answer)[1]


def test_an_edl_is_checked_against_its_footage_on_arrival(project, editor):
    given = {"edit": two_camera_edit(project).id, "name": "cut.edl"}
    added = editor.post(f"{API}/edls/", given | {"text": EDL.replace("ben.mov", "logo.png")}).json()
    assert (added["shot_count"], added["skipped_count"], added["seconds"]) == (1, 1, 4)
    answer = editor.post(f"{API}/edls/", given | {"text": EDL.replace(".mov", "_other.mov")})
    assert "cut.edl: none of its clips" in refusal(answer)[1]
