import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Passes tokens round a ring of threads, each linked to the next in another way. A lost wake-up stops it for ever. */
public class Turmoil {
    static final int THREADS = 12, TOKENS = 3;

    record Link(Show.Action send, Show.Action receive) {}

    static Link link(int kind) throws Exception {
        var queue = new LinkedBlockingQueue<Object>();
        var meeting = new SynchronousQueue<Object>();
        var count = new AtomicInteger();
        Pipe pipe = Pipe.open();
        return switch (kind) {
            case 0 -> new Link(() -> pipe.sink().write(ByteBuffer.allocate(1)), () -> pipe.source().read(ByteBuffer.allocate(1)));
            case 1 -> new Link(() -> queue.put(""), queue::take);
            case 2 -> new Link(() -> queue.put(""), () -> queue.poll(1, TimeUnit.DAYS));
            case 3 -> new Link(() -> meeting.put(""), meeting::take);
            default -> new Link(() -> {
                synchronized (count) {
                    count.incrementAndGet();
                    count.notify();
                }
            }, () -> {
                synchronized (count) {
                    while (count.get() == 0) count.wait();
                    count.decrementAndGet();
                }
            });
        };
    }

    static void dawdle(Random random) throws InterruptedException {
        switch (random.nextInt(40)) {
            case 0 -> LockSupport.parkNanos(random.nextInt(100_000));
            case 1 -> Show.start(Thread::yield).join();
            case 2, 3, 4 -> Thread.yield();
            case 5, 6, 7 -> new java.io.File(".").exists();
            case 8 -> new int[random.nextInt(200_000)].clone();
            default -> {}
        }
    }

    public static void main(String[] args) throws Exception {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 100;
        Random seeds = new Random(rounds);
        AtomicInteger passed = new AtomicInteger();
        Link[] links = new Link[THREADS];
        for (int i = 0; i < THREADS; i++) links[i] = link(i == 0 ? 1 : seeds.nextInt(5));
        for (int i = 0; i < TOKENS; i++) Show.attempt("start", links[0].send());
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) {
            Link in = links[i], out = links[(i + 1) % THREADS];
            Random random = new Random(seeds.nextLong());
            threads.add(Show.start(() -> {
                for (int round = 0; round < rounds; round++) {
                    in.receive().run();
                    dawdle(random);
                    passed.incrementAndGet();
                    out.send().run();
                }
            }));
        }
        for (Thread thread : threads) thread.join();
        Show.show("passed", passed);
    }
}
