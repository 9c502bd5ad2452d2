package jvmdiff;

import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import jdk.test.whitebox.WhiteBox;

/** Has HotSpot compile a case's methods, where the property jvmdiff.level names a tier. Elsewhere it does nothing. */
final class Compiling {
    private static final int LEVEL = Integer.getInteger("jvmdiff.level", 0);
    private static final int WHOLE_METHOD = -1;

    private static final ArrayList<Executable> compiled = new ArrayList<>();

    private Compiling() {}

    static void compile(Class<?> type) {
        if (LEVEL == 0) return;
        ArrayList<Executable> methods = new ArrayList<>();
        try {
            Collections.addAll(methods, type.getDeclaredConstructors());
            Collections.addAll(methods, type.getDeclaredMethods());
        } catch (LinkageError typeInASignature) {
            // Reflection cannot name these methods, and the other side has not tried to.
        }
        for (Executable method : methods) {
            // HotSpot crashes when asked to compile a method that has no code.
            if (Modifier.isAbstract(method.getModifiers()) || Modifier.isNative(method.getModifiers())) continue;
            if (new WhiteBox().enqueueMethodForCompilation0(method, LEVEL, WHOLE_METHOD)) compiled.add(method);
        }
    }

    /** Starts the observation with a vertical tab, the count of methods compiled, and of those that still are. */
    static void report(StringBuilder observation) {
        if (compiled.isEmpty()) return;
        int kept = 0;
        for (Executable method : compiled) {
            if (new WhiteBox().getMethodCompilationLevel0(method, false) == LEVEL) kept++;
        }
        observation.insert(0, "\013" + compiled.size() + " " + kept + "\n");
        compiled.clear();
    }
}
