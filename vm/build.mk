# The VM is a library that the JDK's launcher loads. jvmdiff-java finds it at ../lib/jvmdiff from its own folder.
LAUNCHER_OBJECTS := $(addprefix $(BUILD)/obj/vm/,launch/main.o launch/sanitizers.o base/jdk.o base/memory.o)
VM_OBJECTS := $(filter-out %/launch/main.o %/launch/sanitizers.o,$(call objects,vm))
VM_LIBS := -lffi -lisal -lxxhash -lm -pthread
# Threads may end after a dlclose, and then still run its code.
VM_EXPORTS := -Wl,-z,nodelete,-soname,libjvm.so,--version-script=vm/launch/exports.map

# The collector counts bits for each reference that it moves.
$(BUILD)/obj/vm/heap/compact.o: COMPILE_FLAGS += $(if $(filter x86_64,$(shell uname -m)),-mpopcnt)

# A sanitizer's runtime is in the executable, so only a plain build can insist that every symbol is defined.
$(BUILD)/lib/jvmdiff/libjvm.so: $(VM_OBJECTS) vm/launch/exports.map
	$(call step,LINK)$(LINK) -shared $(VM_EXPORTS) $(if $(SANITIZE),,-z defs) $(VM_OBJECTS) $(VM_LIBS) -o $@

$(BUILD)/bin/jvmdiff-java: $(LAUNCHER_OBJECTS) | $(BUILD)/lib/jvmdiff/libjvm.so
	$(call step,LINK)$(LINK) $^ -o $@

all: $(BUILD)/bin/jvmdiff-java

# The programs that tests/test_runtime.py runs on this VM and on HotSpot. HotSpot loads the C ones too, so they have no
# sanitizer's checks, but `embed` has the runtime that libjvm.so may need.
test-programs: $(addprefix $(BUILD)/runtime/,stamp libnatives.so embed)

$(BUILD)/runtime/stamp: $(wildcard tests/runtime/*.java)
	$(call step,JAVAC)$(JDK)/bin/javac $(SHORT_RUN:%=-J%) --add-exports java.base/jdk.internal.misc=ALL-UNNAMED \
		-d $(@D) $^ && touch $@

$(BUILD)/obj/tests/runtime/%.o $(BUILD)/runtime/libnatives.so: SANITIZER_FLAGS :=
$(BUILD)/runtime/libnatives.so: $(BUILD)/obj/tests/runtime/natives.o
	$(call step,LINK)$(LINK) -shared $^ -o $@

$(BUILD)/runtime/embed: $(BUILD)/obj/tests/runtime/embed.o
	$(call step,LINK)$(LINK) $^ -o $@

# Thousands of handlers are made of the same few inline functions, and describing their variables takes a third of the time.
%/vm/interp/sequence_handlers.o: override CFLAGS += -gline-tables-only
