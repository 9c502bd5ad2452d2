/** Prints the order in which three threads happened to take their steps. */
public class Race {
    public static void main(String[] args) throws Exception {
        StringBuffer order = new StringBuffer();
        Thread[] threads = new Thread[3];
        for (int i = 0; i < threads.length; i++) {
            int id = i;
            threads[i] = Show.start(() -> {
                for (int step = 0; step < 2000; step++) order.append(id);
            });
        }
        for (Thread thread : threads) thread.join();
        System.out.println(order);
        System.err.println(java.util.Set.of(1, 2, 3, 4, 5, 6, 7, 8, 9) + " " + new Object().hashCode());
    }
}
