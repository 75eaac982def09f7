PYTHON ?= python3
BIN := .venv/bin
BROWSER := tests/web tests/dev
COMPILED := build/compiled
# The second variable is for pip 25.3 and later, and the first for those before.
COMPILE := TICTAC_COMPILE=1 PIP_CONSTRAINT=constraints.txt PIP_BUILD_CONSTRAINT=constraints.txt
CORE := $(addprefix tests/,accounts actors cluster commands compiled engine examples lobby matches openspiel protocol \
	rules sessions sleep watchdog games/test_tictactoe.py testing/test_checking.py \
	web/test_compression.py web/test_frames.py web/test_websocket.py \
	test_pcomando.py test_psocket.py test_psocket_alone.py)
ABOUT_SOURCE := commands/test_table.py examples/test_docs.py

.PHONY: run wheel test test-browser test-compiled test-chaos test-sim test-upgrade test-compose test-failover lint check chaos sim sim-planted bench bench-scale bench-stalls bench-plot fuzz setup setup-compiled

run: .venv/playable  ## Start three nodes on ports 8000 and up; FLAGS="..." go to tictac cluster
	$(BIN)/tictac cluster $(FLAGS)

wheel:  ## Build a wheel in dist/ with the core compiled, for PYTHON (needs a C compiler)
	$(COMPILE) $(PYTHON) -m pip wheel --disable-pip-version-check --no-deps --wheel-dir dist .

test: setup  ## Run the tests
	$(BIN)/pytest -q -n 3 --dist worksteal $(addprefix --ignore ,tests/upgrade tests/chaos tests/reliability tests/sim $(BROWSER))

test-browser: setup  ## Test the web server, its page and tictac dev (needs Chromium)
	$(BIN)/pytest -q -n 2 --dist worksteal $(BROWSER)

test-compiled: setup-compiled  ## Run the core's tests on the compiled build (needs a C compiler)
	cd $(COMPILED)/root && env -u PYTHONPATH ../bin/pytest -q -n 3 --dist worksteal --compiled $(CORE) \
		$(addprefix --ignore tests/,$(ABOUT_SOURCE))

test-chaos: setup  ## Kill, pause and drain real nodes, and show that the checks of that can fail
	$(BIN)/pytest -q -n 3 --dist worksteal tests/reliability
	$(BIN)/pytest -q -n 2 tests/chaos

test-sim: setup  ## Simulate fixed seeds and all that ever failed, and show that that can fail
	$(BIN)/pytest -q -n 2 --dist worksteal --timeout 1500 tests/sim

test-upgrade: setup  ## Run today's code beside the first release, from the git history
	$(BIN)/pytest -q -n 2 tests/upgrade

test-compose: setup  ## Test the Compose stack in real containers (needs Docker; minutes)
	$(BIN)/pytest -q tests/deploy/test_compose.py

test-failover: setup  ## Test upgrades, PostgreSQL and Patroni in containers (needs Docker; long)
	$(BIN)/pytest -v -s tests/deploy/test_ha.py tests/deploy/test_postgres.py tests/deploy/test_upgrade.py

lint: setup  ## Check style, types and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin
	$(BIN)/mypy examples/*.py hatch_build.py
	$(BIN)/lint-imports --no-logo
	.ci/check-javascript

check: lint test test-browser

SEED ?= 1
FAULTS ?= 12

chaos: setup  ## Play under seeded faults on both stores, and check that nothing is lost
	$(BIN)/python -m chaos --store postgresql --seed $(SEED) --faults $(FAULTS)
	$(BIN)/python -m chaos --store sqlite --seed $(SEED) --faults $(FAULTS)

TOTAL ?= 10000

sim: setup  ## Simulate TOTAL faults on one core, from SEED on
	$(BIN)/python -m sim --seed $(SEED) --total $(TOTAL)

sim-planted: setup  ## Plant one bug at a time, and count the seeds that the simulator needs for it
	$(BIN)/python -m sim.planted

RUNS ?= 5
TICTAC ?= $(BIN)/tictac
BUILD = $(if $(findstring compiled,$(shell $(TICTAC) --version)),compiled,pure)

bench: setup  ## Compare the command TICTAC with the Erlang baseline (needs erl and erlc)
	mkdir -p bench/results
	for store in memory sqlite; do for nodes in 1 3; do \
		$(BIN)/python bench/yardstick.py --tictac $(TICTAC) --store $$store --nodes $$nodes \
			--runs $(RUNS) >bench/results/yardstick-$(BUILD)-$$store-$$nodes.json || exit 1; \
	done; done
	@cd bench/results && grep . yardstick-$(BUILD)-*.json

bench-scale: setup  ## Measure crowds, observers, meshes, PostgreSQL, sleepers, a club, churn, tournaments and browsers (over an hour)
	for name in crowd tenfold observers mesh postgres sleeping club churn tournaments browser; do \
		$(BIN)/python -m bench.$$name || exit 1; \
	done

bench-stalls: setup  ## Measure stalls, takeovers and ten minutes of saturation (25 minutes)
	for name in stalls takeover saturation; do \
		$(BIN)/python -m bench.$$name || exit 1; \
	done

bench-plot: setup  ## Draw docs/images/performance.png from the results of bench, for both builds, and of bench.crowd
	$(BIN)/pip install --quiet --constraint constraints.txt matplotlib
	$(BIN)/python -m bench.plot

fuzz: setup  ## Fuzz the line parser, the link decoder and PROXY headers, for FUZZ_SECONDS each
	$(BIN)/pip install --quiet --constraint constraints.txt atheris
	for target in lines links headers; do \
		$(BIN)/python -m fuzz.run $$target -max_total_time=$(or $(FUZZ_SECONDS),300) || exit 1; \
	done

setup: .venv/installed

INSTALL := $(BIN)/pip install --disable-pip-version-check --constraint constraints.txt --editable

.venv/playable: pyproject.toml constraints.txt
	@echo "Installing tictac into .venv. This is done once."
	$(PYTHON) -m venv .venv
	$(INSTALL) '.[chess]'
	@touch $@

.venv/installed: pyproject.toml constraints.txt
	@echo "Installing tictac and the developers' tools into .venv. This is done once."
	$(PYTHON) -m venv .venv
	$(INSTALL) '.[dev]'
	@touch .venv/playable $@

setup-compiled: $(COMPILED)/installed

# The tests run in root/, which has links to all but the packages, so the source hides nothing.
$(COMPILED)/installed: pyproject.toml constraints.txt hatch_build.py \
		$(shell find tictac goldchase scotland -type f ! -name '*.pyc')
	test -d $(COMPILED) || $(PYTHON) -m venv $(COMPILED)
	$(COMPILE) $(COMPILED)/bin/pip install --quiet --disable-pip-version-check '.[dev]'
	mkdir -p $(COMPILED)/root
	ln -sf $(addprefix ../../../,bench chaos docs examples pyproject.toml sim tests) $(COMPILED)/root
	@touch $@
