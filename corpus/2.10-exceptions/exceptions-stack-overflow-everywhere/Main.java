import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Proxy;

/** Recursion without end, by each way of calling. The error is catchable, and nothing is left half done. */
public class Main {
    interface Action { void run() throws Throwable; }

    static class Node {
        final Node next = new Node();
    }

    static class Endless extends RuntimeException {
        @Override public Throwable fillInStackTrace() { return new Endless(); }
    }

    static class Loader extends ClassLoader {
        static { registerAsParallelCapable(); }

        @Override protected Class<?> loadClass(String name, boolean link) throws ClassNotFoundException {
            return Class.forName(name, false, this);
        }
    }

    static MethodHandle handle;
    static Runnable proxy;
    static int entered, left;
    static final Object lock = new Object();

    static void byHandle() throws Throwable { handle.invokeExact(); }
    public static void byReflection() throws Throwable { Main.class.getMethod("byReflection").invoke(null); }
    static synchronized void byLockedMethod() { byLockedMethod(); }
    static void byLockedBlock() { synchronized (lock) { byLockedBlock(); } }
    static long byWideFrames(long a, double b, long c, double d) { return byWideFrames(c, d, a, b) + a; }

    static void throughFinally() {
        entered++;
        try {
            throughFinally();
        } finally {
            left++;
        }
    }

    static int workAtTheEdge(int depth) {
        try {
            return workAtTheEdge(depth + 1);
        } catch (StackOverflowError e) {
            return String.valueOf(new int[3].clone().length).length();
        }
    }

    static void attempt(String label, Action action) {
        try {
            action.run();
            Out.p(label, "returns");
        } catch (Throwable thrown) {
            while (thrown.getCause() != null) thrown = thrown.getCause();
            Out.e(label, thrown);
        }
    }

    static void all() {
        attempt("constructor", Node::new);
        attempt("fill-in", Endless::new);
        attempt("handle", Main::byHandle);
        attempt("reflection", Main::byReflection);
        attempt("proxy", proxy::run);
        attempt("loader", () -> new Loader().loadClass("Absent"));
        attempt("wide", () -> byWideFrames(1, 2, 3, 4));
        attempt("locked-method", Main::byLockedMethod);
        attempt("locked-block", Main::byLockedBlock);
        Out.p("still-locked", Thread.holdsLock(Main.class) || Thread.holdsLock(lock));
        attempt("finally", Main::throughFinally);
        Out.p("balanced", entered == left);
        Out.p("at-the-edge", workAtTheEdge(0));
    }

    public static void main(String[] arguments) throws Throwable {
        handle = MethodHandles.lookup().findStatic(Main.class, "byHandle", MethodType.methodType(void.class));
        proxy = (Runnable) Proxy.newProxyInstance(Main.class.getClassLoader(), new Class<?>[] {Runnable.class},
                (self, method, values) -> {
                    proxy.run();
                    return null;
                });
        // An overflow inside a library class's initialiser would fail that class for good.
        new java.lang.reflect.InvocationTargetException(null).getCause();
        for (int i = 0; i < 40; i++) Main.class.getMethod("hashCode").invoke(lock);
        Thread small = new Thread(null, Main::all, "small", 256 << 10);
        small.start();
        small.join();
    }
}
