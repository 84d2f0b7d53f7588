import base64
from datetime import timedelta

import pytest
from django.utils import timezone
from rest_framework.test import APIClient

from shotcaller.errors import InputError
from shotcaller_web import rate_limits
from shotcaller_web.accounts.models import Invitation, Membership, Role, Token, User
from shotcaller_web.accounts.people import accept_invitation, invite, reset_password, setup_path
from tests.support.studio import PASSWORD, make_member, make_project
from tests.web.furniture import API, by_session, by_token, plan_of, refusal

ACCOUNT = {"email": "Ben@Example.com", "name": "Ben", "password": PASSWORD}


def secret_of(link):
    return link.split("/")[-2]


def bearing(secret):
    return APIClient(headers={"Authorization": f"Bearer {secret}"})


def sign_in(email, password, address="127.0.0.1"):
    basic = base64.b64encode(f"{email}:{password}".encode()).decode()
    client = APIClient(headers={"Authorization": f"Basic {basic}"}, REMOTE_ADDR=address)
    return client.post(f"{API}/tokens/", {"name": "laptop"})


@pytest.fixture
def one_minute(monkeypatch):
    monkeypatch.setattr(rate_limits, "time", type("Clock", (), {"time": lambda: 45.0}))


def test_the_set_up_link_makes_one_account_and_nothing_else_does(nobody):
    form = ACCOUNT | {"team_name": "Studio", "secret": secret_of(setup_path())}
    assert nobody.post(f"{API}/setup/", form | {"secret": "0" * 32}).status_code == 404
    token = nobody.post(f"{API}/setup/", form).json()
    me = bearing(token["secret"]).get(f"{API}/me/").json()
    assert (me["email"], me["is_admin"], token["role"]) == ("ben@example.com", True, "owner")
    assert nobody.post(f"{API}/setup/", form | {"email": "c@example.com"}).status_code == 404
    assert setup_path() is None


def test_no_page_gives_the_set_up_link_away(nobody):
    for address in ("/", "/sign-in/", "/setup/", "/api/schema/"):
        response = nobody.get(address, follow=True)
        assert secret_of(setup_path()) not in f"{response.content} {response.redirect_chain}"


@pytest.mark.parametrize("password", ["short", "password1234", "ben@example.com"])
def test_a_weak_password_is_refused(nobody, password):
    form = ACCOUNT | {"team_name": "S", "secret": secret_of(setup_path()), "password": password}
    status, message = refusal(nobody.post(f"{API}/setup/", form))
    assert (status, User.objects.count()) == (400, 0)
    assert "password" in message


def test_an_invitation_serves_one_person_in_its_role(api, nobody):
    link = api.post(f"{API}/invitations/", {"role": "viewer"}).json()["url"]
    assert secret_of(link) not in str(
        [*Invitation.objects.values(), api.get(f"{API}/invitations/").data]
    )
    form = ACCOUNT | {"secret": secret_of(link)}
    assert nobody.post(f"{API}/join/", form).json()["role"] == "viewer"
    assert nobody.post(f"{API}/join/", form | {"email": "c@example.com"}).status_code == 404


def test_an_invitation_cannot_take_over_an_account_and_outlives_the_mistake(owner, nobody):
    form = ACCOUNT | {"secret": secret_of(invite(owner, Role.EDITOR)[1])}
    assert (
        nobody.post(f"{API}/join/", form | {"email": owner.user.email.upper()}).status_code == 400
    )
    assert nobody.post(f"{API}/join/", form).status_code == 201


@pytest.mark.parametrize("change", ["expired", "its maker was demoted", "its maker left"])
def test_an_invitation_lapses(owner, nobody, change):
    invitation, link = invite(owner, Role.OWNER)
    if change == "expired":
        Invitation.objects.update(expires_at=invitation.created_at)
    elif change == "its maker left":
        owner.delete()
    else:
        Membership.objects.update(role=Role.EDITOR)
    assert nobody.post(f"{API}/join/", ACCOUNT | {"secret": secret_of(link)}).status_code == 404


def test_an_owner_who_opens_their_own_link_keeps_their_role_and_the_link(owner):
    secret = secret_of(invite(owner, Role.VIEWER)[1])
    assert accept_invitation(secret, owner.user).role == Role.OWNER
    outsider = make_member(make_project("Other").team).user
    assert accept_invitation(secret, outsider).role == Role.VIEWER


def test_a_team_keeps_an_owner(api, owner):
    address = f"{API}/members/{owner.id}/"
    assert api.patch(address, {"role": "editor"}).status_code == 409
    assert api.delete(address).status_code == 409
    make_member(owner.team, email="second@example.com")
    assert api.patch(address, {"role": "editor"}).json()["role"] == "editor"


def test_anyone_may_leave_but_not_with_a_token(owner):
    viewer = make_member(owner.team, Role.VIEWER)
    assert by_token(viewer).delete(f"{API}/members/{viewer.id}/").status_code == 403
    assert by_session(viewer).delete(f"{API}/members/{viewer.id}/").status_code == 204


