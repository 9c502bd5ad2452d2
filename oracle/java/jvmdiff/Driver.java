package jvmdiff;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/**
 * The base of the drivers that the harness emits for each case. A driver's steps call into the case, and each adds one
 * line to the observation.
 *
 * <p>This package runs on the JVM under test. It therefore does no arithmetic, conversion or primitive array access of
 * its own, and nests no handlers: a fault there shows in the case, and leaves the report of it intact.
 */
public abstract class Driver implements Runnable {
    /** Parts a step's label from its result on standard output. No result holds a tab. */
    private static final String ARROW = "\t=> ";

    /** A case gets this much on any JVM, whatever its flags. */
    static final long STACK_BYTES = 8 << 20;

    static final StringBuilder observation = new StringBuilder();
    private static boolean printing;
    private static String failedClasses;

    private final String owners;

    /** {@code owners} has a character for each step, which stands for the class that the step needs. */
    protected Driver(String owners) {
        this.owners = owners;
    }

    protected abstract void step(int index) throws Throwable;

    protected String label(int index) {
        return "";
    }

    /** The driver that carries on, where one class cannot hold or reach all steps. */
    protected Driver next() {
        return null;
    }

    /** Runs every step, and prints each line as it comes. */
    @Override
    public final void run() {
        printing = true;
        takeSteps();
        observation.append("end");
        endLine("");
        // A thread that the case left behind must not keep the process alive.
        Runtime.getRuntime().halt(0);
    }

    /** The same on a stack of known size. Other drivers do without, as an unfinished JVM may have no threads. */
    public final void printInThread() {
        new Thread(null, this, "main", STACK_BYTES).start();
    }

    /** Runs every step into {@link #observation}. */
    final void takeSteps() {
        failedClasses = "";
        for (Driver part = this; part != null; part = part.next()) {
            int count = part.owners.length();
            for (int index = 0; index < count; index++) {
                part.observe(index);
                endLine(printing ? part.label(index) : null);
            }
        }
    }

    private void observe(int index) {
        if (!failedClasses.isEmpty() && failedClasses.indexOf(owners.charAt(index)) >= 0) {
            observation.append("skipped");
            return;
        }
        try {
            step(index);
        } catch (Throwable thrown) {
            Values.describeThrown(observation.append("throws "), thrown);
        }
    }

    private static void endLine(String label) {
        if (printing) {
            System.out.println(observation.insert(0, ARROW).insert(0, label).toString());
            observation.setLength(0);
        } else {
            observation.append('\n');
        }
    }

    /** Adds a line between those of the steps. Probes in a case report through this. */
    public static void note(String text) {
        observation.append('@').append(text);
        endLine("");
    }

    protected final void load(int index, String name) {
        ClassLoader loader = getClass().getClassLoader();
        try {
            Class.forName(name, true, loader);
            observation.append("loaded");
        } catch (Throwable thrown) {
            failedClasses = failedClasses.concat(String.valueOf(owners.charAt(index)));
            String phase = failedPhase(name, loader);
            observation.append(phase).append(" fails ");
            Values.describeError(observation, thrown, phase.equals("initialise"));
            logRefusal(thrown);
        }
    }

    /** Takes a class as far as it goes without running its code. */
    protected final void link(String name) {
        String phase = "define";
        try {
            Class<?> defined = Class.forName(name, false, getClass().getClassLoader());
            phase = "link";
            defined.getDeclaredConstructors();
            observation.append("linked");
        } catch (Throwable thrown) {
            Values.describeError(observation.append(phase).append(" fails "), thrown, false);
            logRefusal(thrown);
        }
    }

    /** Messages are not compared, but they help a reader. A class of the case could override toString. */
    private static void logRefusal(Throwable thrown) {
        if (printing && Values.isFromJdk(thrown.getClass())) System.err.println("refused: ".concat(thrown.toString()));
    }

    protected final void compile(String name) throws ClassNotFoundException {
        Compiling.compile(Class.forName(name, false, getClass().getClassLoader()));
        result();
    }

    /** A phase that failed once fails again (JVMS 5.4.3), so only a class that fails pays for being taken in stages. */
    private static String failedPhase(String name, ClassLoader loader) {
        String phase = "define";
        try {
            Class<?> defined = Class.forName(name, false, loader);
            phase = "link";
            defined.getDeclaredConstructors();
            return "initialise";
        } catch (Throwable again) {
            return phase;
        }
    }

    /** Reads a static field that bytecode may not name. */
    protected final void hiddenStatic(String className, String fieldName) throws ReflectiveOperationException {
        Values.describeField(observation, Class.forName(className, true, getClass().getClassLoader()), fieldName);
    }

    protected final void callMain(String className) throws Throwable {
        try {
            invokeMain(Class.forName(className, true, getClass().getClassLoader()));
            result();
        } catch (Throwable thrown) {
            printUnseen(thrown);
            throw thrown;
        } finally {
            System.out.flush();
        }
    }

    /** A JVM prints an uncaught exception, which can run the program's code, and probes have to see that. */
    private static void printUnseen(Throwable thrown) {
        try {
            thrown.printStackTrace(new PrintStream(new ByteArrayOutputStream()));
        } catch (Throwable ignored) {
            // The JVM ignores it too.
        }
    }

    /** Starts a program on behalf of a reproducer's Main. */
    public static void launch(String className) throws Throwable {
        invokeMain(Class.forName(className));
    }

    /** A main class need not be public. */
    private static void invokeMain(Class<?> program) throws Throwable {
        Method main = program.getMethod("main", String[].class);
        main.setAccessible(true);
        try {
            main.invoke(null, (Object) new String[0]);
        } catch (InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }

    public static void result() {
        observation.append("void");
    }

    public static void result(int value) {
        observation.append("int ").append(value);
    }

    public static void result(long value) {
        observation.append("long ").append(value);
    }

    public static void result(float value) {
        Values.describeFloat(observation, value);
    }

    public static void result(double value) {
        Values.describeDouble(observation, value);
    }

    public static void result(Object value) {
        Values.describe(observation, value);
    }
}
