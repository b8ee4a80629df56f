PYTHON ?= python3
BIN := .venv/bin
RUNS := runs/quickstart/main-jobs

# pip compiles nothing below, so Python must keep the bytecode of what it does import.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: quickstart first-game first-experiments test test-slow lint coverage wheel-check docs plots

# Side by side, so that two cores compile the kernels.
quickstart: .venv/.product
	@$(MAKE) --no-print-directory --jobs=2 first-game first-experiments
	@echo
	$(BIN)/evomind report $(RUNS)

# The imports get the study and the report ready while the experiments go on.
first-game: .venv/.product
	$(BIN)/evomind solve --game 5x8 --secret 12345
	@echo
	@$(BIN)/python -c "import alembic, optuna, evomind.reporting.report"

# A progress bar would write over the game, and workers would take longer to start than they save.
first-experiments: .venv/.product
	TERM=dumb $(BIN)/evomind run experiments/quickstart.toml --out $(RUNS) --brief --jobs 1

# Numba checks no array bounds unless it is told to.
PYTEST := NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -q --numprocesses=auto --maxprocesses=4 --dist=loadfile

test: .venv/.development
	$(PYTEST) -m "not slow"

test-slow: .venv/.development
	$(PYTEST) -m slow

lint: .venv/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Coverage sees inside the kernels only when they run as plain Python.
coverage: .venv/.development
	NUMBA_DISABLE_JIT=1 $(BIN)/pytest -q --numprocesses=auto --maxprocesses=4 -m "not slow" \
		--cov=evomind --cov-report=term-missing:skip-covered -W ignore:overflow:RuntimeWarning

wheel-check: .venv/pyvenv.cfg
	bash .ci/check-install wheel $(BIN)/python

# Any warning, such as a broken link or a malformed docstring, fails the build.
docs: .venv/.development
	$(BIN)/sphinx-build -q --fail-on-warning --fresh-env -c docs -d .venv/doctrees . site

plots: .venv/.product
	$(BIN)/python experiments/draw_plots.py

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --no-compile --editable .
	touch $@

.venv/.development: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/.product
