# HotSpot's side of compare.py.
test-programs: $(BUILD)/verdicts/Verdicts.class
$(BUILD)/verdicts/Verdicts.class: ci/verdicts/Verdicts.java
	$(call step,JAVAC)$(JDK)/bin/javac $(SHORT_RUN:%=-J%) -Xlint:all -Werror -d $(@D) $<
