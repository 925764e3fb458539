# To choose the Python of a new environment: make run PYTHON=python3.12

BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALLED := .venv/.installed
SPEED := population nnet trace bragg racing small_tables new_shapes growth doors window drawing reading predicting answers leaderboard
ACCURACY := accuracy honesty measurements intervals waveforms classes solving working_point estimators series firmware schedule

.PHONY: run test lint bench bench-speed bench-accuracy app wheel qt

run: qt
	$(BIN)/wdgui --example sunspots

test: qt
	QT_QPA_PLATFORM=offscreen $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: bench-speed bench-accuracy

bench-speed: $(SPEED:%=bench/%)

bench-accuracy: $(ACCURACY:%=bench/%)

bench/%: qt
	$(BIN)/python benchmarks/$*.py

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
	@touch $@
