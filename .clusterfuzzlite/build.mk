# Follows the Makefile, for build.sh. Here CFLAGS instruments every file for one engine, so edges go straight to that.
# libFuzzer alone also gets the counters of what a case did, and calls the mutator.
LINK = $(CXX) $(CXXFLAGS)
OUTSIDE_VM := $(OUT)/lib/libjvm.so
OUTSIDE_TOOLS := $(SANITIZER_OPTIONS) $(BUILD)/obj/libtools.a
ifeq ($(or $(FUZZING_ENGINE),libfuzzer),libfuzzer)
OUTSIDE_TOOLS := $(BUILD)/obj/harness/engines/mutator/exports.o $(OUTSIDE_TOOLS)
BEHAVIOURS := $(call in_targets,for_libfuzzer)
TO_BEHAVIOURS := $(TO_ADAPTER) \
	$(foreach name,8bit_counters_init pcs_init,-Xlinker --defsym=__real___sanitizer_cov_$(name)=__sanitizer_cov_$(name))
endif
# The older kind of run path also serves the libraries that ours need.
LINK_FUZZER = $(LINK) $^ $(LIB_FUZZING_ENGINE) -Wl,--as-needed $(TOOL_LIBS) -Wl,--disable-new-dtags,-rpath,'$$ORIGIN/lib' -o $@

.PHONY: fuzzers
fuzzers: $(patsubst %,$(OUT)/%_fuzzer,case parse verify) $(OUT)/jdk/release $(ENGINES)/class.dict $(BUILD)/seeds.zip

$(OUTSIDE_VM): $(VM_OBJECTS) $(WATCH_OBJECTS)
	$(call step,LINK)$(LINK_WATCHED_VM)

$(OUT)/case_fuzzer: $(call objects,harness/engines/target) $(BEHAVIOURS) $(OUTSIDE_TOOLS) $(OUTSIDE_VM)
	$(call step,LINK)$(LINK_FUZZER) $(TO_BEHAVIOURS)

$(OUT)/%_fuzzer: $(call in_targets,%) $(OUTSIDE_TOOLS)
	$(call step,LINK)$(LINK_FUZZER)

$(OUT)/jdk/release:
	$(call step,JLINK)rm -r $(@D) && $(JDK)/bin/jlink --add-modules java.base --no-header-files --output $(@D)

$(BUILD)/seeds.zip: $(call in_targets,seeds) $(SANITIZER_OPTIONS) $(BUILD)/obj/libtools.a
	$(call step,GEN)$(LINK) $^ $(TOOL_LIBS) -o $(BUILD)/write-seeds && ln -sfn $(JDK) $(BUILD)/jdk && \
		$(BUILD)/write-seeds $(BUILD)/seeds && $(JDK)/bin/jar --create --no-manifest --file $@ -C $(BUILD)/seeds .
