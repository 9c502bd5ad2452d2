import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;

/** Uses what our VM leaves out. */
public class LeftOut {
    public static void main(String[] args) throws Exception {
        new ProcessBuilder("sh", "-c", "kill -QUIT $PPID").start().waitFor();
        Show.value("JFR", jdk.jfr.Recording::new);
        Show.attempt("heap dump", () -> ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .dumpHeap("heap.hprof", true));
        for (String part : new String[] {"ProgrammableInvoker", "ProgrammableUpcallHandler"})
            Show.value("foreign linker", () -> Class.forName("jdk.internal.foreign.abi." + part));
    }
}
