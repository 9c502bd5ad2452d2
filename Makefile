# `make` builds into $(BUILD). `make SANITIZE=address,undefined BUILD=build/asan` builds a checked copy.
BUILD ?= build
ifeq ($(origin CC),default)
CC := clang-19
endif
CFLAGS ?= -O2 -g
JDK ?= $(firstword $(wildcard /usr/lib/jvm/java-17-openjdk-*))
MAKEFLAGS += --no-builtin-rules

TOOL_PACKAGES := glib-2.0 jansson libzip libxml-2.0 popt
WARNINGS := -Wall -Wextra -Wshadow -Wmissing-prototypes -Wno-unused-parameter -Werror
SANITIZER_FLAGS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
COMPILE_FLAGS = -std=gnu17 -D_GNU_SOURCE -I. -isystem $(JDK)/include -isystem $(JDK)/include/linux \
	-DJDK_HOME='"$(JDK)"' -fPIC -fvisibility=hidden -fno-strict-aliasing -ffp-contract=off -fno-math-errno $(WARNINGS)
TOOL_FLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(TOOL_PACKAGES)))
TOOL_LIBS = $(shell pkg-config --libs $(TOOL_PACKAGES)) -lxxhash -lm -pthread
LINK = $(CC) $(CFLAGS) $(SANITIZER_FLAGS) $(LDFLAGS) -fuse-ld=lld

sources = $(sort $(shell find $(wildcard $(1)) /dev/null -name '*.c'))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(call sources,$(1)))

# The parts of the VM that need no running VM, and so serve the tools too.
ANALYSIS_OBJECTS := $(call objects,vm/base vm/classfile vm/flow)
TOOL_OBJECTS := $(filter-out $(call objects,fuzz/targets),$(call objects,fuzz oracle harness))
# Each tests/native/NAME.c is a program, $(BUILD)/tests/NAME, that the pytest suite runs.
TEST_PROGRAMS := $(patsubst tests/native/%.c,$(BUILD)/tests/%,$(wildcard tests/native/*.c))

.PHONY: all test-programs clean
.SECONDARY:
all:
test-programs: $(TEST_PROGRAMS)
clean:
	rm -rf $(BUILD)

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(COMPILE_FLAGS) $(if $(filter vm/%,$<),,$(TOOL_FLAGS)) $(CFLAGS) $(SANITIZER_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/obj/libtools.a: $(ANALYSIS_OBJECTS) $(filter-out %/harness/main.o,$(TOOL_OBJECTS))
	rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/tests/%: $(BUILD)/obj/tests/native/%.o $(BUILD)/obj/libtools.a
	@mkdir -p $(@D)
	$(LINK) $^ $(TOOL_LIBS) -o $@

# Each top folder adds its own products to `all`.
include $(wildcard */build.mk)

-include $(shell find $(wildcard $(BUILD)/obj) /dev/null -name '*.d')
