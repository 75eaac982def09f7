PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-compose test-failover lint check chaos bench bench-scale bench-plot fuzz setup

run: setup  ## Start three nodes on ports 8000 and up
	$(BIN)/tictac cluster --nodes 3

test: setup  ## Run the tests
	$(BIN)/pytest -q -n 3

test-compose: setup  ## Test the Compose stack in real containers (needs Docker; minutes)
	$(BIN)/pytest -q tests/deploy/test_compose.py

test-failover: setup  ## Test upgrades, PostgreSQL and Patroni in containers (needs Docker; long)
	$(BIN)/pytest -v -s tests/deploy/test_ha.py tests/deploy/test_postgres.py tests/deploy/test_upgrade.py

lint: setup  ## Check style, types and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy examples/connect_four.py examples/crazy_eights.py
	$(BIN)/lint-imports --no-logo

check: lint test

SEED ?= 1
FAULTS ?= 12

chaos: setup  ## Play under seeded faults on both stores, and check that nothing is lost
	$(BIN)/python -m chaos --store postgresql --seed $(SEED) --faults $(FAULTS)
	$(BIN)/python -m chaos --store sqlite --seed $(SEED) --faults $(FAULTS)

RUNS ?= 5

bench: setup  ## Compare CPU and memory with the Erlang baseline (needs erl and erlc)
	mkdir -p bench/results
	for store in memory sqlite; do for nodes in 1 3; do \
		$(BIN)/python bench/yardstick.py --tictac $(BIN)/tictac --store $$store --nodes $$nodes \
			--runs $(RUNS) >bench/results/yardstick-$$store-$$nodes.json || exit 1; \
	done; done
	@cd bench/results && grep . yardstick-*.json

bench-scale: setup  ## Measure crowds, observers, meshes, PostgreSQL and churn (45 minutes)
	for name in crowd tenfold observers mesh postgres churn; do \
		$(BIN)/python -m bench.$$name || exit 1; \
	done

bench-plot: setup  ## Draw docs/images/performance.png from the results of bench and bench-scale
	$(BIN)/pip install --quiet --constraint constraints.txt matplotlib
	$(BIN)/python -m bench.plot

fuzz: setup  ## Fuzz the line parser, the link decoder and PROXY headers, for FUZZ_SECONDS each
	$(BIN)/pip install --quiet --constraint constraints.txt atheris
	for target in lines links headers; do \
		$(BIN)/python -m fuzz.run $$target -max_total_time=$(or $(FUZZ_SECONDS),300) || exit 1; \
	done

setup: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
