"""Generated requests against our own OpenAPI document: none gives a 500, and every reply is as it says."""

import subprocess
import sys

from tests.servers import PATIENCE, environment

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_schemathesis(start_server, samples, tmp_path):
    server = start_server()
    documents = [server.add(sample.pdf, collection="known") for sample in samples[:2]]
    span = server.cell(documents[0], 3, "Net income")["id"]
    tracker = server.post("/v1/trackers", name="Known", collection="known", spans=[span])["id"]
    (pick,) = server.get(f"/v1/trackers/{tracker}/picks")["picks"]
    known = {"document": documents[1], "span": span, "collection": "known", "tracker": tracker, "pick": pick["id"]}
    lines = [f'"path.{name}" = "{value}"' for name, value in known.items()]
    (tmp_path / "known.toml").write_text("\n".join(["[parameters]", *lines]))
    (tmp_path / "unknown.toml").write_text("")

    def run(config, *options):
        command = [sys.executable, "-m", "schemathesis.cli", "--config-file", config, "run", "--checks", CHECKS]
        command += ["--seed", "1", "--generation-database", "none", "--no-shrink", "--warnings", "off"]
        command += ["--request-timeout", str(PATIENCE), *options, f"{server.url}/openapi.json"]
        variables = environment({"PYTHONHASHSEED": 0})  # the seed alone does not fix the order of sets
        result = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout[-6000:] + result.stderr

    run("known.toml", "--phases", "examples,coverage", "--exclude-method", "DELETE")
    run("unknown.toml", "--phases", "fuzzing", "--max-examples", "10", "--suppress-health-check", "all")
    assert not server.events("request failed")
