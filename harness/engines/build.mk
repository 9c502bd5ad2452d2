# The fuzz targets, the mutator library, and the checked VM that the whole-case target and the preset vm:checked run.
# ENGINE_SANITIZE= builds them without sanitizers.
ENGINE_SANITIZE ?= address,undefined
AFL_LIB ?= /usr/lib/afl
ENGINES := $(BUILD)/lib/jvmdiff
CHECKED_VM := $(ENGINES)/checked/lib/jvmdiff/libjvm.so
MUTATOR := $(ENGINES)/libjvmdiff-mutator.so

ENGINE_FLAGS = $(if $(ENGINE_SANITIZE),-fsanitize=$(ENGINE_SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
EDGE_FLAGS := -fsanitize-coverage=inline-8bit-counters,pc-table
wrapped = $(foreach symbol,$(1),-Xlinker --wrap=$(symbol))
TO_FEEDBACK := $(call wrapped,$(addprefix __sanitizer_cov_,8bit_counters_init pcs_init))
TO_ADAPTER := $(call wrapped,LLVMFuzzerTestOneInput)
TO_WATCH = $(call wrapped,$(shell sed -n 's/^WRAP(\(.*\));/\1/p' fuzz/targets/watch.c))

checked = $(patsubst $(BUILD)/obj/%,$(BUILD)/checked/%,$(1))
in_targets = $(patsubst %,$(BUILD)/obj/fuzz/targets/%.o,$(1))

WATCH_OBJECTS := $(call in_targets,feedback watch behaviour)
ENGINE_FILES := $(foreach target,case parse verify,$(ENGINES)/$(target)-libfuzzer $(ENGINES)/$(target)-afl) \
	$(CHECKED_VM) $(ENGINES)/checked/bin/jvmdiff-java $(MUTATOR) $(ENGINES)/class.dict

# They take as long to build as all the rest, so `make test-programs` only compiles what hooks into the VM.
.PHONY: engines
engines: $(ENGINE_FILES)
all: $(if $(filter test-programs,$(MAKECMDGOALS)),$(WATCH_OBJECTS),engines)

# Edges count in the parts that a class file steers. Elsewhere they would go with the timing of collections and threads.
$(BUILD)/checked/%.o: %.c
	$(call step,CC)$(CC) $(COMPILE_FLAGS) $(CFLAGS) -gline-tables-only $(ENGINE_FLAGS) \
		$(if $(filter vm/classfile/% vm/flow/% vm/classes/% vm/interp/%,$<),$(EDGE_FLAGS)) -MMD -MP -c $< -o $@

LINK_WATCHED_VM = $(LINK) -shared $(VM_EXPORTS) -Wl,--version-script=fuzz/targets/exports.map $(TO_WATCH) \
	$(filter %.o,$^) $(VM_LIBS) -o $@
$(CHECKED_VM): $(call checked,$(VM_OBJECTS)) $(WATCH_OBJECTS) fuzz/targets/exports.map
	$(call step,LINK)$(LINK_WATCHED_VM) $(ENGINE_FLAGS) $(TO_FEEDBACK)

$(ENGINES)/checked/bin/jvmdiff-java: $(call checked,$(LAUNCHER_OBJECTS)) | $(CHECKED_VM)
	$(call step,LINK)$(LINK) $(ENGINE_FLAGS) $^ -o $@

# It has a plain copy of the parser, so that a fault in the checked one is met by the target and not by the mutator.
$(MUTATOR): $(BUILD)/obj/harness/engines/mutator/exports.o $(BUILD)/obj/libtools.a
	$(call step,LINK)$(LINK) -shared -Wl,-z,nodelete,-soname,$(@F),--as-needed $^ $(TOOL_LIBS) -o $@

$(ENGINES)/class.dict: $(call in_targets,dictionary) $(BUILD)/obj/libtools.a
	$(call step,GEN)$(LINK) $^ $(TOOL_LIBS) -o $(<:.o=) && $(<:.o=) >$@

CASE_TARGET := $(call objects,harness/engines/target) $(BUILD)/obj/libtools.a $(CHECKED_VM)
CLASS_TARGET := $(call checked,$(ANALYSIS_OBJECTS) $(BUILD)/obj/fuzz/class_path.o) $(call in_targets,feedback) \
	$(BUILD)/obj/libtools.a
SANITIZER_OPTIONS := $(BUILD)/obj/vm/launch/sanitizers.o
FOR_LIBFUZZER := $(SANITIZER_OPTIONS) $(call in_targets,for_libfuzzer) $(MUTATOR)
FOR_AFL := $(SANITIZER_OPTIONS) $(call in_targets,for_afl)
LINK_TARGET = $(LINK) $(ENGINE_FLAGS) $(TO_FEEDBACK) $(TO_ADAPTER) $^ -Wl,--as-needed $(TOOL_LIBS) \
	-Wl,-rpath,'$$ORIGIN/checked/lib/jvmdiff:$$ORIGIN' -o $@
COMPARISON_HOOKS := $(addprefix __sanitizer_weak_hook_,memcmp strcmp strncmp)
WITH_LIBFUZZER = -fsanitize=fuzzer $(call wrapped,$(COMPARISON_HOOKS)) \
	$(foreach hook,$(COMPARISON_HOOKS),-Xlinker --defsym=__wrap_$(hook)=ignore_comparison)
WITH_AFL = $(AFL_LIB)/libAFLDriver.a $(AFL_LIB)/afl-compiler-rt.o

$(ENGINES)/case-libfuzzer: $(CASE_TARGET) $(FOR_LIBFUZZER)
	$(call step,LINK)$(LINK_TARGET) $(WITH_LIBFUZZER)
$(ENGINES)/case-afl: $(CASE_TARGET) $(FOR_AFL)
	$(call step,LINK)$(LINK_TARGET) $(WITH_AFL)
$(ENGINES)/%-libfuzzer: $(BUILD)/checked/fuzz/targets/%.o $(CLASS_TARGET) $(FOR_LIBFUZZER)
	$(call step,LINK)$(LINK_TARGET) $(WITH_LIBFUZZER)
$(ENGINES)/%-afl: $(BUILD)/checked/fuzz/targets/%.o $(CLASS_TARGET) $(FOR_AFL)
	$(call step,LINK)$(LINK_TARGET) $(WITH_AFL)

-include $(shell find $(wildcard $(BUILD)/checked) /dev/null -name '*.d')
