PYTHON ?= python3
BIN := .venv/bin

.PHONY: run dev test lint bench trial

run: .venv/installed
	$(BIN)/memory-site serve --demo $(ARGS)

dev: .venv/installed-dev
	$(BIN)/memory-site migrate
	MEMORY_SITE_DEBUG=true $(BIN)/memory-site runserver --nostatic $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest -n auto $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	export MEMORY_SITE_HOME=$$(mktemp -d) && $(BIN)/mypy && $(BIN)/memory-site makemigrations --check --dry-run

bench: .venv/installed-dev
	$(BIN)/python -m tests.benchmarks $(ARGS)

trial: .venv/installed-dev
	$(BIN)/python -m tests.trials $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed
