BIN := .venv/bin
PYTHON ?= python3

.PHONY: study test lint bench pins reference

study: .venv/.run  ## The default study. ARGS are Snakemake's.
	$(BIN)/pusift run $(ARGS)

test: .venv/.dev
	$(BIN)/pytest --numprocesses auto --dist worksteal $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

bench: .venv/.bench  ## Speed as ratios to peers. ARGS name benchmarks, or --data DIRECTORY.
	$(BIN)/python benchmarks/run.py $(ARGS)

pins: .venv/.dev  ## Regenerate the pins in envs/ from pyproject.toml.
	$(BIN)/python envs/pin.py

reference: .venv/.dev  ## Generate config/README.md and docs/api.md from the source.
	$(BIN)/python docs/write_reference.py > config/README.md
	$(BIN)/python docs/write_api_reference.py > docs/api.md

.venv/.run: envs/requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement $< --editable .
	touch $@

.venv/.%: envs/requirements-%.txt .venv/.run
	$(BIN)/pip install --quiet --requirement $<
	touch $@
