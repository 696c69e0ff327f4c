# Each target does its own set-up, in .venv. `make test EXTRAS=dev,torch` adds the torch extra and its tests.
PYTHON ?= python3
EXTRAS ?= dev
PORT ?= 8000

BIN := .venv/bin
INSTALLED := .venv/installed-$(EXTRAS)

# Storage, delivery and the admin site's data. Any test runs on PostgreSQL with `pytest --postgres`.
ON_POSTGRES := tests/knowledge_base/test_*.py tests/knowledge_base/importing \
	tests/bot/server/test_running.py tests/bot/tickets tests/bot/quality/reports \
	tests/bot/channels/telegram/test_outages.py tests/bot/channels/test_every_channel.py \
	tests/bot/channels/whatsapp/test_tickets.py \
	$(patsubst %,tests/bot/admin/test_%.py,access review ticket_pages)

# Three processes keep two cores busy while tests wait for servers. With more than one thread each, the maths libraries
# would spin against each other. Without bytecode, each server that a test starts would compile Loket again. Files run in
# their own order, since xdist's would leave the slowest, which have the fewest tests, for last.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= \
	$(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder

.PHONY: run test test-postgres lint docs

run: $(INSTALLED)
	$(BIN)/loket demo --port $(PORT)

test: $(INSTALLED)
	$(PYTEST)

# Needs PostgreSQL's server programs. The tests start a cluster of their own, and remove it.
test-postgres: $(INSTALLED)
	$(PYTEST) --postgres $(ON_POSTGRES)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(INSTALLED)
	$(BIN)/python -m docs.command_table

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Loket needs Python 3.11 or newer: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

$(INSTALLED): pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable '.[$(EXTRAS)]'
	touch $@
