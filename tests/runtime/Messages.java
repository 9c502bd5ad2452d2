import java.lang.reflect.Array;
import java.util.List;

/** The messages and stack traces of the exceptions that the VM raises by itself. */
public class Messages {
    static Messages nobody;
    static int zero;
    int[][] rows = new int[2][];
    Messages next;

    static class Broken {
        static int value = 1 / zero;
    }

    static void trace(Show.Action action) {
        try {
            action.run();
        } catch (Throwable thrown) {
            thrown.printStackTrace(System.out);
        }
    }

    public static void main(String[] args) {
        Object[] strings = new String[1];
        Show.value("division", () -> 1L % zero);
        Show.value("index", () -> strings[zero - 1]);
        Show.value("length", () -> new int[1][zero - 2]);
        Show.value("store", () -> strings[0] = 1);
        Show.value("cast", () -> (List<?>) (Object) new Messages());
        Show.value("cast within the JDK", () -> (int[]) (Object) strings);
        Show.value("null field", () -> nobody.next);
        Show.value("null call", () -> new Messages().next.equals(strings));
        Show.value("null array", () -> new Messages().rows[1][0]++);
        Show.value("null length", () -> ((String) strings[0]).length());
        Show.attempt("null throw", () -> {
            throw null;
        });
        Show.attempt("copy range", () -> System.arraycopy(strings, 1, strings, 0, 1));
        Show.attempt("copy types", () -> System.arraycopy(new int[1], 0, new long[1], 0, 1));
        Show.attempt("copy element", () -> System.arraycopy(new Object[] {1}, 0, strings, 0, 1));
        Show.value("reflective array", () -> Array.getInt(new long[1], 0));
        Show.value("missing class", () -> Class.forName("no.Such"));
        Show.value("clone", () -> new Messages().clone());
        trace(() -> Thread.sleep(-1));
        trace(() -> Broken.value++);
        trace(() -> Broken.value++);
        trace(() -> Integer.class.getMethod("parseInt", String.class).invoke(null, "x"));
    }
}
