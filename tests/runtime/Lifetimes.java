import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** What a thread shows before it starts, while it waits and after it ends. */
@SuppressWarnings({"deprecation", "removal"})
public class Lifetimes {
    static final Object lock = new Object();
    static final InheritableThreadLocal<String> inherited = new InheritableThreadLocal<>();
    static volatile boolean initializing, proceed;

    static void describe(String label, Thread thread) {
        Show.show(label, thread, thread.getState(), thread.isAlive(), thread.isInterrupted(), thread.isDaemon(),
                  thread.getStackTrace().length);
    }

    static void stages() throws Exception {
        inherited.set("from main");
        Thread thread = new Thread(() -> Show.show("inside", Thread.currentThread().isInterrupted(), inherited.get()));
        thread.setPriority(Thread.MAX_PRIORITY);
        thread.join();
        thread.interrupt();
        LockSupport.unpark(thread);
        describe("new", thread);
        thread.start();
        thread.join();
        thread.stop();
        thread.resume();
        describe("ended", thread);
        Show.attempt("restart", thread::start);
        Show.attempt("daemon while alive", () -> Thread.currentThread().setDaemon(true));
        Thread stillborn = new Thread(() -> Show.show("ran although stopped"));
        stillborn.stop();
        stillborn.start();
        stillborn.join();
    }

    static void groups() throws Exception {
        ThreadGroup group = new ThreadGroup("workers") {
            @Override
            public void uncaughtException(Thread thread, Throwable thrown) {
                Show.show("the group hears", thread.getName(), thrown, activeCount(), Thread.holdsLock(lock));
            }
        };
        Thread thread = new Thread(group, () -> {
            synchronized (lock) {
                while (!Thread.currentThread().isInterrupted()) LockSupport.park();
                throw new AssertionError("left");
            }
        });
        thread.start();
        Show.show("active", group.activeCount(), Thread.activeCount());
        group.interrupt();
        thread.join();
        Show.show("active afterwards", group.activeCount());
        Thread loud = new Thread(() -> lock.notify(), "loud");
        loud.start();
        loud.join();
    }

    static void whereItWaits(Thread.State state, Show.Action pause) throws Exception {
        Thread thread = Show.await(Show.start(pause), state);
        Show.show("waits in", Arrays.stream(thread.getStackTrace()).limit(2).map(frame -> frame.getMethodName() + ":"
                + frame.getLineNumber()).toList(), LockSupport.getBlocker(thread) != null);
        thread.setName("renamed");
        thread.interrupt();
        if (state != Thread.State.BLOCKED) thread.join();
    }

    static synchronized void enterMethod() {}

    static void stacks() throws Exception {
        whereItWaits(Thread.State.TIMED_WAITING, () -> Thread.sleep(1 << 30));
        whereItWaits(Thread.State.WAITING, new CountDownLatch(1)::await);
        synchronized (Lifetimes.class) {
            whereItWaits(Thread.State.BLOCKED, () -> enterMethod());
        }
    }

    static class Slow {
        static int value;

        static {
            initializing = true;
            while (!proceed) Thread.yield();
            value = 1 / value;
        }
    }

    static void initialization() throws Exception {
        Thread first = Show.start(() -> {
            try {
                Slow.value++;
            } catch (ExceptionInInitializerError expected) {
            }
        });
        Show.await(() -> initializing);
        Thread second = Show.start(() -> {
            Show.attempt("second", () -> Slow.value++);
            Show.show("an interrupt outlasts the wait", Thread.interrupted());
        });
        Thread.sleep(5);
        second.interrupt();
        Show.show("waiting for a class counts as", second.getState());
        proceed = true;
        first.join();
        second.join();
    }

    static void notifyWakesTheOldest() throws Exception {
        Thread[] waiters = new Thread[3];
        for (int i = 0; i < waiters.length; i++) {
            waiters[i] = Show.await(Show.start(() -> {
                synchronized (lock) {
                    lock.wait();
                }
            }), Thread.State.WAITING);
        }
        for (Thread waiter : waiters) {
            synchronized (lock) {
                lock.notify();
                Show.show("notified", Arrays.stream(waiters).map(Thread::getState).toList());
            }
            waiter.join();
        }
    }

    public static void main(String[] args) throws Exception {
        stages();
        groups();
        initialization();
        notifyWakesTheOldest();
        stacks();
    }
}
