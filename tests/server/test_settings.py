import re
import subprocess
import sys

import pytest

from spangraph_server.problems import STATUS
from spangraph_server.settings import Settings
from tests.servers import ROOT, environment, spangraph


def test_every_setting_is_documented_with_its_default():
    rows = dict(re.findall(r"^\| `SPANGRAPH_(\w+)` \| (.*?) \|", (ROOT / "docs/settings.md").read_text(), re.MULTILINE))
    assert sorted(rows) == sorted(name.upper() for name in Settings.model_fields)
    for name, field in Settings.model_fields.items():
        if isinstance(field.default, int | float | str):
            assert rows[name.upper()] == f"`{str(field.default).lower()}`"


def test_every_problem_is_documented_and_every_documented_route_exists(server):
    manual = (ROOT / "docs/api.md").read_text()
    for code, status in STATUS.items():
        assert re.search(rf"\| [^|]*{status}[^|]* \| `{code}`", manual), code
    paths = server.get("/openapi.json")["paths"]
    routes = {(method.upper(), re.sub(r"\{\w+\}", "{}", path)) for path in paths for method in paths[path]}
    documented = set(re.findall(r"`(GET|POST|PUT|PATCH|DELETE) (/\S+)`", re.sub(r"\{\w+\}", "{}", manual)))
    assert len(documented) > 20 and documented <= routes


def test_settings_are_read_as_people_type_them(monkeypatch):
    typed = {"API_KEY": "key\n", "LOG_LEVEL": "DEBUG", "ALLOWED_HOSTS": "A.test, b.test", "MODEL": "", "PORT": "1"}
    for name, value in typed.items():
        monkeypatch.setenv(f"SPANGRAPH_{name}", value)
    settings = Settings.load(port=2, host=None)
    assert (settings.api_key.get_secret_value(), settings.log_level) == ("key", "debug")
    assert (settings.allowed_hosts, settings.model, settings.port) == (("a.test", "b.test"), None, 2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"max_pages": "many"}, "SPANGRAPH_MAX_PAGES"),
        ({"broker_url": "redis://:hunter2@127.0.0.1"}, "SPANGRAPH_DATABASE_URL"),
        ({"database_url": "postgresql://a:hunter2@127.0.0.1/a"}, "SPANGRAPH_BLOB_URL"),
    ],
)
def test_bad_settings_are_named_without_their_secrets(options, cause):
    with pytest.raises(ValueError, match=cause) as refusal:
        Settings.load(**options)
    assert "hunter2" not in str(refusal.value)


def test_a_start_that_cannot_work_says_why(tmp_path, server):
    for arguments, cause in [
        (["serve", "--port", 0, "--model", tmp_path], "not a checkpoint"),
        (["serve", "--port", server.url.rpartition(":")[2]], "Cannot listen"),
        (["worker", "extract"], "SPANGRAPH_BROKER_URL"),
    ]:
        refused = spangraph(*arguments, data_dir=tmp_path / "data")
        assert refused.returncode == 1 and cause in refused.stderr and "Traceback" not in refused.stderr


def test_the_api_process_imports_neither_torch_nor_pdfium():
    code = """if True:
        import importlib, sys, spangraph_server.cli, spangraph_server.api.server, spangraph_server.api.app as app
        for module in app.ROUTERS: importlib.import_module(module)
        print(sorted({"torch", "pypdfium2", "pdfplumber"} & set(sys.modules)))"""
    result = subprocess.run([sys.executable, "-c", code], env=environment({}), capture_output=True, text=True)
    assert result.stdout == "[]\n", result.stderr
