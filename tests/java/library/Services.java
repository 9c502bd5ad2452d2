import java.lang.management.*;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.locks.ReentrantLock;
import sun.misc.Signal;

/** The platform MXBeans, signals and assertion switches. */
public class Services {
    static class Quiet {}

    static void start(String name, Show.Action action) {
        Thread thread = new Thread(() -> Show.action(name, action), name);
        thread.setDaemon(true);
        thread.start();
    }

    static void deadlocks() throws Exception {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        Show.value("none", threads::findDeadlockedThreads);
        CyclicBarrier both = new CyclicBarrier(2);
        ReentrantLock lock = new ReentrantLock();
        start("first", () -> { synchronized (both) { both.await(); lock.lock(); } });
        start("second", () -> { lock.lock(); both.await(); synchronized (both) { lock.unlock(); } });
        while (threads.findDeadlockedThreads() == null) Thread.sleep(1);
        Show.value("monitors only", threads::findMonitorDeadlockedThreads);
        Show.value("deadlock", () -> Show.sorted(Arrays.stream(threads.getThreadInfo(threads.findDeadlockedThreads(), true, true))
            .map(info -> List.of(info.getThreadName(), info.getThreadState(), info.getLockInfo().getClassName(), info.getLockOwnerName(),
                info.getLockedSynchronizers().length,
                Arrays.stream(info.getLockedMonitors()).map(held -> held.getLockedStackFrame().getLineNumber()).toList())).toArray()));
        Show.value("own", () -> threads.getThreadInfo(Thread.currentThread().getId(), 1).getStackTrace()[0].getMethodName());
        Show.value("absent", () -> threads.getThreadInfo(1 << 30));
        Show.value("all", () -> threads.dumpAllThreads(false, false).length == threads.getThreadCount());
        Show.value("counts", () -> threads.getPeakThreadCount() > threads.getDaemonThreadCount() && threads.getCurrentThreadCpuTime() > 0);
    }

    static void beans() {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        Show.value("runtime", () -> List.of(runtime.getPid() == ProcessHandle.current().pid(), runtime.getInputArguments().contains("-ea"),
            runtime.getUptime() > 0, runtime.getStartTime() <= System.currentTimeMillis(), runtime.getSpecVersion()));
        Show.value("memory", () -> ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() > 0);
        System.gc();
        Show.value("collections", () -> ManagementFactory.getGarbageCollectorMXBeans().stream().anyMatch(bean -> bean.getCollectionCount() > 0));
        Show.value("classes", () -> ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() > 400);
        Show.value("system", () -> ManagementFactory.getOperatingSystemMXBean().getAvailableProcessors());
        Show.value("server", () -> ManagementFactory.getPlatformMBeanServer()
            .getAttribute(new javax.management.ObjectName(ManagementFactory.RUNTIME_MXBEAN_NAME), "SpecVersion"));
    }

    static void signals() throws Exception {
        CountDownLatch arrived = new CountDownLatch(1);
        Signal.handle(new Signal("WINCH"), signal -> arrived.countDown());
        Signal.raise(new Signal("WINCH"));
        arrived.await();
        for (String name : List.of("USR1", "SEGV", "KILL", "QUIT", "NONE"))
            Show.value(name, () -> Signal.handle(new Signal(name), signal -> {}));
    }

    public static void main(String[] arguments) throws Exception {
        for (Class<?> type : List.of(Services.class, Quiet.class, String.class, List.class, CountDownLatch.class, int.class, java.sql.Date.class))
            Show.value("assertions in " + type, type::desiredAssertionStatus);
        Services.class.getClassLoader().setClassAssertionStatus("Other", true);
        Show.value("from the directives", () -> List.of(Services.class.desiredAssertionStatus(), Quiet.class.desiredAssertionStatus()));
        beans();
        signals();
        deadlocks();
    }
}
