"""Real PostgreSQL, Redis, Triton and S3 servers, as plain processes on free loopback ports.

    with Redis() as redis:      # started, answering, and removed afterwards
        redis.url
        redis.restart()         # also stop(), kill() and start(), on the same port and data

Each has `environment`, the settings that point Shotcaller at it. `./run test` installs them.
"""

import atexit
import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

PATIENCE_SECONDS = 180
PATH = os.pathsep.join(
    [
        str(Path(sys.prefix, "bin")),
        os.environ["PATH"],
        *(str(Path(sys.prefix, "tools", name, "bin")) for name in ("conda", "triton")),
        *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)),
    ]
)


def program(name):
    found = shutil.which(name, path=PATH)
    assert found, f"{name} is not installed; `./run test` installs it"
    return found


def _ports():
    """From below the range of outgoing connections, one of which could take one during a restart.

    A port lies unbound until its service starts, so none is given twice, or by two test processes.
    """
    index = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    own = range(10_000 + index, 32_000, int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 1)))
    return iter(secrets.SystemRandom().sample(own, len(own)))


_UNUSED_PORTS = _ports()


def free_port():
    for port in _UNUSED_PORTS:
        with socket.socket() as trial, suppress(OSError):
            trial.bind(("127.0.0.1", port))
            return port
    raise AssertionError("no port is left")


def wait_until(condition, what, seconds=PATIENCE_SECONDS, every=0.1):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(every)
    return result


class Service:
    """A command with a scratch folder and a log. Subclasses say when it is ready."""

    user = None
    stop_signal = signal.SIGTERM
    revives = False
    """Whether it is started again when it ends by itself, as Compose does with its services."""

    def __init__(self, command=(), variables=None):
        # Not under pytest's own folder, which another user cannot enter.
        self.folder = Path(tempfile.mkdtemp(prefix=f"shotcaller-{type(self).__name__.lower()}-"))
        self.command, self.variables = list(command), variables or {}
        self.port, self.process = free_port(), None
        self._changing = threading.RLock()
        atexit.register(self.close)

    def ready(self):
        return True

    def launch(self):
        """Start it without waiting, so that several can come up side by side."""
        if self.running:
            return self
        with self._changing, (self.folder / "log").open("ab") as log:
            self._ended = False
            self.process = subprocess.Popen(
                [program(self.command[0]), *map(str, self.command[1:])],
                env=os.environ | {"PATH": PATH} | self.variables,
                cwd=self.folder,
                user=self.user,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                process_group=0,
            )
        if self.revives:
            threading.Thread(target=self._revive, args=[self.process], daemon=True).start()
        return self

    def _revive(self, process):
        # It aborts or faults. A plain exit is a fault of set-up, which `start` should report.
        if process.wait() < 0:
            with self._changing:
                if self.process is process and not self._ended:
                    with suppress(ProcessLookupError):
                        os.killpg(process.pid, signal.SIGKILL)
                    self.launch()

    def start(self):
        def up():
            crashed = self.revives and (self.process.poll() or 0) < 0
            assert self.running or crashed, f"{self.command[0]} ended:\n{self.log[-4000:]}"
            return self.ready()

        self.launch()
        wait_until(up, self.command[0])
        return self

    def stop(self):
        """Ask it to end, as `docker stop` does."""
        self._end(self.stop_signal)

    def kill(self):
        """End it and its children with no warning, as a power cut does."""
        self._end(None)

    def restart(self):
        self.stop()
        return self.start()

    def close(self):
        self.kill()
        shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def running(self):
        return self.process is not None and self.process.poll() is None

    @property
    def log(self):
        return (self.folder / "log").read_text(errors="replace")

    def listens(self):
        with socket.socket() as trial:
            return trial.connect_ex(("127.0.0.1", self.port)) == 0

    def _end(self, polite_signal):
        with self._changing:
            self._ended = True
        if not self.running:
            return
        family = psutil.Process(self.process.pid).children(recursive=True)
        if polite_signal:
            self.process.send_signal(polite_signal)
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(60)
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        for child in family:
            with suppress(psutil.NoSuchProcess):
                child.kill()
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.close()


