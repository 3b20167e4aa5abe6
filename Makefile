# Every target sets up what it needs: in .venv, or in the active conda environment made from environment.yml.
WINDOWS := $(filter Windows_NT,$(OS))
PYTHON ?= $(if $(WINDOWS),python,python3)
ifeq ($(notdir $(CONDA_PREFIX)),metric-free-fairness)
ENV := $(CONDA_PREFIX)
else
ENV := .venv
endif
BIN := $(ENV)/$(if $(WINDOWS),Scripts,bin)
COURSE := $(BIN)/fairlib-course
BUILD := build
LOWEST := build/lowest/.installed
SOURCE = $(BUILD)/book-source
BOOK = $(BUILD)/book
# For the links to the code, Binder and Colab: owner/name, as on GitHub.
book site: export REPOSITORY ?= $(or $(GITHUB_REPOSITORY),$(shell git config remote.origin.url))
book site: export REVISION ?= $(shell git rev-parse HEAD 2>/dev/null)
# A stamp file for each extra that has been installed.
with = $(ENV)/.installed-$(1)

.PHONY: help lab play room study run figures student slides book site npm pictures test quick lowest install lint bench results refresh

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / {printf "  make %-8s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

lab: $(call with,course) ## Open the course in JupyterLab
	$(BIN)/jupyter lab --ServerApp.root_dir=notebooks --LabApp.default_url=/lab/tree/00_start_here.ipynb $(ARGS)

play: $(call with,course) ## Be the auditor in a browser, on this machine only
	$(COURSE) play --folder notebooks/sittings $(ARGS)

room: $(call with,course) ## Serve that page to a class, behind a token; answers go to class/
	$(COURSE) play --room --folder $(or $(OUT),class) $(ARGS)

study: $(call with,course) ## Open your own copy of the course, without solutions, in my-course/
	$(COURSE) study $(or $(OUT),my-course) $(ARGS)

run: $(call with,course) ## Execute every notebook into build/notebooks, or one: NB=05 PARAMS="n_seeds=3"
	$(COURSE) run $(NB) -p $(PARAMS)

figures: $(call with,course) ## Write every figure for a paper to build/figures; NB and PARAMS are as for run
	$(COURSE) figures $(NB) -p $(PARAMS)

student: $(call with,course) ## Write an edition without solutions or outputs to build/student
	$(COURSE) copy --student $(or $(OUT),build/student)

slides: $(call with,slides) ## Build the three lectures, with their notes, into build/slides
	$(COURSE) slides

book: $(call with,book) ## Build the course and the API reference as a book in build/book
	rm -rf "$(SOURCE)" "$(BOOK)"
	mkdir -p "$(SOURCE)/data"
	cp -R README.md CHANGELOG.md LICENSE docs notebooks book/. "$(SOURCE)"
	$(COURSE) copy --student "$(SOURCE)/.student" >/dev/null
	cp "$(SOURCE)/.student/problem_set.ipynb" "$(SOURCE)/notebooks"  # without its marking guide
	cp data/README.md "$(SOURCE)/data"
	cp -R fairlib "$(SOURCE)"  # for the links to the paper's files
	PYTHONPATH=book $(BIN)/sphinx-build -q -W --keep-going $(TAGS) -d "$(SOURCE)/.doctrees" "$(SOURCE)" "$(BOOK)"
	@$(if $(TAGS),,echo "Open $(BOOK)/index.html")

site: npm $(call with,slides) ## Build the book, the lectures and the explorable into build/site; it needs npm
	@$(MAKE) --no-print-directory book BOOK="$(BUILD)/site" TAGS="-t site"
	OMP_NUM_THREADS=1 PYTHONPATH=book $(BIN)/python book/site/build.py "$(BUILD)/site"
	@echo "Serve it with:  $(PYTHON) -m http.server --bind 127.0.0.1 --directory $(BUILD)/site"
	@echo "Then open http://127.0.0.1:8000/ for the course, or http://127.0.0.1:8000/play/ for the explorable."

npm:
	@command -v npm >/dev/null || { echo "make site needs npm, to fetch Pyodide. It comes with Node.js." \
		"Without it, make book and make slides still work, with pictures in place of the explorable."; exit 1; }

pictures: $(call with,dev) ## Take the pictures of the screens again; it needs Chromium
	PYTHONPATH=tests $(BIN)/python -m browser.pictures

test: $(call with,dev) ## Run all the tests, which also execute every notebook
	$(BIN)/pytest -n auto $(ARGS)

quick: $(call with,dev) ## Run the tests that need no notebook, browser or installation
	$(BIN)/pytest -n auto -m "not slow" $(ARGS)

lowest: $(LOWEST) ## Run the tests that depend on other libraries' versions, on the lowest that we allow
	build/lowest/bin/pytest -n auto -m "versions and not slow" --ignore tests/browser $(ARGS)

install: $(call with,dev) ## Install all that the tests need
	$(BIN)/python -m compileall -q fairlib  # even where bytecode is turned off: the tests start Python often

lint: $(call with,dev) ## Run ruff on all code and mypy on the library
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(call with,dev) ## Print the benchmark, or parts of it: ARGS="interview room"
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 PYTHONPATH=tests $(BIN)/python tests/benchmarks/main.py $(ARGS)

results: $(call with,dev) ## Make the README's table and chapter 17's figures again, and store their numbers
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python tests/results.py

refresh: $(call with,course) ## Renew the outputs stored in the notebooks (NB=05 for one)
	$(COURSE) refresh $(NB)

$(BIN)/uv:
	test -x $(BIN)/python || $(PYTHON) -m venv $(ENV)
	$(BIN)/python -m pip install --quiet uv

$(LOWEST): pyproject.toml | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python build/lowest
	$(BIN)/uv pip install --quiet --python build/lowest --compile-bytecode --resolution lowest-direct -e ".[quick]"
	@touch $@

# Conda has chosen its own versions, so the pins apply to .venv alone.
$(call with,%): pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode \
		$(if $(filter .venv,$(ENV)),-c constraints.txt) -e ".$(if $(filter-out course,$*),[$*])"
	@touch $@ $(if $(filter dev,$*),$(call with,book) $(call with,slides))  # the dev extra holds those
