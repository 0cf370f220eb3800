# A thin layer over CMake. Each target first installs the packages that it lacks, and says so.
JOBS ?= $(shell nproc)
PREFIX ?= /usr/local
CTEST = ctest --output-on-failure --no-tests=error -j $(JOBS) --test-dir
MAKEFLAGS += --no-print-directory
export PATH := $(PATH):$(CURDIR)/build/tools/bin

.PHONY: all run test test-plain test-sanitized test-wave lint format bench release install package clean
.NOTPARALLEL:

all:
	@scripts/packages build
	cmake -B build
	cmake --build build -j $(JOBS) --target difftest

run: all
	@scripts/packages mlir triton
	@scripts/demo build

test: test-plain test-sanitized lint

test-plain:
	@scripts/packages build mlir triton fuzzers test
	cmake -B build -DDIFFTEST_WERROR=ON
	cmake --build build -j $(JOBS)
	$(CTEST) build

test-sanitized:
	@scripts/packages build mlir triton fuzzers test
	cmake -B build-sanitized -DCMAKE_C_COMPILER=clang -DDIFFTEST_WERROR=ON -DDIFFTEST_SANITIZE=ON
	cmake --build build-sanitized -j $(JOBS)
	$(CTEST) build-sanitized --label-exclude slow

# Wave needs PyTorch, which only conda-forge has without CUDA. Set WAVE_PYTHON to use your own.
WAVE_PYTHON ?= build/wave/bin/python
build/wave/bin/python:
	micromamba create -q -y -p $(CURDIR)/build/wave -c conda-forge python=3.11 pip pytorch-cpu
	build/wave/bin/pip install -q wave-lang==3.9.1 || { rm -rf build/wave; false; }

test-wave: $(WAVE_PYTHON)
	@scripts/packages build test
	cmake -B build
	cmake --build build -j $(JOBS) --target cli_wave_test
	WAVE_PYTHON=$(abspath $(WAVE_PYTHON)) build/tests/cli_wave_test

lint:
	@scripts/packages build test lint
	cmake -B build
	scripts/check-layers
	scripts/lint build $(JOBS)

format:
	@scripts/packages lint
	scripts/lint --format

bench: all
	@scripts/packages mlir triton fuzzers test bench
	tests/bench/run build $(PARTS)

release: all
	@scripts/packages fuzzers
	cmake -B build
	cmake --build build -j $(JOBS) --target release

install: release
	cmake --install build --prefix $(PREFIX)

package: release
	@scripts/packages package
	cpack --config build/CPackConfig.cmake -B build

clean:
	rm -rf build build-sanitized
