# The everyday commands. CMake does the building; docs/building.md lists the variables.

BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
export CMAKE_GENERATOR ?= Ninja
export TEST262_DIR

.PHONY: all configure run install test lint format clean
.NOTPARALLEL:

all: configure
	cmake --build $(BUILD) --parallel $(JOBS)

configure:
	@scripts/install-packages.sh build
	cmake -S . -B $(BUILD) -DTEST262_DIR="$(abspath $(TEST262_DIR))" \
	    $(if $(QJS_SOURCE_DIR),-DQJS_SOURCE_DIR="$(QJS_SOURCE_DIR)") $(CMAKE_FLAGS)

run: all
	@scripts/compare-tiers.sh $(BUILD) examples/n-body.js

install: configure
	cmake --build $(BUILD) --parallel $(JOBS) --target reheat
	cmake --install $(BUILD) --prefix "$(PREFIX)"

test:
	@scripts/install-packages.sh build test lint
	$(MAKE) --no-print-directory all lint
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error $(CTEST_FLAGS)
ifeq ($(TEST262_DIR),)
	@echo "test262 was not run: set TEST262_DIR to a checkout of it."
endif

lint: configure
	@scripts/install-packages.sh lint
	JOBS=$(JOBS) scripts/lint.sh $(BUILD)

format:
	@scripts/install-packages.sh lint
	scripts/lint.sh --format

clean:
	cmake --build $(BUILD) --target clean
