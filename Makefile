# Each target installs what it needs into $(VENV).
PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin

.PHONY: demo test bounds lint bench styles clean

demo: $(VENV)/.base
	$(BIN)/stijl generate -n 24 --seed 1 -o demo.png

test: $(VENV)/.test
	$(BIN)/pytest -n auto --dist loadfile -rs $(PYTEST)

bounds: $(VENV)/.test
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest tests/engine/ordered/test_sampler.py tests/grammar/test_legality.py tests/grammar/test_structure.py $(PYTEST)

# mypy cannot follow an editable install, so it checks a copy that has the installed shape.
lint: $(VENV)/.test $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/typed && mkdir -p build/typed
	cp -Rp app build/typed/stijl && cp -Rp grammar render engine build/typed/stijl/
	cd build/typed && $(BIN)/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache -p stijl

bench: $(VENV)/.bench
	$(BIN)/pytest benchmarks -q --benchmark-quiet

styles: $(VENV)/.base
	$(BIN)/python -m stijl.shipped
	$(BIN)/stijl fit "$(STIJL_DATA)/paper/MondriansAndTransatlantics.mat" --first 45 --model paper -o engine/styles/paper.json

clean:
	rm -rf $(VENV) build dist demo.png *.egg-info

$(VENV)/.base: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.%: $(VENV)/.base
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
