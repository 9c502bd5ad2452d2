import java.util.Arrays;

/** Prints what an expression gives or throws, without what differs from one run to the next. */
public class Show {
    public interface Value {
        Object get() throws Throwable;
    }

    public interface Action {
        void run() throws Throwable;
    }

    static void value(String label, Value value) { print(label, outcome(value, true)); }

    /** For failures whose wording is the VM's own. */
    static void kind(String label, Value value) { print(label, outcome(value, false)); }

    static void action(String label, Action action) {
        value(label, () -> {
            action.run();
            return "done";
        });
    }

    static String outcome(Value value, boolean withMessages) {
        try {
            return Arrays.deepToString(new Object[] {value.get()});
        } catch (Throwable thrown) {
            StringBuilder text = new StringBuilder("throws");
            for (; thrown != null; thrown = thrown.getCause())
                text.append(' ').append(withMessages ? thrown : thrown.getClass().getName());
            return text.toString();
        }
    }

    static Object sorted(Object[] items) { return Arrays.stream(items).map(String::valueOf).sorted().toList(); }

    static void print(String label, String text) {
        System.out.println(label + ": " + text.replaceAll("0x\\p{XDigit}+|(?<=@)\\p{XDigit}{4,}\\b|(?<=Lambda\\$)\\d+", "#"));
    }
}
