PYTHON ?= python3
BIN := .venv/bin
INSTALL ?= $(BIN)/pip install -q

.PHONY: run test lint lock

run: .venv/.product
	$(BIN)/rememberme serve $(ARGS)

test: .venv/.tools
	$(BIN)/pytest -q -n auto $(ARGS)

lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	REMEMBERME_DATA_DIR=.mypy_cache/data $(BIN)/mypy

# Pins the ranges in requirements/*.in for every platform.
lock: .venv/.tools
	for name in base dev; do \
	  $(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
	    requirements/$$name.in -o requirements/$$name.txt || exit 1; \
	done

.venv/.product: requirements/base.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "RememberMe needs Python 3.11 or newer.")'
	@echo "Installing into .venv; the first time takes a few minutes."
	@$(PYTHON) -m venv .venv
	@$(INSTALL) -r requirements/base.txt
	@$(INSTALL) --no-deps -e .
	@$(BIN)/python -m compileall -q apps config workers
	@touch $@

.venv/.tools: .venv/.product requirements/dev.txt
	@$(INSTALL) -r requirements/dev.txt
	@touch $@