def test_only_the_first_user_makes_teams(owner):
    client = by_session(owner)
    assert client.post(f"{API}/teams/", {"name": "Second"}).status_code == 403
    User.objects.update(is_admin=True)
    assert by_token(owner).post(f"{API}/teams/", {"name": "Second"}).status_code == 403
    assert client.post(f"{API}/teams/", {"name": "Second"}).json()["role"] == "owner"
    assert refusal(client.post(f"{API}/projects/", {"name": "P"})) == (400, "team: Say which team.")


def test_a_name_is_changed_in_person(api, owner):
    assert api.patch(f"{API}/me/", {"name": "Eve"}).status_code == 403
    assert by_session(owner).patch(f"{API}/me/", {"name": "Ana"}).json()["name"] == "Ana"


def test_a_token_is_kept_as_a_hash_and_stops_when_it_is_revoked(owner):
    token = sign_in(owner.user.email.upper(), PASSWORD).json()
    client = bearing(token["secret"])
    listed = client.get(f"{API}/tokens/").json()["results"]
    assert token["secret"][9:] not in str([*Token.objects.values(), listed])
    assert listed[0]["last_used_at"]
    assert by_session(owner).delete(f"{API}/tokens/{token['id']}/").status_code == 204
    assert refusal(client.get(f"{API}/me/"))[0] == 401


def test_a_token_expires(api):
    Token.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert api.get(f"{API}/me/").status_code == 401


def test_a_token_never_does_more_than_it_or_its_member_may(owner):
    editor = make_member(owner.team, Role.EDITOR)
    reader, writer = by_token(editor, Role.VIEWER), by_token(editor, Role.OWNER)
    assert reader.post(f"{API}/projects/", {"name": "P"}).status_code == 403
    assert writer.post(f"{API}/projects/", {"name": "P"}).status_code == 201
    assert writer.post(f"{API}/invitations/", {"role": "owner"}).status_code == 403
    Membership.objects.filter(id=editor.id).update(role=Role.VIEWER)
    assert writer.post(f"{API}/projects/", {"name": "P"}).status_code == 403
    editor.delete()
    assert writer.get(f"{API}/projects/").status_code == 401


def test_a_token_stays_in_its_team(api, owner):
    other = make_project("Other")
    Membership.objects.create(team=other.team, user=owner.user, role=Role.OWNER)
    assert api.get(f"{API}/projects/{other.id}/").status_code == 404
    assert by_session(owner).get(f"{API}/projects/{other.id}/").status_code == 200


def test_another_site_cannot_act_through_a_session(owner):
    client = by_session(owner, enforce_csrf_checks=True)
    assert refusal(client.post(f"{API}/projects/", {"name": "P"}))[0] == 403


def test_five_wrong_passwords_lock_that_account_for_that_address_alone(owner):
    email = owner.user.email
    spellings = [email, email.upper(), email.title(), f" {email}", email]
    assert [sign_in(each, "wrong").status_code for each in spellings] == [401] * 4 + [429]
    locked = sign_in(email, PASSWORD)
    assert (refusal(locked)[0], locked["Retry-After"]) == (429, "900")
    assert (
        APIClient()
        .post("/sign-in/", {"username": email, "password": PASSWORD}, "multipart")
        .status_code
        == 429
    )
    assert sign_in(email, PASSWORD, address="127.0.0.2").status_code == 201


def test_one_address_cannot_try_many_accounts(nobody, monkeypatch, one_minute):
    monkeypatch.setattr(rate_limits, "ENTRIES_PER_MINUTE", 3)
    assert [sign_in(f"{n}@example.com", "x").status_code for n in range(4)] == [401] * 3 + [429]
    assert nobody.post(f"{API}/join/", {}).status_code == 429
    assert (
        nobody.post("/sign-in/", {"username": "a", "password": "b"}, "multipart").status_code == 429
    )


def test_requests_are_limited_for_each_user(api, owner, settings, one_minute):
    settings.REQUESTS_PER_MINUTE = 2
    answers = [api.get(f"{API}/me/") for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert answers[-1]["Retry-After"] == "15"
    assert by_token(make_member(owner.team, Role.VIEWER)).get(f"{API}/me/").status_code == 200


def test_the_operator_resets_a_password_which_ends_sessions_and_lock_outs(owner):
    session, email = by_session(owner), owner.user.email
    for _ in range(5):
        sign_in(email, "wrong")
    with pytest.raises(InputError, match="too short"):
        reset_password(email, lambda: "short")
    reset_password(email, lambda: "another long one")
    assert session.get(f"{API}/me/").status_code == 401
    assert sign_in(email, "another long one").status_code == 201


def test_a_page_can_send_a_plan_with_its_csrf_token(owner, footage):
    client = by_session(owner, enforce_csrf_checks=True)
    client.cookies["csrftoken"] = token = "t" * 32
    edit = {"project": footage.project_id, "name": "Mine", "plan": plan_of(footage)}
    assert client.post(f"{API}/edits/", edit, headers={"X-CSRFToken": token}).status_code == 201
