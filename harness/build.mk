all: $(BUILD)/bin/jvmdiff

$(BUILD)/bin/jvmdiff: $(BUILD)/obj/harness/main.o $(BUILD)/obj/libtools.a
	$(call step,LINK)$(LINK) $^ $(TOOL_LIBS) -o $@
