import java.util.concurrent.*;

/** Threads that spend their time waiting for each other. */
class HandOvers {
    private int turn;

    private synchronized void take(int parity, int count) {
        try {
            for (int i = 0; i < count; i++) {
                while (turn % 2 != parity) wait();
                turn++;
                notifyAll();
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    public static long notifying(int round) throws InterruptedException {
        HandOvers table = new HandOvers();
        Thread partner = new Thread(() -> table.take(1, 3000));
        partner.start();
        table.take(0, 3000);
        partner.join();
        return table.turn + round;
    }

    public static long executor(int round) throws InterruptedException, ExecutionException {
        ExecutorService pool = Executors.newFixedThreadPool(4);
        long total = 0;
        for (int i = 0; i < 2000; i++) {
            int task = i;
            total += pool.submit(() -> task * round).get();
        }
        pool.shutdown();
        return total;
    }
}
