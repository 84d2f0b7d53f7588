"""The services of the Compose files, started as plain processes with their commands and settings.

Only what a container engine would supply is changed: addresses become free loopback ports, and
volumes become folders. Each service waits for those that it depends on to pass their health checks.
"""

import json
import os
import re
import secrets
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from graphlib import TopologicalSorter
from pathlib import Path

from shotcaller_inference.settings import models_folder
from tests.support.server import Server
from tests.support.services import PATH, Postgres, Service, Triton, free_port, program

ROOT = Path(__file__).parents[2]
PORTS = {"web": 8000, "triton": 8001, "postgres": 5432, "redis": 6379}


def compose_config(folder, variables, *overrides):
    """`docker-compose config` on a copy of the files, whose `.env` holds `variables`."""
    names = ["docker-compose.yml", *(f"docker-compose.{name}.yml" for name in overrides)]
    files = [f"--file={shutil.copy(ROOT / name, folder)}" for name in names]
    (folder / ".env").write_text("".join(f"{name}={text}\n" for name, text in variables.items()))
    command = [program("docker-compose"), *files, "config", "--format=json"]
    result = subprocess.run(command, env={"HOME": str(folder)}, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


class Container(Service):
    def __init__(self, command, variables, check):
        super().__init__(command, variables)
        self.check = check
        self.variables |= {"TMPDIR": str(self.folder)}

    def ready(self):
        if not self.check:
            return True
        if self.port and not self.listens():
            return False
        command = [program(self.check[0]), *self.check[1:]]
        environment = os.environ | {"PATH": PATH} | self.variables
        return subprocess.run(command, env=environment, capture_output=True).returncode == 0


class TritonContainer(Container):
    revives, _end = Triton.revives, Triton._end


class Stack:
    """`stack["worker"]` is the list of that service's processes."""

    def __init__(self, folder, variables=None, *overrides):
        self.folder, self.processes = folder, {}
        self.ports = {port: free_port() for port in PORTS.values()}
        variables = {"SERVICE_PASSWORD": secrets.token_hex(32)} | (variables or {})
        self.services = compose_config(folder, variables, *overrides)["services"]

    def __getitem__(self, name):
        return self.processes[name]

    @property
    def url(self):
        return f"http://127.0.0.1:{self.ports[PORTS['web']]}"

    @property
    def log(self):
        return self["web"][0].log

    def worker_problems(self):
        lines = (line for worker in self["worker"] for line in worker.log.splitlines())
        return "".join(f"\n{line}" for line in lines if re.search('"(WARNING|ERROR)"', line))

    setup_url, sign_up = Server.setup_url, Server.sign_up

    def __enter__(self):
        needs = {name: service.get("depends_on", {}) for name, service in self.services.items()}
        order = TopologicalSorter(needs)
        order.prepare()
        try:
            with ThreadPoolExecutor() as threads:
                while order.is_active():
                    names = order.get_ready()
                    list(threads.map(self._up, names))
                    order.done(*names)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for processes in reversed(self.processes.values()):
            for process in processes:
                process.close()

    def _up(self, name):
        service = self.services[name]
        replicas = service.get("deploy", {}).get("replicas", 1)
        self.processes[name] = [
            self._process(name, replica).launch() for replica in range(replicas)
        ]
        for process in self.processes[name]:
            if service["restart"] == "no":
                assert process.process.wait() == 0, process.log
            else:
                process.start()

    def _process(self, name, replica):
        service = self.services[name]
        variables = service["environment"]
        if name == "postgres":
            # Its image has an entry point of its own, which makes the role and the database.
            account = (variables[f"POSTGRES_{part}"] for part in ("USER", "PASSWORD", "DB"))
            return Postgres(*account, port=self.ports[PORTS[name]])

        def local(text):
            return self._local(text.replace("$$", "$"), service, f"{name}-{replica}")

        command = [local(word) for word in service["command"]]
        check = [local(word) for word in service.get("healthcheck", {}).get("test", [])[1:]]
        # A worker that looked for a model here, rather than on Triton, would fail to get it.
        variables = {"SHOTCALLER_MODELS": os.devnull} | {k: local(v) for k, v in variables.items()}
        process = (TritonContainer if name == "triton" else Container)(command, variables, check)
        process.port = self.ports.get(PORTS.get(name))
        if name == "redis":
            process.command += ["--bind", "127.0.0.1"]
        if name == "triton":
            process.command.append(Triton.memory_option(process.port))
        return process

    def _local(self, text, service, container):
        for volume in service.get("volumes", []):
            target, source = volume["target"], volume.get("source")
            folder = self.folder / (source or container + target)
            if source == "models":
                folder = models_folder()
            folder.mkdir(parents=True, exist_ok=True)
            if re.search(rf"(^|=){target}$", text):
                return text.removesuffix(target) + str(folder)
        text = re.sub(rf"\b({'|'.join(PORTS)})(?=:\d+\b)|\b0\.0\.0\.0\b", "127.0.0.1", text)
        for port, free in self.ports.items():
            text = re.sub(rf"\b{port}\b", str(free), text)
        return text
