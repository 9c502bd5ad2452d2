/** Which of two possible exceptions an instruction throws, and what has happened by then. */
public class Main {
    static class Box {
        int value;
        long wide;

        int get() { return value; }
        int ignore() { return 1; }
        private void nothing() {}
        final void set(int next) { value = next; }
    }

    interface Action { void run(int[] log) throws Throwable; }

    static int zero, shared;
    static Box none;
    static int[] noInts;

    static int mark(int[] log, int digit) {
        log[0] = log[0] * 10 + digit;
        return digit;
    }

    /** Many rounds, so that any shortcut of a JVM is taken too. */
    static void attempt(String label, Action action) {
        String last = null;
        for (int round = 0; round < 50; round++) {
            int[] log = {0};
            String outcome = "returns";
            try {
                action.run(log);
            } catch (Throwable thrown) {
                StackTraceElement top = thrown.getStackTrace()[0];
                outcome = thrown.getClass().getName() + " at " + top.getClassName() + ":" + top.getLineNumber();
            }
            outcome += " after " + log[0];
            if (!outcome.equals(last)) Out.p(label, last = outcome);
        }
    }

    public static void main(String[] arguments) {
        attempt("value-before-null-array", log -> noInts[mark(log, 1)] = mark(log, 2));
        attempt("null-array-before-compound-value", log -> noInts[mark(log, 1)] += mark(log, 2));
        attempt("division-before-null-array", log -> noInts[0] = 1 / zero);
        attempt("bounds-before-store-type", log -> ((Object[]) new String[0])[0] = 1);
        attempt("value-before-null-object", log -> none.wide = mark(log, 1));
        attempt("arguments-before-null-receiver", log -> none.set(mark(log, 1)));
        attempt("null-receiver-of-a-getter", log -> none.get());
        attempt("null-receiver-of-a-constant", log -> none.ignore());
        attempt("null-receiver-of-an-empty-method", log -> none.nothing());
        attempt("unused-division", log -> { int unused = mark(log, 1) % zero; mark(log, 2); });
        attempt("unused-length", log -> { int unused = noInts.length; mark(log, 2); });
        attempt("unused-cast", log -> { Box unused = (Box) (Object) log; mark(log, 2); });
        attempt("unused-array", log -> { Object unused = new int[zero - 1]; mark(log, 2); });
        attempt("earlier-of-two-loads", log -> shared = log[5]
                + noInts[0]);
        attempt("load-before-division", log -> shared = none.value
                / zero);
        attempt("operand-read-before-its-change", log -> { int i = 1; log[0] = i + i++ * (i = 5) + i; });
        attempt("field-read-before-its-change", log -> { log[0] = 1; log[0] = log[0] + mark(log, 2) + log[0]; });
        attempt("local-as-at-the-throw", log -> {
            int i = 0;
            try {
                while (true) log[i++] = 7;
            } finally {
                log[0] = i;
            }
        });
        attempt("local-unchanged-by-a-failed-store", log -> {
            long kept = 3;
            try {
                kept = kept / zero;
            } finally {
                log[0] = (int) kept;
            }
        });
        attempt("index-wraps", log -> { int i = Integer.MAX_VALUE; log[i + 1 + i + 1] = 4; log[i + 1] = 5; });
        attempt("negative-index-plus-offset", log -> { int i = -3; log[i + 3] = 4; log[i + 2] = 5; });
        attempt("lock-of-null", log -> { synchronized (none) { mark(log, 1); } });
        attempt("switch-on-null", log -> { switch ((String) null) { default: mark(log, 1); } });
    }
}
