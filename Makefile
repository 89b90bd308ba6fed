PYTHON ?= python3
VENV ?= .venv
OUT ?= out
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable
# Lints the report's JavaScript and CSS. Only `make lint` needs npm.
BIOME ?= npx --yes @biomejs/biome@2.6.9

.PHONY: analyze quick test lint docs snapshots bench

# Paths reach the shell through the environment, so that spaces and quotes in them are harmless.
analyze: export ASCENDQL_PROF := $(or $(patsubst ~/%,$(HOME)/%,$(value PROF)),demo)
analyze: export ASCENDQL_OUT := $(patsubst ~/%,$(HOME)/%,$(value OUT))
analyze: $(VENV)/.installed $(if $(value PROF),,demo/truth.json)
	@$(BIN)/ascendql analyze "$$ASCENDQL_PROF" -o "$$ASCENDQL_OUT" $(ARGS)

demo/truth.json: | $(VENV)/.installed
	@$(BIN)/ascendql demo demo --form unified

quick: $(VENV)/.installed-test
	$(BIN)/python -m pytest -n auto -q -m quick $(ARGS)

test: $(VENV)/.installed-test
	$(BIN)/python -m pytest -n auto $(ARGS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/sqruff lint --parsing-errors sql
	$(BIOME) ci --error-on-warnings

docs: $(VENV)/.installed
	$(BIN)/ascendql stages --markdown > docs/tables.md

snapshots: $(VENV)/.installed-test
	$(BIN)/python -m pytest -m snapshot --snapshot-update

bench: $(VENV)/.installed
	$(BIN)/python benchmarks/run.py $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing ascendql into $(VENV)" >&2
	@$(INSTALL) .
	@$(BIN)/python -m compileall -q pipeline  # as pip does for an ordinary install
	@$(BIN)/ascendql stages > /dev/null  # parses the stages once, so that the first run need not
	@touch $@

$(VENV)/.installed-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[$*]'
	@touch $@ $(VENV)/.installed
