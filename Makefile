# orjson, onnxruntime and pyclipper have no builds for Python 3.15 yet.
VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: run install test lint format pins

run: install  ## The service on http://127.0.0.1:8000. Options go in ARGS="--port 9000"
	$(BIN)/spangraph serve $(ARGS)

install: $(VENV)/.core

test: $(VENV)/.dev
	$(BIN)/python -m pytest $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

format: $(VENV)/.dev
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

pins:  ## Needs uv. Keeps the present versions, unless given ARGS=--upgrade
	uv pip compile --quiet pyproject.toml --all-extras --universal --python-version $(VERSION) \
		--no-header --no-annotate --output-file constraints.txt $(ARGS)

.env:  ## Secrets for docker compose
	@umask 077; for name in SPANGRAPH_API_KEY STORE_PASSWORD; do \
		echo "$$name=$$($(PYTHON) -c 'import secrets; print(secrets.token_hex(24))')"; done > $@

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14))' || \
		{ echo "spangraph needs Python $(VERSION). Install it, or name it: make PYTHON=PATH" >&2; exit 1; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/.core: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[dev]'
	@touch $@ $(VENV)/.core
