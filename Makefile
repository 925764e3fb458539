# To choose the Python of a new environment: make run PYTHON=python3.12

BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALLED := .venv/.installed
BENCHMARKS := population nnet trace bragg racing small_tables new_shapes doors window opening reading predicting accuracy honesty measurements intervals waveforms classes leaderboard solving working_point estimators series answers firmware schedule

.PHONY: run test lint bench app wheel qt

run: qt
	$(BIN)/wdgui --example sunspots

test: qt
	QT_QPA_PLATFORM=offscreen $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: qt
	for name in $(BENCHMARKS); do $(BIN)/python benchmarks/$$name.py || exit; done

app: qt
	$(BIN)/python -m pip install -c constraints.txt -e ".[app]"
	$(BIN)/python packaging/build.py

wheel: qt
	sh packaging/check_wheel.sh

qt: $(INSTALLED)
	@sh scripts/setup.sh qt

$(INSTALLED): pyproject.toml constraints.txt
	@PYTHON="$(PYTHON)" sh scripts/setup.sh venv
	@sh scripts/setup.sh install
	$(BIN)/python -m compileall -q wdgui
	@touch $@
