import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;

@SuppressWarnings({"deprecation", "removal"})
public class Threads {
    static volatile boolean started, done;
    static volatile long spins;

    static void spin() {
        started = true;
        while (!done) spins++;
    }

    static Thread startSpinning() throws Exception {
        started = done = false;
        Thread thread = Show.start(Threads::spin);
        Show.await(() -> started);
        return thread;
    }

    static void anotherThreadsStack() throws Exception {
        Thread thread = startSpinning();
        Show.show("top frame", thread.getStackTrace()[0].getMethodName());
        Show.show("listed", Thread.getAllStackTraces().containsKey(thread));
        thread.suspend();
        long before = spins;
        Thread.sleep(5);
        Show.show("suspended", spins == before);
        thread.resume();
        Show.await(() -> spins != before);
        done = true;
        thread.join();
        Show.show("frames after the end", thread.getStackTrace().length);
    }

    static void stop() throws Exception {
        for (Thread thread : List.of(startSpinning(),
                                     Show.await(Show.start(() -> Thread.sleep(1 << 30)), Thread.State.TIMED_WAITING))) {
            thread.stop();
            thread.join();
        }
        Show.attempt("stop oneself", () -> Thread.currentThread().stop());
    }

    static void uncaught() throws Exception {
        Thread thread = new Thread(() -> {
            throw new IllegalStateException("lost");
        }, "doomed");
        thread.setUncaughtExceptionHandler((who, what) -> {
            Show.show("handler", who.getName(), who.isAlive(), what);
            throw new Error("from the handler");
        });
        thread.start();
        thread.join();
    }

    static void concurrentLibrary() throws Exception {
        BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(2);
        Show.start(() -> {
            for (int i = 0; i < 300; i++) queue.put(i);
        });
        int hash = 0;
        for (int i = 0; i < 300; i++) hash = 31 * hash + queue.take();
        Show.show("queue", hash);
        ConcurrentHashMap<Long, LongAdder> counts = new ConcurrentHashMap<>();
        LongStream.range(0, 3000).parallel().forEach(n -> counts.computeIfAbsent(n % 3, k -> new LongAdder()).add(n));
        Show.show("parallel stream", counts);
        Show.value("future", () -> CompletableFuture.supplyAsync(() -> 1 / counts.size() / 0).get());
    }

    static void many(int count) throws Exception {
        CyclicBarrier barrier = new CyclicBarrier(count, System::gc);
        CountDownLatch intact = new CountDownLatch(count);
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int id = i;
            threads.add(Show.start(() -> {
                int[] mine = {id};
                barrier.await();
                if (mine[0] == id) intact.countDown();
            }));
        }
        for (Thread thread : threads) thread.join();
        Show.show("threads that lost their locals", intact.getCount());
    }

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        Show.show("main", main, main.isDaemon(), main.getState(), main.getThreadGroup().getParent().getName());
        anotherThreadsStack();
        stop();
        uncaught();
        concurrentLibrary();
        many(Arrays.stream(args).mapToInt(Integer::parseInt).findFirst().orElse(50));
    }
}
