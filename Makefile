# Each target does its own set-up, in .venv. `make test EXTRAS=dev,torch` adds the torch extra and its tests.
PYTHON ?= python3
EXTRAS ?= dev
PORT ?= 8000

BIN := .venv/bin
INSTALLED := .venv/installed-$(EXTRAS)

.PHONY: run test lint

run: $(INSTALLED)
	$(BIN)/loket demo --port $(PORT)

test: $(INSTALLED)
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Loket needs Python 3.11 or newer: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

$(INSTALLED): pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable '.[$(EXTRAS)]'
	touch $@
