# make               builds into $(BUILD); V=1 shows the commands
# make fuzz          installs what is missing, builds, and runs a one-minute campaign
# make test          installs what is missing, builds, lints, and runs the tests
# make benchmark     prints the tables of docs/benchmarks.md, on idle cores
# make lint, format  check the sources, and lay them out
# make dependencies  installs what all of these need
# make SANITIZE=address,undefined BUILD=build/asan builds a checked copy.
SHELL := bash
BUILD ?= build
ifeq ($(origin CC),default)
CC := clang-19
endif
CFLAGS ?= -O2 -g
JDK ?= $(firstword $(wildcard /usr/lib/jvm/java-17-openjdk-*))
# Where the programs look for it when they run.
JDK_HOME = $(JDK)
# Debian's pytest and linters belong to the system's Python, which need not be the first on PATH.
PYTHON ?= /usr/bin/python3

MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += --jobs=$(shell nproc)
endif
ifneq ($(filter clean,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

# Starts a recipe line: makes the target's folder, and prints a short line in place of the command.
is_silent = $(findstring s,$(firstword -$(MAKEFLAGS)))
step = $(if $(V),,@$(if $(is_silent),,printf '  %-5s %s\n' '$(1)' '$@' && ))mkdir -p $(@D) && $(empty)

TOOL_PACKAGES := glib-2.0 jansson libzip libxml-2.0 popt
WARNINGS := -Wall -Wextra -Wshadow -Wmissing-prototypes -Wno-unused-parameter -Werror
SANITIZER_FLAGS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
COMPILE_FLAGS = -std=gnu17 -D_GNU_SOURCE -I. -isystem $(JDK)/include -isystem $(JDK)/include/linux \
	-DJDK_HOME='"$(JDK_HOME)"' -fPIC -fvisibility=hidden -fno-strict-aliasing -ffp-contract=off -fno-math-errno $(WARNINGS)
TOOL_FLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(TOOL_PACKAGES)))
TOOL_LIBS = $(shell pkg-config --libs $(TOOL_PACKAGES)) -lxxhash -lm -pthread
LINK = $(CC) $(CFLAGS) $(SANITIZER_FLAGS) $(LDFLAGS) -fuse-ld=lld

sources = $(sort $(shell find $(wildcard $(1)) /dev/null -name '*.c'))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(call sources,$(1)))

# The parts of the VM that need no running VM, and so serve the tools too.
ANALYSIS_OBJECTS := $(call objects,vm/base vm/classfile vm/flow)
TOOL_OBJECTS := $(filter-out $(call objects,fuzz/targets harness/engines/target),$(call objects,fuzz oracle harness))
# Each tests/native/NAME.c is a program, $(BUILD)/tests/NAME, that the pytest suite runs.
TEST_PROGRAMS := $(patsubst tests/native/%.c,$(BUILD)/tests/%,$(wildcard tests/native/*.c))

.PHONY: all test-programs fuzz test benchmark dependencies clean
.SECONDARY:
.DELETE_ON_ERROR:
all:
test-programs: all corpus $(TEST_PROGRAMS)

dependencies:
	@ci/dependencies.sh build install test lint

# These build in a second make, which sees the JDK and the libraries that the first has installed.
fuzz:
	@ci/dependencies.sh build
	@$(MAKE) all
	$(BUILD)/bin/jvmdiff fuzz --time 60

# A complaint of the linters fails the run, but does not keep the tests from running.
test: dependencies
	@$(MAKE) test-programs engines
	@$(MAKE) --keep-going run-lint; lint_status=$$?; \
		MAKEFLAGS= JVMDIFF_BUILD=$(BUILD) JVMDIFF_JDK=$(JDK) JVMDIFF_ASMTOOLS=$(ASMTOOLS) \
		$(PYTHON) -m pytest -n auto $(PYTEST_FLAGS) && exit $$lint_status

benchmark:
	@ci/dependencies.sh build test programs
	@$(MAKE) test-programs engines
	ci/benchmark.py
	ci/verdicts/compare.py --speed
	ci/engine_speed.py

clean:
	rm -rf $(BUILD)

# The flags go through a file, so that clang-tidy gets the very same ones.
$(BUILD)/obj/%.o: %.c
	$(if $(JDK),,$(error OpenJDK 17 is not installed. Run `make dependencies`, or name its folder with JDK=DIR))
	$(call step,CC)printf '%q ' $(COMPILE_FLAGS) $(if $(filter vm/%,$<),,$(TOOL_FLAGS)) >$(@:.o=.flags) && \
		$(CC) @$(@:.o=.flags) $(CFLAGS) $(SANITIZER_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/obj/libtools.a: $(ANALYSIS_OBJECTS) $(filter-out %/harness/main.o,$(TOOL_OBJECTS))
	$(call step,AR)rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/tests/%: $(BUILD)/obj/tests/native/%.o $(BUILD)/obj/libtools.a
	$(call step,LINK)$(LINK) $^ $(TOOL_LIBS) -o $@

# Each top folder adds its own products to `all`.
include $(wildcard */build.mk) harness/engines/build.mk ci/verdicts/build.mk ci/lockstep/build.mk ci/lint.mk

-include $(shell find $(wildcard $(BUILD)/obj) /dev/null -name '*.d')
