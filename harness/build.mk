all: $(BUILD)/bin/jvmdiff

$(BUILD)/bin/jvmdiff: $(BUILD)/obj/harness/main.o $(BUILD)/obj/libtools.a
	$(call step,LINK)$(LINK) $^ $(TOOL_LIBS) -o $@

$(BUILD)/obj/harness/report/reports.o: $(addprefix harness/report/report.,css js)
$(BUILD)/obj/harness/report/page.o: $(addprefix harness/report/page.,html css js)
$(BUILD)/obj/harness/commands/trace.o: $(addprefix harness/trace/trace.,css js)
$(BUILD)/obj/harness/triage/export.o: harness/triage/Regression.java $(BUILD)/java/stamp
$(BUILD)/obj/harness/triage/source.o: COMPILE_FLAGS += -DASMTOOLS='"$(ASMTOOLS)"'
