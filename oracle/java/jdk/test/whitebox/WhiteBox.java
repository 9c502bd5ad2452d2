package jdk.test.whitebox;

import java.lang.reflect.Executable;

/** The part of HotSpot's testing interface that compiles on request. -XX:+WhiteBoxAPI binds it by these names. */
public final class WhiteBox {
    static {
        registerNatives();
    }

    private static native void registerNatives();

    public native boolean enqueueMethodForCompilation0(Executable method, int level, int bytecodeIndex);

    public native int getMethodCompilationLevel0(Executable method, boolean onStackReplacement);
}
