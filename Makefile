# A thin front for CMake. It uses a MuJoCo 3.12 that CMake can find, or else builds a private
# environment from environment.yml.
BUILD ?= build
ENV_DIR ?= $(CURDIR)/.env
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
PREFIX ?= $(HOME)/.local

IN_ENV = sh cmake/with-env.sh "$(ENV_DIR)"
MAKEFLAGS += --no-print-directory

.PHONY: all demo test test-all bench controllers compare docs install package clean

all: $(BUILD)/Makefile
	@$(MAKE) -C "$(BUILD)" -j$(JOBS) -s

$(BUILD)/Makefile: environment.yml
	@$(IN_ENV) cmake -S . -B "$(BUILD)" -G "Unix Makefiles" --log-level=WARNING \
	  -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF $(CMAKE_FLAGS)
	@touch "$@"

demo: all
	"$(BUILD)/bin/jcbsim" run scenes/biped/squat.yaml --out out/squat
	"$(BUILD)/bin/jcbsim" run scenes/ur5e/benchmark.yaml --out out/benchmark

test: all
	@$(MAKE) -C "$(BUILD)" -s test ARGS="--output-on-failure -j$(JOBS)"

test-all:
	@JCBSIM_LONG_TESTS=1 $(MAKE) test

bench: all
	@"$(BUILD)/bin/bench_speed" "$(BUILD)/bench/scratch"

controllers: all
	@"$(BUILD)/bin/bench_controllers"

# Compares two revisions of the firmware in this repository; "." is the working tree. It fails
# unless B is shown to be no worse: make reports error 1 for worse, and 3 for undecided.
A ?= main
B ?= .
SCENES ?= scenes/biped/walk.yaml scenes/ur5e/wipe.yaml
compare: all
	@$(IN_ENV) "$(BUILD)/bin/jcbsim-compare-revisions" --images build/lib/jcbsim/firmware \
	  --build 'cmake -S . -B build -G "Unix Makefiles" -DJCBSIM_TESTS=OFF; \
	    make -j$(JOBS) -C build/firmware_sil; make -j$(JOBS) -C build/controllers' \
	  "$(A)" "$(B)" $(SCENES) --out out/compare

docs: all
	@python3 tools/reference.py "$(BUILD)/bin/jcbsim"

install: all
	@$(IN_ENV) cmake --install "$(BUILD)" --prefix "$(abspath $(PREFIX))" >/dev/null
	@echo "Installed $(abspath $(PREFIX))/bin/jcbsim"

package: all
	@$(MAKE) -C "$(BUILD)" -s package

clean:
	rm -rf "$(BUILD)"
