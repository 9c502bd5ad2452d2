/** Past the merge of a conditional, a pattern variable is unusable, while its value lives on as an operand. */
public class Main {
    static volatile boolean done;
    static Object garbage;
    static int stale;

    static int collect() {
        garbage = null;
        System.gc();
        for (int i = 0; i < 200; i++) garbage = new long[] {-1, -1, -1, -1};
        return 0;
    }

    static String first(Object value, int ignored) {
        return String.valueOf(value);
    }

    static String acrossCall(Object value) {
        return first(value instanceof StringBuilder text ? text : "other", collect());
    }

    static void acrossThreadSwitch(Object value, int rounds) {
        for (int i = 0; i < rounds; i++) {
            if ((!(value instanceof int[] numbers) ? null : numbers) != value) stale++;
            value = new int[1];
        }
    }

    public static void main(String[] arguments) {
        for (int i = 0; i < 3; i++) {
            garbage = new int[100];
            System.out.println(acrossCall(new StringBuilder("kept")));
        }
        new Thread(() -> {
            for (int i = 0; i < 20; i++) {
                System.gc();
                Thread.yield();
            }
            done = true;
        }).start();
        for (int i = 0; !done && i < 1000; i++) acrossThreadSwitch(new int[1], 100 + i % 7);
        System.out.println("stale " + stale);
    }
}
