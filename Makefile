# Each target sets up what it needs: the virtual environment, the packages and the parser.
PYTHON ?= python3
BIN := .venv/bin
RUN_DIR := outputs/run-$(shell date +%Y%m%d-%H%M%S)

.PHONY: run test reproduce setup

run: setup
	$(BIN)/python train.py output_dir=$(RUN_DIR)
	$(BIN)/python examples/score_pairs.py $(RUN_DIR)/model

test: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

reproduce: setup
	$(BIN)/python benchmarks/wolvesaar.py
	$(BIN)/python benchmarks/rtm.py

setup: .venv/installed
	@$(BIN)/python -m treesim.resources.pipeline

.venv/installed: pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt --editable '.[dev]'
	touch $@
