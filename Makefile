PYTHON ?= python3
VENV ?= .venv
TIME ?= 60s
CLFUZZ := $(VENV)/bin/clfuzz
# An editable install has no bytecode. Where Python is told to write none, every process would start twice as slowly.
COMPILE := $(VENV)/bin/python -m compileall -q clfuzz
TARGET = $(if $(ICD),--icd '$(ICD)') $(foreach name,$(DEVICE),--device '$(name)')

.DEFAULT_GOAL := help
.PHONY: help fuzz reproduce list status report drivers test lint bench clean

help: ## List these targets
	@sed -n 's/^\([a-z]*\):.*## /\1\t/p' Makefile | expand -t 12

fuzz: $(VENV)/.installed ## Fuzz the embedded PoCL for a minute; TIME=8h JOBS= ICD= DEVICE= ARGS= change that
	$(CLFUZZ) fuzz --time $(TIME) $(if $(JOBS),--jobs $(JOBS)) $(TARGET) $(ARGS)

reproduce: $(VENV)/.installed ## Replay the finding CRASH=id; takes ICD=, DEVICE= and ARGS= too
	$(if $(CRASH),,$(error name a finding, as in: make reproduce CRASH=id ("make list" shows them)))
	$(CLFUZZ) reproduce '$(CRASH)' $(TARGET) $(ARGS)

list: $(VENV)/.installed ## List the findings
	@$(CLFUZZ) list $(ARGS)

status: $(VENV)/.installed ## Show how the campaign is doing
	@$(CLFUZZ) status $(ARGS)

report: $(VENV)/.installed ## Write report.html
	@$(CLFUZZ) report $(ARGS)

drivers: $(VENV)/.installed ## Install six more CPU drivers, from Debian's packages and conda-forge
	scripts/install-drivers $(VENV)/bin/python
	@$(CLFUZZ) devices

test: $(VENV)/.dev-installed ## Run the tests; those for a driver that is not installed are skipped
	@$(COMPILE)
	$(VENV)/bin/pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

lint: $(VENV)/.dev-installed ## Check style, types and the direction of imports
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

bench: $(VENV)/.dev-installed ## Measure speed and yield; needs "make drivers"
	@$(COMPILE)
	$(VENV)/bin/python -m benchmarks $(ARGS)

clean: ## Remove the virtual environment; findings and corpus stay
	rm -rf $(VENV)

$(VENV)/.installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "clfuzz needs Python 3.11 or later; name one with PYTHON=")'
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --editable .
	@$(COMPILE)
	@touch $@

$(VENV)/.dev-installed: $(VENV)/.installed
	$(VENV)/bin/pip install --quiet --editable '.[dev]'
	@touch $@
