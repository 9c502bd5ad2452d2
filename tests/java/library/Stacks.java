import static java.lang.StackWalker.Option.*;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.security.*;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;

/** StackWalker, stack traces, and the security manager's view of the stack. */
@SuppressWarnings("removal")
public class Stacks {
    static Object walk(Set<StackWalker.Option> options) {
        return StackWalker.getInstance(options).walk(frames -> frames.map(frame -> frame + "@" + frame.getByteCodeIndex()
            + frame.getDescriptor()).filter(text -> !text.contains("java.lang.invoke")).toList());
    }

    public static class Callee {
        public static Object look() {
            return List.of(walk(Set.of()), walk(Set.of(SHOW_REFLECT_FRAMES)), walk(Set.of(SHOW_HIDDEN_FRAMES)),
                StackWalker.getInstance(RETAIN_CLASS_REFERENCE).getCallerClass(), List.of(new Throwable().getStackTrace()),
                new Context().classes());
        }
    }

    static class Context extends SecurityManager {
        Object classes() { return List.of(getClassContext()); }
    }

    static class Initializer {
        static Object seen = Callee.look();
    }

    static Object descend(int depth) {
        return depth > 0 ? descend(depth - 1)
                         : List.of(StackWalker.getInstance().walk(frames -> frames.count()), new Error().getStackTrace().length);
    }

    static void otherThread() throws Exception {
        CountDownLatch end = new CountDownLatch(1);
        Thread other = new Thread(() -> Show.outcome(() -> { end.await(); return null; }, false));
        Show.value("new", other::getStackTrace);
        other.start();
        while (other.getState() != Thread.State.WAITING) Thread.sleep(1);
        Show.value("waiting", () -> List.of(Thread.getAllStackTraces().get(other)).stream().map(StackTraceElement::getMethodName).toList());
        end.countDown();
        other.join();
        Show.value("ended", other::getStackTrace);
    }

    static void permissions() {
        Permission permission = new RuntimePermission("exitVM.1"), other = new RuntimePermission("other");
        AccessControlContext nothing = new AccessControlContext(new ProtectionDomain[] {new ProtectionDomain(null, new Permissions())});
        PrivilegedAction<Object> check = () -> {
            AccessController.checkPermission(permission);
            return "granted";
        };
        Show.value("own", check::run);
        Show.action("not granted", () -> AccessController.checkPermission(other));
        Show.value("limited", () -> AccessController.doPrivileged(check, nothing));
        Show.value("restored", () -> AccessController.doPrivileged((PrivilegedAction<Object>) () -> AccessController.doPrivileged(check), nothing));
        System.setSecurityManager(new SecurityManager());
        Show.value("property", () -> System.getProperty("user.home"));
        Show.value("restricted package", () -> Class.forName("sun.misc.Unsafe"));
        Show.value("privileged library", () -> String.format("%tY", new java.util.Date(1L << 34)));
    }

    public static void main(String[] arguments) throws Throwable {
        Show.value("direct", Callee::look);
        Show.value("initializer", () -> Initializer.seen);
        Show.value("reflected", () -> Callee.class.getMethod("look").invoke(null));
        Show.value("handle", () -> MethodHandles.lookup().findStatic(Callee.class, "look", MethodType.methodType(Object.class)).invoke());
        for (int depth : new int[] {3, 4, 30, 1500}) Show.value("depth " + depth, () -> descend(depth));
        Show.value("escaped", () -> StackWalker.getInstance().walk(frames -> frames).count());
        Show.value("type", () -> StackWalker.getInstance(RETAIN_CLASS_REFERENCE).walk(frames -> frames.skip(1).findFirst()).get().getMethodType());
        Show.value("no caller", () -> StackWalker.getInstance().getCallerClass());
        otherThread();
        permissions();
    }
}
