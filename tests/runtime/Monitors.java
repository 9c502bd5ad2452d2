import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

public class Monitors {
    static final Object lock = new Object();
    static volatile boolean flag;
    static int counter;

    static synchronized void increment() {
        int seen = counter;
        if (seen % 997 == 0) Thread.yield();
        counter = seen + 1;
    }

    static void exclusion() throws Exception {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 4; i++) threads.add(Show.start(() -> {
            for (int j = 0; j < 5000; j++) increment();
        }));
        for (Thread thread : threads) thread.join();
        Show.show("exclusion", counter);
    }

    /** The other thread holds the lock all but a moment of the time. */
    static void noStarvation() throws Exception {
        counter = 0;
        Thread hog = Show.start(() -> {
            while (true) {
                synchronized (lock) {
                    if (counter == 5) return;
                    Thread.yield();
                }
            }
        });
        for (int i = 0; i < 5; i++) {
            Thread.yield();
            synchronized (lock) {
                counter++;
            }
        }
        hog.join();
    }

    static void misuse() {
        Show.attempt("wait without the lock", lock::wait);
        Show.attempt("notify without the lock", lock::notify);
        Show.attempt("notifyAll without the lock", lock::notifyAll);
        Show.attempt("negative wait", () -> lock.wait(-1));
        Show.attempt("negative sleep", () -> Thread.sleep(-1));
        Show.attempt("second start", () -> Thread.currentThread().start());
        Show.attempt("holdsLock(null)", () -> Thread.holdsLock(null));
    }

    static void waitRestoresEveryEntry() throws Exception {
        int hash = lock.hashCode();
        Thread waiter = Show.start(() -> {
            synchronized (lock) {
                synchronized (lock) {
                    while (!flag) lock.wait();
                }
                Show.show("still held", Thread.holdsLock(lock), hash == lock.hashCode());
            }
            Show.show("released", Thread.holdsLock(lock), hash == lock.hashCode());
        });
        Show.await(waiter, Thread.State.WAITING);
        System.gc();
        synchronized (lock) {
            flag = true;
            lock.notify();
            Show.show("notified", Show.await(waiter, Thread.State.BLOCKED).getState());
        }
        waiter.join();
        Show.show("ended", waiter.getState(), waiter.isAlive(), waiter.getThreadGroup());
    }

    static void interrupt(String label, Thread.State state, Show.Action pause) throws Exception {
        Show.Action report = () -> {
            Show.attempt(label, pause);
            Show.show(label + " leaves the status", Thread.interrupted());
        };
        Thread thread = Show.await(Show.start(report), state);
        thread.interrupt();
        thread.join();
        Thread.currentThread().interrupt();
        Show.attempt(label, report);
    }

    static void waitFor(long millis) throws InterruptedException {
        synchronized (lock) {
            while (true) lock.wait(millis);
        }
    }

    static void interrupts() throws Exception {
        interrupt("sleep", Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE));
        interrupt("wait", Thread.State.WAITING, () -> waitFor(0));
        interrupt("timed wait", Thread.State.TIMED_WAITING, () -> waitFor(Long.MAX_VALUE));
        interrupt("join", Thread.State.WAITING, () -> Thread.currentThread().join());
        interrupt("park", Thread.State.WAITING, () -> {
            while (!Thread.currentThread().isInterrupted()) LockSupport.park();
        });
        interrupt("timed park", Thread.State.TIMED_WAITING, () -> {
            while (!Thread.currentThread().isInterrupted()) LockSupport.parkNanos(Long.MAX_VALUE);
        });
        Thread blocked;
        synchronized (lock) {
            blocked = Show.start(() -> {
                synchronized (lock) {
                    Show.show("entered despite an interrupt", Thread.interrupted());
                }
            });
            Show.await(blocked, Thread.State.BLOCKED).interrupt();
        }
        blocked.join();
    }

    static void timeouts() throws Exception {
        long start = System.nanoTime();
        Thread.sleep(20);
        Show.show("slept long enough", System.nanoTime() - start >= 20_000_000);
        synchronized (lock) {
            lock.wait(1, 1);
        }
        LockSupport.unpark(Thread.currentThread());
        LockSupport.park();
        LockSupport.parkUntil(0);
        LockSupport.parkUntil(Long.MIN_VALUE);
        LockSupport.parkUntil(System.currentTimeMillis() + 2);
        Show.show("every pause ended");
    }

    public static void main(String[] args) throws Exception {
        exclusion();
        noStarvation();
        misuse();
        waitRestoresEveryEntry();
        interrupts();
        timeouts();
    }
}
