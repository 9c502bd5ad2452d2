import java.lang.management.ManagementFactory;
import java.util.concurrent.locks.LockSupport;

/** Only a throwable's trace is cut off. Every other list of frames is as long as the stack. */
@SuppressWarnings("removal")
public class Depths extends SecurityManager {
    static volatile boolean arrived, seen;

    static void descend(int depth) {
        if (depth > 0) {
            descend(depth - 1);
            return;
        }
        Show.show("throwable", new Throwable().getStackTrace().length);
        Show.show("class context", new Depths().getClassContext().length);
        for (arrived = true; !seen;) LockSupport.park();
    }

    public static void main(String[] args) throws Exception {
        int depth = args.length > 0 ? Integer.parseInt(args[0]) : 2000;
        Thread deep = new Thread(null, () -> descend(depth), "deep", (1 << 20) + 200L * depth);
        deep.start();
        Show.await(() -> arrived);
        Show.await(deep, Thread.State.WAITING);
        Show.show("from another thread", deep.getStackTrace().length);
        Show.show("from the bean", ManagementFactory.getThreadMXBean().getThreadInfo(deep.getId(), Integer.MAX_VALUE)
                .getStackTrace().length);
        seen = true;
        LockSupport.unpark(deep);
    }
}
