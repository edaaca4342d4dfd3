# The everyday commands. CMake does the building; docs/building.md lists the variables.

BUILD ?= build
ARM64_BUILD ?= $(BUILD)-arm64
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
export CMAKE_GENERATOR ?= Ninja
export TEST262_DIR

.PHONY: all configure configure-libraries arm64 run products static amalgamation install package \
    test test-arm64 test-compilers test-sanitizers measure-hosts lint format clean
.NOTPARALLEL:

CONFIGURE_FLAGS = -DTEST262_DIR="$(abspath $(TEST262_DIR))" \
    $(if $(QJS_SOURCE_DIR),-DQJS_SOURCE_DIR="$(QJS_SOURCE_DIR)") $(CMAKE_FLAGS)
# CMake ignores CC in a folder that it has configured, so a new compiler starts the folder afresh.
ifneq ($(origin CC),default)
export CC
FRESH = $(shell grep -qsxF 'REHEAT_CC:STRING=$(CC)' $(BUILD)/CMakeCache.txt || echo --fresh)
COMPILER_FLAGS = $(FRESH) -DREHEAT_CC:STRING='$(CC)' --no-warn-unused-cli
endif
IS_NEW = $(or $(FRESH),$(if $(wildcard $(BUILD)/CMakeCache.txt),,yes))
CTEST = ctest --parallel $(JOBS) --output-on-failure --no-tests=error $(CTEST_FLAGS)

all: configure
	cmake --build $(BUILD) --parallel $(JOBS)

configure:
	@scripts/install-packages.sh build
	cmake -S . -B $(BUILD) $(COMPILER_FLAGS) -DREHEAT_LIBRARIES_ONLY=OFF $(CONFIGURE_FLAGS)

# A new folder then needs none of the program's libraries, which musl-gcc would not find.
configure-libraries:
	@scripts/install-packages.sh libraries
	cmake -S . -B $(BUILD) $(COMPILER_FLAGS) $(if $(IS_NEW),-DREHEAT_LIBRARIES_ONLY=ON) \
	    $(CONFIGURE_FLAGS)

arm64:
	@scripts/install-packages.sh build arm64
	cmake -S . -B $(ARM64_BUILD) --toolchain "$(CURDIR)/cmake/Arm64Toolchain.cmake" \
	    -DREHEAT_NATIVE_BUILD="$(abspath $(BUILD))" $(CONFIGURE_FLAGS)
	cmake --build $(ARM64_BUILD) --parallel $(JOBS)

run: configure
	cmake --build $(BUILD) --parallel $(JOBS) --target reheat-products qjs-stock
	@scripts/compare-tiers.sh $(BUILD) examples/n-body.js \
	    none baseline optimizing baseline,optimizing
	@scripts/compare-tiers.sh $(BUILD) examples/log-search.js \
	    none baseline,optimizing regexp baseline,optimizing,regexp

products: configure
	cmake --build $(BUILD) --parallel $(JOBS) --target reheat-products

static: configure-libraries
	cmake --build $(BUILD) --parallel $(JOBS) --target reheat-libqjs-static

amalgamation: configure-libraries
	@scripts/install-packages.sh amalgamation
	cmake --build $(BUILD) --target reheat-amalgamation

install: products
	cmake --install $(BUILD) --prefix "$(PREFIX)"

package: products
	@scripts/install-packages.sh package
	cpack --config $(BUILD)/CPackConfig.cmake -B $(BUILD)

test:
	@scripts/install-packages.sh build test
	$(MAKE) --no-print-directory all
	$(CTEST) --test-dir $(BUILD)
ifeq ($(TEST262_DIR),)
	@echo "test262 was not run: set TEST262_DIR to a checkout of it."
endif

# Each emulated program is compared with the native one, so both are built.
test-arm64: arm64
	@scripts/install-packages.sh test
	$(MAKE) --no-print-directory all CMAKE_FLAGS=
	$(CTEST) --test-dir $(ARM64_BUILD) --tests-regex '^(arm64|unit/arch)/'

test-compilers: all
	@scripts/install-packages.sh compilers
	JOBS=$(JOBS) scripts/test-compilers.sh $(BUILD)

test-sanitizers: all
	JOBS=$(JOBS) scripts/test-sanitizers.sh $(BUILD)

measure-hosts: products
	@scripts/install-packages.sh hosts
	bench/hosts/measure.sh $(BUILD)

lint: configure
	@scripts/install-packages.sh lint
	JOBS=$(JOBS) scripts/lint.sh $(BUILD)

format:
	@scripts/install-packages.sh lint
	scripts/lint.sh --format

clean:
	cmake --build $(BUILD) --target clean
