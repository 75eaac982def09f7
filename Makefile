PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint check bench setup

run: setup  ## Start three nodes on ports 8000 and up
	$(BIN)/tictac cluster --nodes 3

test: setup  ## Run the tests
	$(BIN)/pytest -q -n 3

lint: setup  ## Check style, types and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

check: lint test

bench: setup  ## Compare CPU and memory with the Erlang baseline (needs erl and erlc)
	$(BIN)/python bench/yardstick.py --tictac $(BIN)/tictac --nodes 1
	$(BIN)/python bench/yardstick.py --tictac $(BIN)/tictac --nodes 3

setup: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
