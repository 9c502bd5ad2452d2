import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.concurrent.locks.LockSupport;

/** Thread.suspend, resume and stop, on a thread that is not running Java code at the time. */
@SuppressWarnings({"deprecation", "removal"})
public class Control {
    static final Object lock = new Object();
    static volatile boolean went, spinning;

    static Thread paused(Thread.State state, Show.Action pause) throws Exception {
        went = false;
        return Show.await(Show.start(() -> {
            pause.run();
            went = true;
        }), state);
    }

    static void finish(String label, Thread suspended) throws Exception {
        Thread.sleep(30);
        Show.show(label + ": went on while suspended", went);
        suspended.resume();
        suspended.join();
        Show.show(label + ": went on afterwards", went);
    }

    static void waitOnce() throws InterruptedException {
        synchronized (lock) {
            lock.wait();
            went = true;
        }
    }

    static void enter() {
        synchronized (lock) {
            went = true;
        }
    }

    static void notifyLock() {
        synchronized (lock) {
            lock.notify();
        }
    }

    static void suspendedThreadsStay() throws Exception {
        Thread thread = paused(Thread.State.WAITING, LockSupport::park);
        thread.suspend();
        LockSupport.unpark(thread);
        finish("park", thread);

        thread = paused(Thread.State.TIMED_WAITING, () -> {
            try {
                Thread.sleep(1 << 30);
            } catch (InterruptedException expected) {
                went = true;
            }
        });
        thread.suspend();
        thread.interrupt();
        finish("sleep", thread);

        Pipe pipe = Pipe.open();
        thread = paused(Thread.State.RUNNABLE, () -> pipe.source().read(ByteBuffer.allocate(1)));
        for (Thread reader = thread; !isReading(reader);) Thread.sleep(1);
        thread.suspend();
        pipe.sink().write(ByteBuffer.allocate(1));
        finish("read", thread);
    }

    static boolean isReading(Thread thread) {
        StackTraceElement[] frames = thread.getStackTrace();
        return frames.length > 0 && frames[0].getMethodName().equals("read0");
    }

    static void suspendedThreadsTakeNoMonitor() throws Exception {
        Thread thread = paused(Thread.State.WAITING, Control::waitOnce);
        thread.suspend();
        notifyLock();
        Thread.sleep(30);
        notifyLock();
        finish("wait", thread);

        Thread behind;
        synchronized (lock) {
            thread = paused(Thread.State.BLOCKED, Control::enter);
            behind = Show.await(Show.start(Control::notifyLock), Thread.State.BLOCKED);
            thread.suspend();
        }
        behind.join();
        finish("enter", thread);
    }

    static void resumeEndsNoWait() throws Exception {
        Thread thread = paused(Thread.State.WAITING, Control::waitOnce);
        thread.suspend();
        thread.resume();
        Thread.sleep(30);
        Show.show("woken by resume", went);
        notifyLock();
        thread.join();
    }

    static void stopIn(String label, Thread.State state, Show.Action pause) throws Exception {
        spinning = false;
        Thread thread = Show.await(Show.start(() -> {
            try {
                pause.run();
            } catch (ThreadDeath expected) {
                Show.show(label + ": stopped, and interrupted", Thread.interrupted());
            }
        }), state);
        if (state == Thread.State.RUNNABLE) Show.await(() -> spinning);
        thread.stop();
        thread.join();
    }

    static void stopInterrupts() throws Exception {
        stopIn("sleep", Thread.State.TIMED_WAITING, () -> Thread.sleep(1 << 30));
        stopIn("wait", Thread.State.WAITING, Control::waitOnce);
        stopIn("park", Thread.State.WAITING, LockSupport::park);
        stopIn("loop", Thread.State.RUNNABLE, () -> {
            while (true) spinning = true;
        });
    }

    public static void main(String[] args) throws Exception {
        suspendedThreadsStay();
        suspendedThreadsTakeNoMonitor();
        resumeEndsNoWait();
        stopInterrupts();
    }
}
