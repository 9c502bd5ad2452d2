import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;

/** What the programs here share. Each prints the same lines on every correct JVM, however its threads are timed. */
final class Show {
    interface Action {
        void run() throws Throwable;
    }

    static void show(String label, Object... values) {
        System.out.println(label + ": " + Arrays.deepToString(values));
    }

    static void value(String label, Callable<?> call) {
        attempt(label, () -> show(label, call.call()));
    }

    static void attempt(String label, Action action) {
        try {
            action.run();
        } catch (Throwable thrown) {
            show(label, thrown);
        }
    }

    static Thread start(Action action) {
        Thread thread = new Thread(() -> attempt("thread", action));
        thread.start();
        return thread;
    }

    static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) Thread.sleep(1);
    }

    static Thread await(Thread thread, Thread.State state) throws InterruptedException {
        await(() -> thread.getState() == state);
        return thread;
    }

    static boolean collected(Reference<?> reference) {
        for (int i = 0; i < 3 && !reference.refersTo(null); i++) System.gc();
        return reference.refersTo(null);
    }
}
