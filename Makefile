# Each target sets up what it needs: the virtual environment, the packages and the parser.
PYTHON ?= python3
DEVICE ?= cpu
BIN := .venv/bin
RUN_DIR := outputs/run-$(shell date +%Y%m%d-%H%M%S)

.PHONY: run quick test test-wheel reproduce benchmark jobs gpu model fast setup

run: setup
	$(BIN)/python train.py output_dir=$(RUN_DIR)
	$(BIN)/treesim compare --model $(RUN_DIR)/model --html $(RUN_DIR)/compare.html \
		"A young woman bought a red car." "A car was purchased by a young woman."

# The unit tests, which need no parser, model or data file.
UNITS := $(addprefix tests/,metrics learners data tables resources runtime rtm text/mt_metrics treelstm)
quick: .venv/installed
	OMP_NUM_THREADS=1 $(BIN)/pytest --quiet --numprocesses 2 --no-downloads \
		-m 'not (slow or real_data or wordnet or gpu)' $(UNITS)

test: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

test-wheel: setup
	PYTHON=$(CURDIR)/$(BIN)/python scripts/try_wheel.sh lite
	PYTHON=$(CURDIR)/$(BIN)/python scripts/try_wheel.sh

reproduce: setup
	$(BIN)/python benchmarks/wolvesaar.py
	$(BIN)/python benchmarks/rtm.py

# On a GPU: make benchmark DEVICE=cuda
benchmark: setup
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[benchmarks]'
	$(BIN)/python benchmarks/scoring_speed.py --device $(DEVICE)
	$(BIN)/python benchmarks/treelstm_speed.py --device $(DEVICE)

# The GPU tests, and the Tree-LSTMs' speed on a GPU beside the CPU. It installs and fetches nothing.
gpu:
	$(if $(wildcard .venv/installed),$(BIN)/python,$(PYTHON)) benchmarks/treelstm_devices.py

# The five jobs, beside the peers.
jobs: setup
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[benchmarks]'
	$(BIN)/python benchmarks/jobs.py

# Rebuild a shipped model, as in: make model NAME=best VERSION=3
model: setup
	@test -n "$(NAME)" -a -n "$(VERSION)" || { echo "Give NAME and a new VERSION."; exit 1; }
	$(BIN)/python train.py model=$(NAME) output_dir=$(RUN_DIR) $(OVERRIDES)
	$(BIN)/python scripts/ship_model.py $(RUN_DIR) $(NAME) $(VERSION)

# Rebuild `fast` and its checker, as in: make fast VERSION=6 CHECKER=3
# The same command goes on where it was stopped.
fast: RUNS = outputs/fast-$(VERSION)
fast: TRAIN = $(BIN)/python train.py resume=true
fast: SHIP = $(BIN)/python scripts/ship_model.py
fast: setup
	@test -n "$(VERSION)" -a -n "$(CHECKER)" || { echo "Give a new VERSION and CHECKER."; exit 1; }
	$(TRAIN) model=fast_student output_dir=$(RUNS)/student
	$(TRAIN) model=fast_network output_dir=$(RUNS)/network \
		model.features.treelstm.student=$(RUNS)/student
	$(TRAIN) model=fast output_dir=$(RUNS)/scorer model.features.treelstm.checkpoint=$(RUNS)/network
	$(TRAIN) model=fast_points output_dir=$(RUNS)/points model.features.directed.student=$(RUNS)/student
	$(TRAIN) model=fast_checker output_dir=$(RUNS)/checker model.points=$(RUNS)/points
	$(SHIP) $(RUNS)/scorer fast $(VERSION)
	$(SHIP) $(RUNS)/points fast-points $(CHECKER)
	$(SHIP) $(RUNS)/checker fast-checker $(CHECKER)
	$(BIN)/python scripts/fit_leniency.py fast

setup: .venv/installed
	@$(BIN)/python -m treesim.resources.pipeline

# Any Python can run this, and pip's own refusal would come only after the .venv is made.
CHECK_PYTHON := import sys; v = sys.version_info[:2]; (3, 11) <= v < (3, 14) or sys.exit( \
	"treesim needs Python 3.11, 3.12 or 3.13, and %s is %d.%d. Delete .venv if there is one, \
	and name another Python, as in: make run PYTHON=python3.12" % ((sys.executable,) + v))

.venv/installed: pyproject.toml constraints.txt
	@$(if $(wildcard $(BIN)/pip),$(BIN)/python,$(PYTHON)) -c '$(CHECK_PYTHON)'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt --editable '.[dev]'
	touch $@
