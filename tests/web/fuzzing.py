"""schemathesis against a real server's own schema."""

import os
import subprocess
from pathlib import Path

from tests.support.server import Server
from tests.support.services import program

CHECKS = "not_a_server_error,status_code_conformance,response_schema_conformance"


def fuzz(*options, variables=None):
    """Gives schemathesis's run, and the server's log."""
    variables = {"SHOTCALLER_REQUESTS_PER_MINUTE": "1000000", **(variables or {})}
    # With no worker nothing is delivered, so the URLs made up for webhooks are never called.
    with Server(variables, ["--no-worker"]) as server:
        command = [program("schemathesis"), "run", f"{server.url}/api/schema/", *map(str, options)]
        command += ["--checks", CHECKS, "--suppress-health-check", "all", "--warnings", "off"]
        command += ["--header", f"Authorization: Bearer {server.sign_up().token}"]
        command += ["--generation-with-security-parameters", "false", "--request-timeout", "120"]
        hooks = {
            "SCHEMATHESIS_HOOKS": "tests.web.fuzzing_hooks",
            "PYTHONPATH": str(Path(__file__).parents[2]),
            "SHOTCALLER_DATA": str(server.data),
        }
        environment = os.environ | variables | hooks
        run = subprocess.run(
            command, env=environment, cwd=server.folder, capture_output=True, text=True
        )
        return run, server.log
