from tests.web.fuzzing import fuzz


def test_schemathesis_finds_no_server_error_and_no_answer_outside_the_schema():
    run, log = fuzz("--phases", "fuzzing", "--max-examples", 6, "--generation-deterministic")
    assert run.returncode == 0, run.stdout + run.stderr
    assert '"level": "ERROR"' not in log
    assert "POST /api/v1/projects/ 201" in log
