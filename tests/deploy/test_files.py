"""The deployment files against the code that they start. No container engine is needed."""

import ast
import re
import socket
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import kubernetes_validate
import pytest
import typer.main
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from spangraph.errors import InputError
from spangraph.extras import require
from spangraph_server.cli import app
from spangraph_server.settings import Settings
from tests.servers import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())
PATCHES = {"kustomization.yaml", "pod.yaml", "embed.yaml"}
MANIFESTS = [
    manifest
    for path in sorted(ROOT.glob("deploy/*/*.yaml"))
    if path.name not in PATCHES
    for manifest in yaml.safe_load_all(path.read_text())
]


def requirements(*extras):
    groups = [PROJECT["dependencies"], *(PROJECT["optional-dependencies"][extra] for extra in extras)]
    return [found for group in groups for found in map(Requirement, group) if found.name != "spangraph"]


def command_lines():
    for service in COMPOSE["services"].values():
        if "build" in service:
            yield service.get("entrypoint", [])[1:] + service["command"]
    for manifest in MANIFESTS:
        if template := manifest["spec"].get("template"):
            yield template["spec"]["containers"][0]["args"]


@pytest.mark.parametrize("arguments", list(command_lines()), ids=" ".join)
def test_every_container_runs_a_command_that_parses(arguments):
    name, *rest = arguments
    context = typer.main.get_command(app).commands[name].make_context(name, rest)
    assert context.args == []


@pytest.mark.parametrize(
    "manifest", MANIFESTS, ids=lambda manifest: f"{manifest['kind']}/{manifest['metadata']['name']}"
)
def test_manifests_fit_the_kubernetes_schema(manifest):
    assert kubernetes_validate.validate(manifest, "1.33", strict=True)


def test_every_setting_named_in_a_deployment_exists():
    files = [ROOT / "Dockerfile", ROOT / "docs/deployment.md", *ROOT.glob("docker-compose*"), *ROOT.glob("deploy/*/*")]
    named = {name.lower() for path in files for name in re.findall(r"SPANGRAPH_([A-Z_]+)", path.read_text())}
    assert {"api_key", "host"} <= named <= Settings.model_fields.keys()


def test_the_health_check_tells_a_live_server_from_none(server):
    command = ast.literal_eval(re.search(r"CMD (\[.*?\])\n", (ROOT / "Dockerfile").read_text(), re.S)[1])

    def check(port):
        return subprocess.run([sys.executable, *command[1:]], env={"SPANGRAPH_PORT": port}, capture_output=True)

    assert check(server.url.rpartition(":")[2]).returncode == 0
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert check(str(deaf.getsockname()[1])).returncode == 1


def test_every_dependency_is_pinned_within_its_range():
    pins = dict(re.findall(r"^([\w.-]+)==(\S+)", (ROOT / "constraints.txt").read_text(), re.M))
    for requirement in requirements(*PROJECT["optional-dependencies"]):
        assert pins[canonicalize_name(requirement.name)] in requirement.specifier


def test_everything_that_the_package_imports_is_declared():
    declared = {canonicalize_name(found.name) for found in requirements("ocr", "distributed", "paper")}
    providers, imported = packages_distributions(), set()
    for path in [*ROOT.glob("app/**/*.py"), *ROOT.glob("model/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.partition(".")[0])
    outside = imported - sys.stdlib_module_names - {"spangraph", "spangraph_server"}
    assert {module for module in outside if not declared & set(map(canonicalize_name, providers[module]))} == set()


def test_a_missing_extra_is_named():
    require("numpy", "paper", "This")
    with pytest.raises(InputError, match=r"A broker needs no_such_module.*\.\[distributed\]"):
        require("no_such_module", "distributed", "A broker")
