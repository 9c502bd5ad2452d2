/** Ends in the way that its argument names. */
public class Endings {
    static native void missing(int[] numbers, String text);

    static void fail() throws Exception {
        try {
            Endings.class.getDeclaredMethod("missing", int[].class, String.class).invoke(null, null, null);
        } catch (ReflectiveOperationException cause) {
            throw new IllegalStateException("wrapped", cause);
        }
    }

    public static void main(String[] args) throws Exception {
        Runtime runtime = Runtime.getRuntime();
        Thread hook = new Thread(() -> Show.show("hook"));
        runtime.addShutdownHook(hook);
        Thread main = Thread.currentThread(), daemon = new Thread(() -> {
            while (true) Thread.onSpinWait();
        });
        daemon.setDaemon(true);
        daemon.start();
        Show.show("ending", args[0]);
        switch (args[0]) {
            case "return" -> Show.start(() -> {
                main.join();
                Show.show("outlived main");
            });
            case "exit" -> System.exit(259);
            case "exit-elsewhere" -> Show.start(() -> System.exit(5)).join();
            case "halt" -> runtime.halt(7);
            case "throw" -> fail();
            case "halt-in-hook" -> {
                runtime.removeShutdownHook(hook);
                runtime.addShutdownHook(new Thread(() -> runtime.halt(9)));
                System.exit(1);
            }
            case "throw-in-hook" -> runtime.addShutdownHook(new Thread(() -> runtime.addShutdownHook(hook), "late"));
            case "signal" -> {
                new ProcessBuilder("sh", "-c", "kill -TERM $PPID").start();
                Thread.sleep(Long.MAX_VALUE);
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
