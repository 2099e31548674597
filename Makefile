PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements.lock

# Without Node.js the app's own tests skip; its built bundle ships in the package.
APP_TOOLS := $(if $(shell command -v npm),miniprogram/node_modules)

.PHONY: run test check format app lock

run: .venv/has-base
	$(BIN)/fitmotion serve $(if $(PORT),--port $(PORT)) $(if $(filter-out 0,$(LAN)),--lan)

test: .venv/has-test $(APP_TOOLS)
	$(BIN)/pytest $(ARGS)

check: .venv/has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/has-lint
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

app: miniprogram/node_modules
	cd miniprogram && npm run build

miniprogram/node_modules: miniprogram/package-lock.json
	cd miniprogram && npm ci --no-audit --no-fund
	@touch $@

# `make bench-accuracy` runs benchmarks/accuracy.py, and so on.
bench-%: .venv/has-peers
	$(BIN)/python -m benchmarks.$* $(ARGS)

lock:
	uv pip compile pyproject.toml --quiet --universal --all-extras --python-version 3.11 \
		--no-header --no-annotate --output-file requirements.lock

$(BIN)/python:
	$(PYTHON) -m venv .venv

.PRECIOUS: .venv/has-%
.venv/has-%: pyproject.toml requirements.lock | $(BIN)/python
	$(INSTALL) --editable '.$(if $(filter-out base,$*),[$*])'
	@touch $@
