# The generator and the mutators under ASan and UBSan, for tests/test_mutants.py. The engines run them without, so that a
# fault that they report is the VM's. Unoptimised, these build in a few seconds.
SANITIZED_FLAGS := -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZED_OBJECTS := $(patsubst $(BUILD)/obj/%,$(BUILD)/sanitized/%, \
	$(call objects,fuzz/gen fuzz/model fuzz/mutate vm/base tests/native/make_cases.c))

test-programs: $(BUILD)/sanitized/make_cases

$(BUILD)/sanitized/%.o: %.c
	$(call step,CC)$(CC) $(COMPILE_FLAGS) $(TOOL_FLAGS) -gline-tables-only $(SANITIZED_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/sanitized/make_cases: $(SANITIZED_OBJECTS) $(BUILD)/obj/libtools.a
	$(call step,LINK)$(LINK) $(SANITIZED_FLAGS) $^ $(TOOL_LIBS) -o $@

-include $(SANITIZED_OBJECTS:.o=.d)
