package jvmdiff;

import java.lang.reflect.Array;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;

/**
 * What the probes in a case call. It is added to the case, so its state dies with the case's loader. Like the rest of this
 * package, it does no arithmetic of its own.
 *
 * <p>A probe passes values, and then ends the line with its site's number. The line is a letter for the kind of probe, the
 * number, and each value after a bar. Only the first thread reports every step, as no other has a fixed place in the
 * order. Distinct computations need no order, and come from any thread.
 */
public final class Probe {
    private static final int MOST_LINES = 100000;
    private static final int MOST_DISTINCT_LINES = 500000;
    private static final int MOST_DISTINCT_INPUTS = 1000;
    private static final int MOST_CHARACTERS = 80;

    private static final Thread owner = Thread.currentThread();
    private static final ThreadLocal<StringBuilder> passed = new ThreadLocal<>();
    /** The line of the computation that the thread is in, unless that is not reported. */
    private static final ThreadLocal<String> begun = new ThreadLocal<>();
    /** The method that the thread last returned a number from, and the line of that return. */
    private static final ThreadLocal<String> leftMethod = new ThreadLocal<>();
    private static final ThreadLocal<String> leftBy = new ThreadLocal<>();
    private static final HashMap<Integer, HashSet<String>> inputsBySite = new HashMap<>();
    private static final BitSet reached = new BitSet();
    private static boolean cut;
    private static Thread lastToReport;
    private static int count;

    private Probe() {}

    private static StringBuilder values() {
        if (passed.get() == null) passed.set(new StringBuilder());
        return passed.get();
    }

    public static void value(int value) {
        if (!cut) values().append("|I").append(value);
    }

    public static void value(long value) {
        if (!cut) values().append("|J").append(value);
    }

    public static void value(float value) {
        if (!cut) values().append("|F").append(Float.floatToIntBits(value));
    }

    public static void value(double value) {
        if (!cut) values().append("|D").append(Double.doubleToLongBits(value));
    }

    public static void value(Object value) {
        if (cut) return;
        StringBuilder values = values();
        if (value == null) {
            values.append("|N");
        } else if (value instanceof String) {
            text(values.append("|S"), (String) value);
        } else {
            Class<?> type = value.getClass();
            // A hidden class has an address in its name.
            text(values.append("|L"), type.getName().indexOf('/') >= 0 ? "hidden" : type.getName());
            if (type.isArray()) values.append(" of length ").append(Array.getLength(value));
            if (isBox(value)) text(values.append(' '), value.toString());
        }
    }

    private static boolean isBox(Object value) {
        return value instanceof Integer || value instanceof Long || value instanceof Float || value instanceof Double
                || value instanceof Short || value instanceof Byte || value instanceof Character || value instanceof Boolean;
    }

    private static void text(StringBuilder out, String text) {
        int length = text.length();
        for (int index = 0; index < length && index < MOST_CHARACTERS; index++) {
            char next = text.charAt(index);
            out.append(next >= ' ' && next <= '~' && next != '|' ? next : '?');
        }
    }

    /** Passes an array's element, if there is one, without the instruction that is under test. */
    public static void element(Object array, int index) {
        if (array == null || index < 0 || index >= Array.getLength(array)) return;
        if (array instanceof Object[]) value(Array.get(array, index));
        else if (array instanceof long[]) value(Array.getLong(array, index));
        else if (array instanceof float[]) value(Array.getFloat(array, index));
        else if (array instanceof double[]) value(Array.getDouble(array, index));
        else if (array instanceof boolean[]) value(Array.getBoolean(array, index) ? 1 : 0);
        else value(Array.getInt(array, index));
    }

    public static void lock(Object object) {
        if (!cut) values().append(Thread.holdsLock(object) ? "|Llocked" : "|Lunlocked");
    }

    public static void branch(boolean taken) {
        if (!cut) values().append(taken ? "|Ljumps" : "|Lfalls through");
    }

    public static void before(int site) {
        step('<', site);
    }

    public static void after(int site) {
        step('>', site);
    }

    public static void caught(int site) {
        step('!', site);
    }

    private static void step(char kind, int site) {
        if (cut) return;
        String line = takeLine(kind, site);
        if (Thread.currentThread() == owner) report(line, MOST_LINES);
    }

    public static void beforeDistinct(int site) {
        if (!cut) begin(site, takeLine('<', site));
    }

    public static void afterDistinct(int site) {
        if (!cut) end(takeLine('>', site));
    }

    public static void returning(String method, int site) {
        if (cut) return;
        leftMethod.set(method);
        leftBy.set(takeLine('<', site));
    }

    public static void returned(String method) {
        if (!cut && method.equals(leftMethod.get())) {
            String line = leftBy.get();
            int site = Integer.parseInt(line.substring(1, line.indexOf('|')));
            begin(site, line);
            afterDistinct(site);
        }
        leftMethod.set(null);
        values().setLength(0);
    }

    public static void handled(int thrower, int handler) {
        if (cut) return;
        String exception = values().toString();
        begin(thrower, takeLine('<', thrower));
        values().append(exception);
        end(takeLine('!', handler));
    }

    /** Reports only inputs that the site has not had before. Another thread may change an array's element meanwhile. */
    private static synchronized void begin(int site, String line) {
        HashSet<String> inputs = inputsBySite.get(site);
        if (inputs == null) {
            inputs = new HashSet<>();
            inputsBySite.put(site, inputs);
        }
        boolean steady = Thread.currentThread() == owner || !line.contains("|L[");
        begun.set(!cut && steady && inputs.size() < MOST_DISTINCT_INPUTS && inputs.add(line) ? line : null);
        if (begun.get() != null) report(line, MOST_DISTINCT_LINES);
    }

    /** A result always follows its inputs, which are repeated if another thread has reported since. */
    private static synchronized void end(String line) {
        if (cut || begun.get() == null) return;
        if (lastToReport != Thread.currentThread()) Driver.note(begun.get());
        report(line, MOST_DISTINCT_LINES);
    }

    private static String takeLine(char kind, int site) {
        StringBuilder values = values();
        String line = values.insert(0, site).insert(0, kind).toString();
        values.setLength(0);
        return line;
    }

    private static void report(String line, int limit) {
        Driver.note(line);
        lastToReport = Thread.currentThread();
        cut = isSpent(limit);
    }

    /** Reports the first time that control comes to a site. */
    public static synchronized void reach(int site) {
        if (reached.get(site)) return;
        reached.set(site);
        Driver.note("<".concat(String.valueOf(site)));
    }

    /** Keeps a JVM from treating the instructions around the call as one. */
    public static void nothing() {}

    /** Counts one step, and says so once when they reach the limit. */
    public static boolean isSpent(int limit) {
        int steps = count;
        if (steps >= limit) return true;
        steps++;
        count = steps;
        if (steps == limit) Driver.note("$0");
        return steps == limit;
    }
}