class Postgres(Service):
    user = "nobody" if os.geteuid() == 0 else None
    stop_signal = signal.SIGINT

    def __init__(
        self, role="shotcaller", password="test-password", database="shotcaller", port=None
    ):
        super().__init__()
        self.port = port or self.port
        if self.user:
            shutil.chown(self.folder, self.user)
        (self.folder / "password").write_text(password)
        (self.folder / "password").chmod(0o644)
        options = {"cwd": self.folder, "user": self.user, "check": True, "capture_output": True}
        initdb = "-D", "data", "-U", role, "--pwfile=password", "-A", "scram-sha-256", "--no-sync"
        subprocess.run([program("initdb"), *initdb, "-E", "UTF8", "--locale=C"], **options)
        single = [program("postgres"), "--single", "-F", "-D", "data", "postgres"]
        subprocess.run(single, input=f"CREATE DATABASE {database}".encode(), **options)
        # Only the process is ever killed here, never the machine, so fsync would protect nothing.
        self.command = [
            "postgres",
            "-F",
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-k",
            "",
            "-p",
            self.port,
        ]
        self.url = f"postgresql://{role}:{password}@127.0.0.1:{self.port}/{database}"
        self.environment = {"SHOTCALLER_DATABASE_URL": self.url}

    def ready(self):
        return subprocess.run([program("pg_isready"), "-q", "-d", self.url]).returncode == 0

    def close(self):
        # Killed, it would leave its shared memory behind.
        self._end(signal.SIGQUIT)
        super().close()


class Redis(Service):
    def __init__(self):
        """It keeps nothing, so a restart loses every queued task."""
        super().__init__()
        self.command = ["redis-server", "--save", "", "--bind", "127.0.0.1", "--port", self.port]
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.environment = {"SHOTCALLER_REDIS_URL": self.url}

    ready = Service.listens


class Triton(Service):
    # Its Python backend can abort the server when the machine stalls.
    revives = True

    def __init__(self, repository=None, models=("*",), options=()):
        """With no `repository` it builds one. Naming the `models` that a test needs is quicker."""
        super().__init__()
        if repository is None:
            from shotcaller_inference.triton.repository import build_repository

            repository = self.folder / "repository"
            build_repository(repository)
        self.repository, self.url = repository, f"127.0.0.1:{self.port}"
        self.command = [
            *("tritonserver", f"--model-repository={repository}", "--model-control-mode=explicit"),
            *(f"--load-model={model}" for model in models),
            *("--disable-auto-complete-config", "--allow-http=false", "--allow-metrics=false"),
            *("--grpc-address=127.0.0.1", f"--grpc-port={self.port}"),
            self.memory_option(self.port),
            *options,
        ]
        self.variables = {"TMPDIR": str(self.folder)}
        self.environment = {"SHOTCALLER_TRITON_URL": self.url}

    @staticmethod
    def memory_option(port):
        """Names its shared memory, which a killed server leaves for us to remove."""
        return f"--backend-config=python,shm-region-prefix-name=shotcaller-{port}-"

    ready = Service.listens

    def _end(self, polite_signal):
        Service._end(self, polite_signal)
        for region in Path("/dev/shm").glob(f"shotcaller-{self.port}-*"):
            region.unlink(missing_ok=True)


class S3(Service):
    """SeaweedFS, which checks signatures, with one empty bucket."""

    # Asked nicely, it takes half a minute.
    stop_signal = signal.SIGKILL

    def __init__(self, key="test-key", secret="test-secret", bucket="shotcaller"):
        super().__init__()
        self.key, self.secret, self.bucket = key, secret, bucket
        self.url = f"http://127.0.0.1:{self.port}"
        keys = [{"accessKey": key, "secretKey": secret}]
        actions = ["Admin", "Read", "Write", "List"]
        identities = [{"name": "shotcaller", "credentials": keys, "actions": actions}]
        (self.folder / "s3.json").write_text(json.dumps({"identities": identities}))
        ports = "master.port", "volume.port", "filer.port"
        self.command = [
            *("weed", "server", "-dir=.", "-ip=127.0.0.1", "-master.telemetry=false"),
            *("-s3", "-s3.config=s3.json", f"-s3.port={self.port}", "-s3.port.iceberg=0"),
            *(f"-{name}={free_port()}" for name in ports),
            *(f"-{name}.grpc={free_port()}" for name in (*ports, "s3.port")),
            *(f"-{name}.localSocket={self.folder / name}.sock" for name in ("s3", "filer")),
            *("-master.volumeSizeLimitMB=256", "-volume.max=64", "-volume.minFreeSpace=0"),
            *("-volume.preStopSeconds=0", "-master.peers=none"),
        ]
        self.environment = {
            "SHOTCALLER_S3_BUCKET": bucket,
            "SHOTCALLER_S3_ENDPOINT": self.url,
            "AWS_ACCESS_KEY_ID": key,
            "AWS_SECRET_ACCESS_KEY": secret,
            "AWS_DEFAULT_REGION": "us-east-1",
        }

    def client(self):
        import boto3

        keys = {"aws_access_key_id": self.key, "aws_secret_access_key": self.secret}
        return boto3.client("s3", endpoint_url=self.url, region_name="us-east-1", **keys)

    def ready(self):
        from botocore.exceptions import BotoCoreError, ClientError

        if self.listens():
            with suppress(BotoCoreError, ClientError):
                client = self.client()
                if self.bucket not in [each["Name"] for each in client.list_buckets()["Buckets"]]:
                    client.create_bucket(Bucket=self.bucket)
                return True
        return False
