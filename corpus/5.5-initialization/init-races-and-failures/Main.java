import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.CountDownLatch;

/** Code that ran while its class was being initialised must still wait, or fail, when it runs afterwards. */
public class Main {
    interface Action { Object run() throws Throwable; }

    static Object escaped;
    static MethodHandle handle;
    static Action lambda;
    static Thread waiter;
    static volatile String waiterSaw;

    static int read() { return Doomed.value; }
    static int call() { return Doomed.get(); }
    static Object make() { return new Doomed(); }
    static int write() { return Doomed.value = 2; }

    static class Doomed {
        static int value = 1;

        static int get() { return value; }
        int own() { return 7; }
        int shared() { return value; }

        static class Child extends Doomed {
            static int value = 5;
        }

        static {
            try {
                handle = MethodHandles.lookup().findStatic(Doomed.class, "get", MethodType.methodType(int.class));
                lambda = Doomed::get;
                for (int i = 0; i < 200; i++) {
                    escaped = make();
                    value = read() + call() + write() + ((Doomed) escaped).shared() + Child.value;
                    value = (int) handle.invokeExact() + (int) lambda.run();
                }
            } catch (Throwable thrown) {
                Out.e("too-early", thrown);
            }
            if (value != 0) throw new IllegalStateException();
        }
    }

    static int readSlow() { return Slow.value; }
    static int callSlow() { return Slow.get(); }

    static class Slow {
        static int value = 1;

        static int get() { return value; }

        static {
            for (int i = 0; i < 200; i++) value = Math.min(readSlow(), callSlow());
            letWait(Main::callSlow);
            waiter.interrupt();
            value = 2;
        }
    }

    static int readFailing() { return Failing.value; }

    static class Failing {
        static int value;

        static {
            letWait(Main::readFailing);
            if (value == 0) throw new IllegalStateException();
        }
    }

    /** The result is the same whether or not the other thread has come to wait in time. */
    static void letWait(Action action) {
        CountDownLatch started = new CountDownLatch(1);
        waiter = new Thread(() -> {
            started.countDown();
            waiterSaw = outcome(action) + ", interrupted " + Thread.interrupted();
        });
        waiter.start();
        try {
            started.await();
            Thread.sleep(30);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static String outcome(Action action) {
        try {
            return String.valueOf(action.run());
        } catch (Throwable thrown) {
            return thrown.getClass().getName();
        }
    }

    public static void main(String[] arguments) throws Exception {
        Out.p("first", outcome(Main::read));
        Out.p("getstatic", outcome(Main::read));
        Out.p("putstatic", outcome(Main::write));
        Out.p("invokestatic", outcome(Main::call));
        Out.p("new", outcome(Main::make));
        Out.p("escaped-instance", outcome(() -> ((Doomed) escaped).own()));
        Out.p("escaped-instance-reads-static", outcome(() -> ((Doomed) escaped).shared()));
        Out.p("subclass-that-finished", outcome(() -> Doomed.Child.value));
        Out.p("lambda", outcome(lambda));
        Out.p("handle", outcome(() -> handle.invoke()));
        Out.p("reflection", outcome(() -> Doomed.class.getDeclaredField("value").get(null)));
        Out.p("for-name", outcome(() -> Class.forName("Main$Doomed")));
        Out.p("array", outcome(() -> new Doomed[1].length));

        Out.p("slow", outcome(Main::readSlow));
        waiter.join();
        Out.p("slow-waiter", waiterSaw);
        Out.p("failing", outcome(Main::readFailing));
        waiter.join();
        Out.p("failing-waiter", waiterSaw);
    }
}
