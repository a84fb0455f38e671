PYTHON ?= python3
UV := .tools/bin/uv
RUN := $(UV) run --locked --compile-bytecode

.PHONY: run test lint format wheel

run: $(UV)
	@$(RUN) --no-dev rakeless serve $(ARGS)

test: $(UV)
	$(RUN) pytest --numprocesses auto --maxprocesses 4 $(ARGS)

lint: $(UV)
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy
	$(RUN) lint-imports
	$(RUN) buf lint
	$(RUN) buf format --diff --exit-code

format: $(UV)
	$(RUN) ruff check --fix-only
	$(RUN) ruff format
	$(RUN) buf format --write

wheel: $(UV)
	$(UV) build --wheel

# uv lives inside the checkout, so that nothing is installed on the machine.
$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/python -m pip install --quiet --disable-pip-version-check 'uv>=0.13,<0.14'
