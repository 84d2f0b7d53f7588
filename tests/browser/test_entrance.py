"""Getting an account, and getting in and out."""

from playwright.sync_api import expect

from tests.support.browser import Person, button
from tests.support.server import PASSWORD, Server


def fill(page, **fields):
    for label, text in fields.items():
        page.get_by_label(label.replace("_", " "), exact=True).fill(text)
    page.keyboard.press("Enter")


def test_the_first_user_makes_an_account_signs_out_and_signs_in(tabs):
    tabs.expect_errors("404")
    with Server(options=["--no-worker"]) as server:
        page = tabs.open("/", url=server.url)
        expect(page.get_by_role("heading")).to_have_text("No account yet")
        assert server.setup_url.split("/")[-2] not in page.content()

        page.goto(server.setup_url)
        account = {"Your_name": "Ana", "Email": "Ana@Example.com", "Team_name": "Studio"}
        fill(page, **account, Password="short", Password_again="short")
        expect(page.get_by_role("alert")).to_contain_text("too short")
        fill(page, Password=PASSWORD, Password_again=f"{PASSWORD}!")
        expect(page.get_by_role("alert")).to_have_text("The two passwords differ.")
        fill(page, Password=PASSWORD, Password_again=PASSWORD)
        expect(page.get_by_text("No projects yet")).to_be_visible()
        assert page.goto(server.setup_url).status == 404

        page.get_by_label("Your account").click()
        button(page, "Sign out").click()
        expect(page.get_by_role("heading")).to_have_text("Sign in")
        page.goto("/account/")
        fill(page, Email="ana@example.com", Password="not the password")
        expect(page.get_by_role("alert")).to_contain_text("do not match")
        fill(page, Password=PASSWORD)
        expect(page.get_by_role("heading", level=1)).to_have_text("Your account")
        page.close()


def test_an_invitation_lets_one_person_in_with_its_role(tabs, owner, team):
    tabs.expect_errors("404")
    page = tabs.open(f"/teams/{team}/members/", owner)
    button(page, "Invite someone").click()
    page.get_by_label("Role", exact=True).select_option("viewer")
    button(page, "Make the link").click()
    link = page.get_by_label("Secret", exact=True).input_value()

    guest = tabs.open(link)
    passwords = {"Password": PASSWORD, "Password_again": PASSWORD}
    fill(guest, Your_name="Cleo", Email=owner.email, **passwords)
    expect(guest.get_by_role("alert")).to_contain_text("already exists")
    fill(guest, Email="cleo@example.com", **passwords)
    expect(guest.get_by_text("No projects yet")).to_be_visible()
    members = owner.get("members/", team=team)["results"]
    assert {m["name"]: m["role"] for m in members} == {"Ana": "owner", "Cleo": "viewer"}

    guest.goto(link)
    expect(guest.get_by_role("heading")).to_have_text("This invitation no longer works")


def test_a_changed_password_signs_in(tabs, server, owner, team):
    dev = Person(server.url, "Dev").join(team, "viewer", owner)
    page, new = tabs.open("/account/password/", dev), "another long password"
    fill(page, Old_password=PASSWORD, New_password=new, New_password_confirmation=new)
    expect(page.get_by_text("Your password is changed")).to_be_visible()
    page = tabs.open("/")
    fill(page, Email=dev.email, Password=new)
    expect(page.get_by_role("heading", level=1)).to_have_text("Projects")


def test_repeated_wrong_passwords_end_in_a_page_that_says_to_wait(tabs, owner):
    tabs.expect_errors("429")
    page = tabs.open("/")
    for _ in range(5):
        with page.expect_navigation():
            fill(page, Email="nobody@example.com", Password="wrong")
    expect(page.get_by_role("heading")).to_have_text("Too many attempts")
