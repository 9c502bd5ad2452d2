# The suite is found beside the executables, in the build folder as in an installation.
all: $(BUILD)/share/jvmdiff/corpus

$(BUILD)/share/jvmdiff/corpus:
	$(call step,LINK)ln -sfnr corpus $@

# `make corpus` compiles each program, corpus/SECTION/NAME, into a class path of its own: $(BUILD)/corpus/SECTION/NAME.
CORPUS_CASES := $(patsubst %/,%,$(wildcard corpus/[0-9]*/*/))
# Folders count too, as removing a source changes only its folder.
CORPUS_SOURCES := $(shell find corpus/case-lib $(CORPUS_CASES) ! -name '*.txt')
SHORT_RUN := -XX:TieredStopAtLevel=1 -XX:+UseSerialGC

changed_cases = $(if $(filter corpus/case-lib% %.class,$?),$(CORPUS_CASES),\
	$(foreach case,$(CORPUS_CASES),$(if $(filter $(case) $(case)/%,$?),$(case))))

.PHONY: corpus expectations
corpus: $(BUILD)/corpus/stamp

$(BUILD)/corpus/stamp: $(BUILD)/assemble/Assemble.class $(CORPUS_SOURCES)
	$(call step,CASES)rm -rf $(addprefix $(BUILD)/,$(changed_cases)) && \
		$(JDK)/bin/java $(SHORT_RUN) -cp $(ASMTOOLS):$(<D) Assemble \
		$(foreach case,$(changed_cases),$(BUILD)/$(case) corpus/case-lib $(case) --) && touch $@

expectations: $(BUILD)/bin/jvmdiff
	$< conform corpus --record
