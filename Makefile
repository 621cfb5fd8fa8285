PYTHON ?= python3
BIN := .venv/bin

.PHONY: test lint set-up

test: set-up
	$(BIN)/python -m pytest -q -n auto

lint: set-up
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

set-up:
	@$(PYTHON) cli.py --set-up-for-development
