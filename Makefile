PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
INSTALL := $(BIN)/uv pip install --quiet

.PHONY: demo test lint format test-crewai pin

demo: $(READY)
	$(BIN)/python examples/demo/run.py

test: lint
	$(BIN)/pytest -q -n 2

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

format: $(READY)
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

# CrewAI pins older versions of our dependencies, so its adapter is tested in an environment of its own.
test-crewai: $(READY)
	test -d .venv-crewai || $(BIN)/uv venv --quiet --python $(BIN)/python .venv-crewai
	$(INSTALL) --python .venv-crewai/bin/python crewai==1.15.44 pytest
	PYTHONPATH=src .venv-crewai/bin/python -m pytest -q --disable-warnings --confcutdir tests/kernel tests/kernel/crewai_check.py

pin: $(READY)
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras --group dev \
		--no-header --no-annotate pyproject.toml --output-file constraints.txt

$(READY): pyproject.toml constraints.txt
	test -x $(BIN)/uv || ($(PYTHON) -m venv .venv && $(BIN)/pip install --quiet uv)
	$(INSTALL) --python $(BIN)/python --constraints constraints.txt --editable '.[all]' --group dev
	touch $@
