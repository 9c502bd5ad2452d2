import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.util.Arrays;

public class Main {
    interface Action { Object run() throws Throwable; }

    static class Fields implements Cloneable {
        final boolean z = Boolean.parseBoolean("true");
        byte b = -2;
        volatile long j = Long.MIN_VALUE + 1;
        transient double d = -0.0;
        char c = 'c';
        final Object reference = new Object();

        Object copy() throws CloneNotSupportedException { return clone(); }
    }

    static class More extends Fields {
        short s = 3;
    }

    static class Failure extends Exception implements Cloneable {
        Object copy() throws CloneNotSupportedException { return clone(); }
    }

    static class Weak extends java.lang.ref.WeakReference<Object> implements Cloneable {
        Weak() { super(null); }
        Object copy() throws CloneNotSupportedException { return clone(); }
    }

    static void show(String label, Action action) {
        try {
            Out.p(label, String.valueOf(action.run()));
        } catch (Throwable thrown) {
            Out.e(label, thrown);
        }
    }

    static Class<?> deep(int dimensions) throws ClassNotFoundException {
        return Class.forName("[".repeat(dimensions) + "I");
    }

    public static void main(String[] arguments) {
        int huge = Integer.MAX_VALUE, least = Integer.MIN_VALUE;
        show("huge-longs", () -> new long[huge].length);
        show("huge-after-zero", () -> new long[0][huge].length);
        show("negative-after-huge", () -> new byte[huge][-1].length);
        show("huge-after-negative", () -> new byte[-1][huge].length);
        show("negative-after-two-zeros", () -> new Object[0][0][least].length);
        show("rows-are-distinct", () -> { int[][] rows = new int[2][0]; return rows[0] != rows[1]; });
        show("last-level-is-null", () -> Arrays.deepToString(new String[1][2][]));
        show("reflective-negative", () -> Array.newInstance(int.class, 0, -1));
        show("reflective-void", () -> Array.newInstance(void.class, 1));
        show("reflective-no-dimensions", () -> Array.newInstance(int.class));
        show("255-dimensions", () -> Array.newInstance(deep(254), 1).getClass() == deep(255));
        show("256-dimensions", () -> Array.newInstance(deep(255), 1));
        show("256-dimensions-at-once", () -> Array.newInstance(deep(254), 1, 1));
        show("256-dimensions-by-name", () -> deep(256));
        show("deep-subtype", () -> Cloneable[][].class.isAssignableFrom(deep(255)));
        show("array-modifiers", () -> Modifier.toString(Fields[][].class.getModifiers()));
        show("array-interfaces", () -> Arrays.toString(int[].class.getInterfaces()));
        show("clone-keeps-the-store-check", () -> ((Object[]) new String[1]).clone()[0] = 1);
        show("clone-of-empty", () -> { long[] none = {}; return none.clone() != none; });
        show("clone-of-odd-length", () -> Arrays.toString(new byte[] {1, 2, 3, 4, 5, 6, 7, 8, 9}.clone()));
        show("clone-of-every-field", () -> {
            More more = new More(), copy = (More) more.copy();
            return Arrays.asList(copy.z, copy.b, copy.j, copy.d, copy.c, copy.s, copy.reference == more.reference);
        });
        show("clone-of-a-locked-object", () -> {
            Fields fields = new Fields();
            synchronized (fields) {
                fields.hashCode();
                fields.wait(1);
                return Thread.holdsLock(fields.copy());
            }
        });
        show("clones-have-their-own-hashes", () -> {
            Fields fields = new Fields();
            int hash = fields.hashCode();
            for (int i = 0; i < 10; i++) if (fields.copy().hashCode() != hash) return true;
            return false;
        });
        show("clone-keeps-the-trace", () -> ((Failure) new Failure().copy()).getStackTrace()[1].getMethodName());
        show("clone-of-a-reference", () -> new Weak().copy());
    }
}
