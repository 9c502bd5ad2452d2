# The Java side of lockstep.py.
test-programs: $(BUILD)/lockstep/LockStep.class
$(BUILD)/lockstep/LockStep.class: $(wildcard ci/lockstep/*.java)
	$(call step,JAVAC)$(JDK)/bin/javac $(SHORT_RUN:%=-J%) -Xlint:all,-path -Werror -cp /usr/share/java/asm-all.jar -d $(@D) $^
