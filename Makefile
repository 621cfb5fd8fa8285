PYTHON ?= python3
BIN := .venv/bin

.PHONY: test slow soak invariants lint lint-scripts editor node-tools floors words measured set-up

test: set-up
	$(BIN)/python -m pytest -q -n auto --dist worksteal -m "not soak and not slow"

slow: set-up
	$(BIN)/python -m pytest -q -n auto --dist worksteal -m "slow and not soak"

soak: set-up
	$(BIN)/python -m pytest -q -n auto --dist worksteal -m soak
	SOAK=$(or $(SOAK),20) $(BIN)/python -m pytest -q -n auto --dist worksteal tests/saves/test_resuming.py

invariants: set-up
	PYTHONPATH=tests $(BIN)/python -m invariants.run $(GAMES:%=--games %) $(SEED:%=--seed %) $(WORKERS:%=--workers %) $(LOG:%=--log)

lint: set-up
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-scripts: node-tools
	npx eslint .
	npx tsc --checkJs
	npx tsc --checkJs -p tsconfig.workers.json

editor: node-tools
	npx esbuild interpreter/rulewright/web/codemirror-parts.js --bundle --format=esm --minify --log-level=warning \
		--banner:js="/*! CodeMirror and its parts. $$(cat node_modules/@codemirror/view/LICENSE) */" \
		--outfile=interpreter/rulewright/web/static/codemirror.js

node-tools:
	npm install --no-package-lock --no-audit --no-fund --loglevel=error

floors:
	$(PYTHON) .ci/floors.py

words: set-up
	$(BIN)/python -m rulewright.editor.highlighting
	rm -f docs/words/*.md
	for folder in rulesets/[a-z]*/; do \
		name=$$(basename $$folder); $(BIN)/rulewright words $$name -o docs/words/$$name.md || exit 1; \
	done

measured: set-up
	$(BIN)/python benchmarks/measure_planeswalker.py

set-up:
	@$(PYTHON) cli.py --set-up-for-development
