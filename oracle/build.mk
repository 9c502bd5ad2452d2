# The Java side of the oracle is built into the executable, so an installed jvmdiff has no files to look for.
SUPPORT_SOURCES := $(wildcard oracle/java/jvmdiff/*.java) oracle/java/jdk/test/whitebox/WhiteBox.java

$(BUILD)/java/stamp: $(SUPPORT_SOURCES)
	@mkdir -p $(@D)
	$(JDK)/bin/javac -J-XX:TieredStopAtLevel=1 --release 8 -Xlint:all -Werror -d $(@D) $^
	@touch $@

$(BUILD)/obj/oracle/run/support.o: $(BUILD)/java/stamp
$(BUILD)/obj/oracle/run/support.o: COMPILE_FLAGS += -DSUPPORT_CLASSES='"$(BUILD)/java/"'

ASMTOOLS ?= /usr/share/java/asmtools.jar

$(BUILD)/assemble/Assemble.class: oracle/java/Assemble.java
	$(call step,JAVAC)$(JDK)/bin/javac -J-XX:TieredStopAtLevel=1 -Xlint:all,-path -Werror -cp $(ASMTOOLS) -d $(@D) $<

$(BUILD)/obj/oracle/load/compile.o: $(BUILD)/assemble/Assemble.class
$(BUILD)/obj/oracle/load/compile.o: COMPILE_FLAGS += -DASSEMBLE_CLASS='"$(BUILD)/assemble/Assemble.class"' \
	-DASMTOOLS='"$(ASMTOOLS)"'
