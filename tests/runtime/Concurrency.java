import java.util.ArrayList;
import java.util.List;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Exchanger;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.RecursiveTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;

/** java.util.concurrent, and threads that wait for each other by spinning. */
public class Concurrency {
    static int counter;
    static volatile int turn;

    static void together(int count, Show.Action action) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) threads.add(Show.start(action));
        for (Thread thread : threads) thread.join();
    }

    static void count(String label, Show.Action acquire, Show.Action release) throws InterruptedException {
        counter = 0;
        together(3, () -> {
            for (int i = 0; i < 300; i++) {
                acquire.run();
                int seen = counter;
                if (i % 50 == 0) Thread.yield();
                counter = seen + 1;
                release.run();
            }
        });
        Show.show(label, counter);
    }

    static void locks() throws InterruptedException {
        for (Lock lock : List.of(new ReentrantLock(), new ReentrantLock(true), new StampedLock().asWriteLock(),
                                 new ReentrantReadWriteLock().writeLock()))
            count(lock.getClass().getSimpleName(), lock::lock, lock::unlock);
        Semaphore semaphore = new Semaphore(1);
        count("semaphore", semaphore::acquire, semaphore::release);
        AtomicInteger taken = new AtomicInteger();
        count("spin lock", () -> {
            while (!taken.compareAndSet(0, 1)) Thread.onSpinWait();
        }, () -> taken.set(0));
    }

    static void takeTurns(int parity) {
        for (int i = parity; i < 200; i += 2) {
            while (turn != i) {}
            turn++;
        }
    }

    static void meetings() throws Exception {
        Thread partner = Show.start(() -> takeTurns(1));
        takeTurns(0);
        partner.join();
        Exchanger<String> exchanger = new Exchanger<>();
        SynchronousQueue<String> queue = new SynchronousQueue<>();
        Show.start(() -> queue.put(exchanger.exchange("theirs")));
        Show.show("exchanged", exchanger.exchange("mine"), queue.take(), queue.poll(1, TimeUnit.MILLISECONDS));
        Phaser phaser = new Phaser(3);
        together(3, () -> {
            for (int i = 0; i < 20; i++) phaser.arriveAndAwaitAdvance();
        });
        Show.show("phases", phaser.getPhase(), turn);
    }

    static class Sum extends RecursiveTask<Integer> {
        final int depth;

        Sum(int depth) { this.depth = depth; }

        @Override
        protected Integer compute() {
            if (depth == 0) return 1;
            var other = new Sum(depth - 1).fork();
            return new Sum(depth - 1).compute() + other.join();
        }
    }

    static void executors() throws Exception {
        Show.show("fork and join", new Sum(8).fork().get());
        ExecutorService pool = Executors.newCachedThreadPool();
        CountDownLatch running = new CountDownLatch(1);
        Future<?> parked = pool.submit(() -> {
            running.countDown();
            while (!Thread.interrupted()) LockSupport.park(pool);
        });
        running.await();
        Show.value("too slow", () -> parked.get(1, TimeUnit.MILLISECONDS));
        Show.show("cancelled", parked.cancel(true), pool.shutdownNow(), pool.awaitTermination(1, TimeUnit.HOURS));
        Show.value("timed out", () -> new CompletableFuture<>().orTimeout(2, TimeUnit.MILLISECONDS).get());
        CountDownLatch ticks = new CountDownLatch(3);
        new Timer(true).schedule(new TimerTask() {
            @Override public void run() { ticks.countDown(); }
        }, 1, 1);
        ticks.await();
    }

    public static void main(String[] args) throws Exception {
        locks();
        meetings();
        executors();
    }
}
