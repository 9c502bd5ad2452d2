import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

class Locks {
    private long count;

    synchronized void add(int amount) { count += amount; }

    public static long monitors(int round) {
        Locks counter = new Locks();
        Object guard = new Object();
        StringBuffer buffer = new StringBuffer();
        for (int i = 0; i < 500_000; i++) {
            counter.add(round);
            synchronized (guard) {
                counter.count ^= i;
            }
            if ((i & 7) == 0) buffer.append('x');
        }
        return counter.count + buffer.length();
    }

    public static long concurrent(int round) throws InterruptedException {
        Lock lock = new ReentrantLock();
        AtomicLong total = new AtomicLong(round);
        ConcurrentMap<Integer, Integer> map = new ConcurrentHashMap<>();
        Locks counter = new Locks();
        Thread[] threads = new Thread[2];
        for (int t = 0; t < threads.length; t++) {
            threads[t] = new Thread(() -> {
                for (int i = 0; i < 25_000; i++) {
                    lock.lock();
                    try {
                        counter.count++;
                    } finally {
                        lock.unlock();
                    }
                    total.incrementAndGet();
                    map.merge(i & 255, 1, Integer::sum);
                }
            });
            threads[t].start();
        }
        for (Thread thread : threads) thread.join();
        return total.get() + counter.count + map.get(7);
    }
}
