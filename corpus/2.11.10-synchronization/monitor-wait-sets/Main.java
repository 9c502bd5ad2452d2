import java.util.concurrent.atomic.AtomicInteger;

/** Monitors between threads. Each step waits for a state, so that no result depends on the scheduler. */
public class Main {
    static final Object lock = new Object();
    static final AtomicInteger woken = new AtomicInteger();
    static int tickets, count;
    static volatile String seen;

    static Thread startUntil(Thread.State state, Runnable work) {
        Thread thread = new Thread(work);
        thread.start();
        await(thread, state);
        return thread;
    }

    static void await(Thread thread, Thread.State state) {
        while (thread.getState() != state) Thread.yield();
    }

    static void waitForTicket() {
        synchronized (lock) {
            synchronized (lock) {
                try {
                    while (tickets == 0) lock.wait();
                    tickets--;
                    woken.incrementAndGet();
                } catch (InterruptedException e) {
                    seen = "holds " + Thread.holdsLock(lock) + ", flag " + Thread.interrupted();
                }
            }
        }
    }

    static synchronized void add() { count = slowly(count) + 1; }

    static int slowly(int value) {
        if (value % 64 == 0) Thread.yield();
        return value;
    }

    public static void main(String[] arguments) throws Exception {
        Thread first = startUntil(Thread.State.WAITING, Main::waitForTicket);
        Thread second = startUntil(Thread.State.WAITING, Main::waitForTicket);
        synchronized (lock) {
            System.gc();
            tickets = 1;
            lock.notify();
            first.interrupt();
            await(first, Thread.State.BLOCKED);
            Out.p("before-release", woken.get() + " " + seen);
        }
        first.join();
        while (woken.get() == 0) Thread.yield();
        second.interrupt();
        second.join();
        Out.p("notification-is-not-lost", woken.get());
        Out.p("interrupted-waiter", seen);

        Thread blocked;
        synchronized (lock) {
            blocked = startUntil(Thread.State.BLOCKED, () -> {
                synchronized (lock) {
                    seen = "flag " + Thread.interrupted();
                }
            });
            blocked.interrupt();
        }
        blocked.join();
        Out.p("entry-is-not-interrupted", seen);

        Thread.currentThread().interrupt();
        waitForTicket();
        Out.p("interrupted-before-waiting", seen);

        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> seen = "holds " + Thread.holdsLock(lock));
        startUntil(Thread.State.TERMINATED, () -> {
            synchronized (lock) {
                throw new IllegalStateException();
            }
        });
        Out.p("uncaught-exception", seen);

        Thread[] adders = new Thread[4];
        for (int i = 0; i < adders.length; i++) {
            (adders[i] = new Thread(() -> { for (int n = 0; n < 2000; n++) add(); })).start();
        }
        for (Thread adder : adders) adder.join();
        Out.p("mutual-exclusion", count);
    }
}
