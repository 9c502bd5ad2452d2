import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.SoftReference;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Runs out of stack and of heap, and goes on. It needs a small -Xmx. */
public class Exhaustion {
    static final Object lock = new Object();
    static int depth;

    static void plain() {
        depth++;
        plain();
    }

    static void locked() {
        synchronized (lock) {
            locked();
        }
    }

    static void reflective() throws Throwable {
        try {
            Exhaustion.class.getDeclaredMethod("reflective").invoke(null);
        } catch (ReflectiveOperationException wrapper) {
            throw wrapper.getCause();
        }
    }

    static void handle() throws Throwable {
        MethodHandles.lookup().findStatic(Exhaustion.class, "handle", MethodType.methodType(void.class)).invokeExact();
    }

    static void proxy() {
        Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (self, method, args) -> self.toString()).toString();
    }

    static void inHandlers(int left) {
        try {
            plain();
        } finally {
            if (left > 0) inHandlers(left - 1);
        }
    }

    static int depthWithStack(long size) throws Exception {
        depth = 0;
        Thread thread = new Thread(null, () -> Show.attempt("own stack", Exhaustion::plain), "deep", size);
        thread.start();
        thread.join();
        return depth;
    }

    static class Bottomless {
        static int value = 1;

        static {
            plain();
        }
    }

    /** Tries the action with ever more stack, from none. */
    static void atTheEdge(Show.Action action) throws Throwable {
        try {
            atTheEdge(action);
        } catch (StackOverflowError error) {
            action.run();
        }
    }

    static void edges() {
        for (int i = 0; i < 2; i++) Show.value("in an initializer", () -> Bottomless.value);
        Show.attempt("division at the edge", () -> atTheEdge(() -> depth /= depth - depth));
        for (Show.Action action : new Show.Action[] {System::gc, new int[99]::clone, () -> Thread.sleep(1),
                                                     Thread.currentThread()::getStackTrace})
            Show.attempt("at the edge", () -> atTheEdge(action));
    }

    static void stack() throws Exception {
        Show.attempt("plain", Exhaustion::plain);
        Show.attempt("locked", Exhaustion::locked);
        Show.show("lock released", !Thread.holdsLock(lock));
        Show.attempt("reflective", Exhaustion::reflective);
        Show.attempt("handle", Exhaustion::handle);
        Show.attempt("proxy", Exhaustion::proxy);
        Show.attempt("in handlers", () -> inHandlers(3));
        Show.show("a larger stack goes deeper", depthWithStack(16 << 20) > 4 * depthWithStack(1));
        try {
            plain();
        } catch (StackOverflowError error) {
            Show.show("trace", error.getStackTrace().length, error.getStackTrace()[1]);
        }
    }

    static void fillWithSmallObjects() {
        for (Object[] chain = null;;) chain = new Object[] {chain};
    }

    static Object[] hoard;

    static void whileFull() throws Exception {
        int errors = 0;
        for (int i = 0; i < 5; i++) {
            try {
                while (true) hoard = new Object[] {hoard, new long[100]};
            } catch (OutOfMemoryError error) {
                errors++;
            }
        }
        try {
            plain();
        } catch (VirtualMachineError error) {
            errors++;
        }
        hoard = null;
        Show.show("errors while the heap stays full", errors);
        Show.start(Exhaustion::fillWithSmallObjects).join();
    }

    static void heap() {
        SoftReference<byte[]> soft = new SoftReference<>(new byte[1 << 20]);
        for (int i = 0; i < 2; i++) Show.attempt("small objects", Exhaustion::fillWithSmallObjects);
        Show.show("soft references go first", soft.get() == null);
        Show.value("large array", () -> new long[1 << 28]);
        Show.value("longest array", () -> new byte[Integer.MAX_VALUE]);
        Show.value("many dimensions", () -> new int[1 << 10][1 << 10][1 << 10]);
        Show.value("long string", () -> "x".repeat(1 << 30));
        List<SoftReference<byte[]>> cache = new ArrayList<>();
        for (int i = 0; i < 64; i++) cache.add(new SoftReference<>(new byte[1 << 20]));
        Show.show("a cache never fills the heap", cache.size());
        for (int i = 0; i < 8; i++) ByteBuffer.allocateDirect(1 << 20);
        Show.attempt("direct memory", () -> ByteBuffer.allocateDirect(1 << 30));
        Show.attempt("thread stack", () -> new Thread(null, null, "huge", 1L << 60).start());
        Runtime runtime = Runtime.getRuntime();
        Show.show("sizes", runtime.freeMemory() <= runtime.totalMemory(), runtime.totalMemory() <= runtime.maxMemory(),
                  runtime.maxMemory() <= 16 << 20);
    }

    public static void main(String[] args) throws Exception {
        stack();
        edges();
        heap();
        whileFull();
    }
}
