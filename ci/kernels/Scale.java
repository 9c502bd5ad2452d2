import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

/** Scale heap MEGABYTES, or Scale threads COUNT: work that grows in step with the number. */
public class Scale {
    /** Keeps about that much alive, in nodes of 32 bytes, and replaces all of it once. */
    static long heap(int megabytes) {
        Allocation.Node[] live = new Allocation.Node[8 * megabytes];
        for (int i = 0; i < 2 * live.length; i++) live[i % live.length] = Allocation.tree(11);
        return (long) live.length * live[0].count();
    }

    static long threads(int count) throws InterruptedException {
        Phaser phaser = new Phaser(count);
        AtomicLong total = new AtomicLong();
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            threads[i] = new Thread(() -> {
                for (int round = 0; round < 20; round++) {
                    total.addAndGet(Allocation.tree(8).count());
                    phaser.arriveAndAwaitAdvance();
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
        return total.get();
    }

    public static void main(String[] arguments) throws InterruptedException {
        int size = Integer.parseInt(arguments[1]);
        System.out.println(arguments[0].equals("heap") ? heap(size) : threads(size));
    }
}
