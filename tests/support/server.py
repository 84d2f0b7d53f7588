"""A real `shotcaller serve`, and a client of its API."""

import re
import sys
from pathlib import Path

import requests

from tests.support.services import Service, wait_until

PASSWORD = "a long enough password"
CHUNK = {"Content-Type": "application/offset+octet-stream"}


class Server(Service):
    def __init__(self, variables=None, options=(), data=None):
        super().__init__(variables=variables)
        self.data, self.url = data or self.folder / "data", f"http://127.0.0.1:{self.port}"
        self.command = [sys.executable, "-m", "shotcaller", "serve", "--data", self.data]
        self.command += ["--port", self.port, *options]

    def ready(self):
        try:
            return requests.get(f"{self.url}/healthz", timeout=60).ok
        except requests.ConnectionError:
            return False

    @property
    def setup_url(self):
        return re.search(r"http\S+/setup/\w+/", self.log)[0]

    def sign_up(self, email="ana@example.com"):
        """Make the first account."""
        secret = self.setup_url.split("/")[-2]
        account = {"email": email, "name": "Ana", "password": PASSWORD, "team_name": "Studio"}
        token = Client(self.url).post("setup/", secret=secret, **account)
        return Client(self.url, token["secret"])


class Client:
    """Each call gives the answer's JSON, and fails on an error. `http` is for anything else."""

    def __init__(self, url, token=None):
        self.api, self.token, self.http = f"{url}/api/v1/", token, requests.Session()
        self.http.trust_env = False
        if token:
            self.http.headers["Authorization"] = f"Bearer {token}"

    def send(self, method, path, **options):
        answer = self.http.request(method, path if "://" in path else self.api + path, **options)
        assert answer.ok, f"{method} {path}: {answer.status_code} {answer.text}"
        return answer

    def get(self, path, **query):
        return self.send("GET", path, params=query).json()

    def post(self, path, **body):
        return self.send("POST", path, json=body).json()

    def upload(self, project, file):
        """Gives the footage's id."""
        file = Path(file)
        query = {"project": project, "filename": file.name}
        length = {"Upload-Length": str(file.stat().st_size)}
        footage = self.send("POST", "uploads/", params=query, headers=length).json()
        with file.open("rb") as source:
            while (offset := source.tell()) < footage["size"]:
                headers = CHUNK | {"Upload-Offset": str(offset)}
                self.send("PATCH", footage["upload_url"], data=source.read(2**25), headers=headers)
        return footage["id"]

    def wait(self, job):
        """Gives the job as it ended."""

        def ended():
            found = self.get(f"jobs/{job['id']}/")
            return found["finished_at"] and found

        return wait_until(ended, f"the {job['kind']} job", every=0.2)
