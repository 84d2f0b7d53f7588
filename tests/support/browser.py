"""People who use a real server through a real Chromium. `tests/browser/conftest.py` makes them."""

import re
import shutil
from pathlib import Path

from tests.support.server import PASSWORD, Client

PATIENCE_MS = 180_000
QUIET = ["--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic", "--no-first-run"]


def launch(playwright):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "Chromium is not installed; `./run test` installs it"
    return playwright.chromium.launch(executable_path=program, args=QUIET)


class Person(Client):
    """A client of the API that holds a browser's session, and can hand it to one."""

    def __init__(self, url, name):
        super().__init__(url)
        self.url, self.name, self.email = url, name, f"{name.lower()}@example.com"

    def submit(self, address, **fields):
        """Fill in the form of one of the pages that lead to an account."""
        self.send("GET", address)
        token = {"csrfmiddlewaretoken": self.http.cookies["csrftoken"]}
        account = {"name": self.name, "email": self.email, "password": PASSWORD}
        form = token | account | {"password_again": PASSWORD} | fields
        assert self.send("POST", address, data=form).history, "the form was refused"
        self.http.headers["X-CSRFToken"] = self.http.cookies["csrftoken"]
        return self

    def join(self, team, role, owner):
        return self.submit(owner.post("invitations/", team=team, role=role)["url"])

    @property
    def cookies(self):
        return [{"name": c.name, "value": c.value, "url": self.url} for c in self.http.cookies]


class Tabs:
    """Opens pages, each in a browser profile of its own, and notes whatever goes wrong in them."""

    def __init__(self, browser, url):
        self.browser, self.url = browser, url
        self.contexts, self.faults, self.expected = [], [], []

    def open(self, path, person=None, *, url=None, size=(1440, 900)):
        url = url or self.url
        viewport = {"width": size[0], "height": size[1]}
        context = self.browser.new_context(base_url=url, viewport=viewport, reduced_motion="reduce")
        context.set_default_timeout(PATIENCE_MS)
        context.add_cookies(person.cookies if person else [])
        self.contexts.append(context)
        page, ours = context.new_page(), (f"{url}/", f"blob:{url}/", "data:")
        page.on("pageerror", lambda error: self.faults.append(f"{error} {error.stack}"))
        page.on("console", lambda line: line.type == "error" and self.faults.append(line.text))
        page.on("request", lambda r: r.url.startswith(ours) or self.faults.append(f"left: {r.url}"))
        page.goto(path)
        return page

    def expect_errors(self, pattern):
        """Chromium logs each request that fails, even where a test means it to."""
        self.expected.append(pattern)

    def close(self):
        for context in self.contexts:
            context.close()
        faults = [f for f in self.faults if not any(re.search(p, f) for p in self.expected)]
        assert not faults, faults


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=isinstance(name, str))


def section(page, name):
    return page.get_by_role("region", name=name, exact=True)


def choose_files(page, files, opener="Choose files"):
    with page.expect_file_chooser() as chooser:
        button(page, opener).click()
    chooser.value.set_files(files)


def download(page, link, folder):
    with page.expect_download() as started:
        link.click()
    path = Path(folder, started.value.suggested_filename)
    started.value.save_as(path)
    return path
