import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;

/** Threads that load, link and initialise the same thing at once. Barriers make each race certain. */
public class Races {
    static final int THREADS = 3;
    static final CyclicBarrier ALL = new CyclicBarrier(THREADS);
    static final AtomicInteger CALLS = new AtomicInteger();

    /** Prints the distinct outcomes, since which thread gets which is a matter of chance. */
    static void race(String label, Show.Value value) throws Exception {
        CALLS.set(0);
        Set<String> outcomes = new ConcurrentSkipListSet<>();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) threads.add(new Thread(() -> outcomes.add(Show.outcome(value, false))));
        threads.forEach(Thread::start);
        for (Thread thread : threads) thread.join();
        Show.print(label, outcomes + " after " + CALLS + " calls");
    }

    /** Lets every thread define the class Wanted, without a lock. */
    static class Parallel extends ClassLoader {
        static { registerAsParallelCapable(); }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.equals("Wanted")) return super.loadClass(name, resolve);
            CALLS.incrementAndGet();
            Show.outcome(ALL::await, false);
            byte[] bytes = new Lab.Draft(ACC_PUBLIC, name, Lab.OBJECT).toByteArray();
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    static final Set<Object> SEEN = ConcurrentHashMap.newKeySet();

    public static Object bootstrap(MethodHandles.Lookup lookup, String name, TypeDescriptor type) throws Exception {
        Object value = CALLS.incrementAndGet();
        ALL.await();
        if (name.equals("fails")) throw new IllegalStateException();
        return type instanceof Class ? value : new ConstantCallSite(MethodHandles.constant(Object.class, value));
    }

    static void bootstraps() throws Exception {
        Handle bootstrap = new Handle(H_INVOKESTATIC, "Races", "bootstrap",
            "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/TypeDescriptor;)Ljava/lang/Object;", false);
        for (String name : List.of("works", "fails"))
            for (boolean isSite : new boolean[] {true, false}) {
                Lab lab = new Lab();
                lab.add("User").runs(code -> {
                    if (isSite) code.visitInvokeDynamicInsn(name, Lab.GIVES_OBJECT, bootstrap);
                    else code.visitLdcInsn(new ConstantDynamic(name, "Ljava/lang/Object;", bootstrap));
                });
                lab.get("User");
                SEEN.clear();
                race(name + " " + isSite, () -> {
                    try {
                        SEEN.add(lab.run("User"));
                    } catch (BootstrapMethodError error) {
                        SEEN.add("failed");
                    }
                    return null;
                });
                Show.value("one result", SEEN::size);
            }
    }

    static int slowly(int result) {
        CALLS.incrementAndGet();
        Show.outcome(() -> { Thread.sleep(30); return null; }, false);
        return 42 / result;
    }

    static class Slow { static int value = slowly(1); }

    static class Failing { static int value = slowly(0); }

    static class SlowParent { static int value = slowly(1); }

    static class Child extends SlowParent { static int own = value + 1; }

    interface SlowFace { int VALUE = slowly(1); default int get() { return VALUE; } }

    static class ByHandle { static int value = slowly(1); static int get() { return value; } }

    /** A second thread waits even for a call site or an instance that the initialiser has already used. */
    static class Escapes {
        static int value;
        static final FutureTask<Integer> READ = new FutureTask<>(new Reader());

        static {
            read();
            new Thread(READ).start();
            value = slowly(1);
        }

        static int get() { return value; }
    }

    static int read() { return Escapes.get() + Escapes.value; }

    static class Reader implements Callable<Integer> {
        public Integer call() { return read(); }
    }

    public static void main(String[] arguments) throws Exception {
        Parallel parallel = new Parallel();
        race("parallel definitions", () -> Class.forName("Wanted", false, parallel));
        Lab lab = new Lab();
        lab.add("Wanted");
        race("locked loader", () -> lab.get("Wanted"));
        bootstraps();
        race("initialiser", () -> Slow.value);
        race("failing initialiser", () -> Failing.value);
        race("superclass", () -> Child.own);
        race("superinterface", () -> new SlowFace() {}.get());
        MethodHandle get = MethodHandles.lookup().findStatic(ByHandle.class, "get", MethodType.methodType(int.class));
        race("handle", () -> get.invoke());
        Show.value("escaped", () -> Escapes.READ.get());
    }
}
