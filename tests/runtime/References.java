import java.io.InputStream;
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.WeakHashMap;
import java.util.concurrent.CountDownLatch;

@SuppressWarnings("deprecation")
public class References {
    static volatile Object revived;
    static volatile int finalized;

    static class Phoenix implements Cloneable {
        final int[] payload = {42};

        @Override
        protected void finalize() {
            finalized++;
            revived = this;
            throw new Error("ignored");
        }
    }

    public static class Unloadable {
        public static final Object self = new Unloadable();
    }

    static void roots() {
        Object held = new Object();
        Reference<Object> weak = new WeakReference<>(held);
        Show.show("held in a local", Show.collected(weak), weak.get() == held);
        {
            Object scoped = new Object();
            weak = new WeakReference<>(scoped);
        }
        int reusesTheSlot = 1;
        Show.show("slot reused", Show.collected(weak), reusesTheSlot);
        Show.show("soft with room to spare", Show.collected(new SoftReference<>(held)), held != null);
        Show.show("interned", Show.collected(new WeakReference<>(("dyn" + reusesTheSlot).intern())));
        Show.show("literal", Show.collected(new WeakReference<>("literal")));
    }

    static void levels() throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Object phoenix = new Phoenix();
        Reference<Object> weak = new WeakReference<>(phoenix, queue), phantom = new PhantomReference<>(phoenix, queue);
        phoenix = null;
        Show.show("weak goes before finalization", Show.collected(weak), queue.remove() == weak);
        Show.await(() -> revived != null);
        Show.show("revived", ((Phoenix) revived).payload[0], Show.collected(phantom));
        revived = null;
        Show.await(() -> Show.collected(phantom));
        Show.show("phantom goes last", queue.remove() == phantom, finalized);
    }

    static class Holder {
        final Reference<Object> weak, phantom;

        Holder(Object referent) {
            weak = new WeakReference<>(referent);
            phantom = new PhantomReference<>(referent, null);
        }

        @Override
        protected void finalize() {
            revived = this;
        }
    }

    /** A second collection that comes before the look would clear both, so this has several tries. */
    static void behindAFinalizer() throws Exception {
        boolean kept = false;
        for (int i = 0; i < 10 && !kept; i++) {
            revived = null;
            new Holder(new Object());
            System.gc();
            while (revived == null) Thread.sleep(1);
            kept = !((Holder) revived).weak.refersTo(null) && !((Holder) revived).phantom.refersTo(null);
        }
        Show.show("kept behind a finalizer", kept);
        Show.show("once revived", Show.collected(((Holder) revived).weak), Show.collected(((Holder) revived).phantom));
        revived = null;
    }

    static class Counted implements Cloneable {
        Counted(int divisor) { finalized += 0 / divisor; }
        Object copy() throws Exception { return clone(); }
        @Override protected void finalize() { finalized++; }
    }

    /** A later collection's references are queued after an earlier one's, and the finalizer waits once it has done all. */
    static int settled() throws InterruptedException {
        System.gc();
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        for (int i = 0; i < 2; i++) {
            Reference<Object> marker = new WeakReference<>(new Object(), queue);
            System.gc();
            queue.remove();
            Reference.reachabilityFence(marker);
        }
        Thread finalizer = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("Finalizer")).findAny().orElseThrow();
        while (finalizer.getState() != Thread.State.WAITING) Thread.yield();
        return finalized;
    }

    static void count(String label, Show.Action action) throws InterruptedException {
        finalized = 0;
        Show.attempt(label, action);
        Show.show(label + " finalizes", settled());
    }

    static void finalizers() throws InterruptedException {
        count("a failed constructor", () -> new Counted(0));
        count("a failed argument", () -> new Counted(1 / finalized));
        count("a clone", () -> new Counted(1).copy());
        count("reflection", () -> Counted.class.getDeclaredConstructor(int.class).newInstance(1));
        count("an empty override", () -> new Counted(1) {
            @Override protected void finalize() {}
        });
    }

    static void queues() throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Reference<Object> cleared = new WeakReference<>(new Object(), queue), manual = new WeakReference<>(queue, queue);
        cleared.clear();
        new WeakReference<>(new Object(), queue);
        System.gc();
        Show.show("cleared or itself dead", queue.remove(5), cleared.get());
        Show.show("enqueued by hand", manual.enqueue(), manual.get(), queue.poll() == manual, manual.enqueue());
        Reference<Object> soft = new SoftReference<>(new Object()), weak = new WeakReference<>(soft.get());
        Show.show("softly reachable", Show.collected(weak), soft.get() != null);
    }

    static void cleaners() throws Exception {
        CountDownLatch cleaned = new CountDownLatch(1);
        Cleaner.create().register(new Object(), cleaned::countDown);
        WeakHashMap<Object, String> map = new WeakHashMap<>();
        map.put(new Object(), "gone");
        map.put(map, "kept");
        System.gc();
        cleaned.await();
        Show.await(() -> map.size() == 1);
        Show.show("cleaned", map.values());
    }

    static Class<?> loadAfresh() throws Exception {
        try (InputStream in = References.class.getResourceAsStream("References$Unloadable.class")) {
            byte[] bytes = in.readAllBytes();
            return new ClassLoader(null) {
                final Class<?> defined = defineClass(null, bytes, 0, bytes.length);
            }.defined;
        }
    }

    static void unloading() throws Exception {
        Object instance = loadAfresh().getField("self").get(null);
        Reference<Object> loader = new WeakReference<>(instance.getClass().getClassLoader());
        Show.show("an instance keeps its loader", Show.collected(loader), instance.getClass().getName());
        instance = null;
        Show.show("unloaded", Show.collected(loader));
    }

    static void oldPointsAtYoung() {
        Object[] old = new Object[1000];
        System.gc();
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            int[] young = new int[200];
            young[0] = i;
            if (old[i * 7 % old.length] instanceof int[] earlier) sum += earlier[0];
            if (i % 2 == 0) old[i * 7 % old.length] = young;
            else System.arraycopy(new Object[] {young}, 0, old, i * 7 % old.length, 1);
        }
        Show.show("old points at young", sum);
    }

    public static void main(String[] args) throws Exception {
        roots();
        levels();
        behindAFinalizer();
        queues();
        cleaners();
        finalizers();
        unloading();
        oldPointsAtYoung();
    }
}
