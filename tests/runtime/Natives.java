import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** With natives.c, calls every JNI function. The C side prints what it sees. */
public class Natives {
    static class Base {
        static boolean sz; static byte sb; static char sc; static short ss;
        static int si; static long sj; static float sf; static double sd; static Object sl;
        boolean z; byte b; char c; short s; int i; long j; float f; double d; Object l;

        Base(int i, double d) { this.i = i; this.d = d; }

        boolean m(boolean v) { return !v; }
        byte m(byte v) { return (byte) -v; }
        char m(char v) { return (char) -v; }
        short m(short v) { return (short) -v; }
        int m(int v) { return -v; }
        long m(long v) { return -v << 33; }
        float m(float v) { return -v / 2; }
        double m(double v) { return -v / 4; }
        Object m(Object v) { return "base " + v; }
        void m() { Show.show("base"); }

        static boolean sm(boolean v) { return v; }
        static byte sm(byte v) { return ++v; }
        static char sm(char v) { return ++v; }
        static short sm(short v) { return ++v; }
        static int sm(int v) { return ++v; }
        static long sm(long v) { return ++v; }
        static float sm(float v) { return ++v; }
        static double sm(double v) { return ++v; }
        static Object sm(Object v) { return "static " + v; }
        static void sm() { Show.show("static"); }

        @Override
        public String toString() { return "Base " + i + " " + d; }
    }

    static class Derived extends Base implements Comparable<Object> {
        Derived() { super(0, 0); }

        @Override boolean m(boolean v) { return v; }
        @Override byte m(byte v) { return v; }
        @Override char m(char v) { return v; }
        @Override short m(short v) { return v; }
        @Override int m(int v) { return v; }
        @Override long m(long v) { return v; }
        @Override float m(float v) { return v; }
        @Override double m(double v) { return v; }
        @Override Object m(Object v) { return "derived " + v; }
        @Override void m() { Show.show("derived"); }
        @Override public int compareTo(Object other) { return 17; }
    }

    static class Defined {}

    static native void typed(Base target);
    static native void classes(ClassLoader loader, byte[] defined, Method method, Field field);
    static native void strings(String text);
    static native void arrays(ByteBuffer direct, ByteBuffer heap);
    static native void references();
    static native void exceptions();
    static native void threads(Object lock);
    static native void registration();

    static native int registered();
    static native int overloaded(int[] values);
    static native int overloaded(String text);
    static native int under_score$\u00e9();
    static native boolean truthy(int bits);
    static native byte lowByte(int bits);
    static native float inRegisters(float a, long b, double c, byte d, Object e, float f);
    static native double onTheStack(int a, long b, short c, char d, Object e, boolean f, byte g, float h, double i,
                                    float j, double k, float l, double m, float n, double o, float p);
    static native void recurse();
    static native void spinUntilSet();
    static native long systemThread(Runnable meanwhile);
    static volatile boolean set;
    synchronized native boolean holdsOwnLock();
    native void missing(long[][] values, String text);

    static void describeThread() {
        Thread thread = Thread.currentThread();
        Show.show("attached", thread.getName(), thread.isDaemon(), thread.getThreadGroup().getName());
    }

    static void handOvers() throws InterruptedException {
        Phaser phaser = new Phaser(3);
        Set<Long> seen = ConcurrentHashMap.newKeySet();
        AtomicInteger moves = new AtomicInteger();
        Runnable meet = () -> {
            for (int i = 0; i < 3; i++) phaser.arriveAndAwaitAdvance();
        };
        Show.Action work = () -> {
            long first = systemThread(meet);
            seen.add(first);
            for (int i = 0; i < 30; i++) {
                meet.run();
                if (i % 3 == 0) LockSupport.parkNanos(1000);
                if (systemThread(meet) != first) moves.incrementAndGet();
            }
        };
        for (Thread thread : List.of(Show.start(work), Show.start(work), Show.start(work))) thread.join();
        Show.show("system threads and changes of them", seen.size(), moves);
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("natives");
        typed(new Derived());
        try (InputStream in = Natives.class.getResourceAsStream("Natives$Defined.class")) {
            classes(new ClassLoader(null) {}, in.readAllBytes(), Object.class.getMethod("toString"),
                    Integer.class.getField("MAX_VALUE"));
        }
        strings("a\0\u00e9\u20ac\ud83d\ude00");
        arrays(ByteBuffer.allocateDirect(5).put((byte) 9), ByteBuffer.allocate(5));
        references();
        Show.attempt("thrown", Natives::exceptions);
        threads(new Object());
        Show.start(() -> set = true);
        spinUntilSet();
        handOvers();
        registration();
        Show.show("names", overloaded(new int[3]), overloaded("four"), under_score$\u00e9());
        Show.show("results", truthy(2), truthy(0x100), lowByte(0x180));
        Show.show("arguments", inRegisters(1, 1L << 40, 3, (byte) -4, "", 6),
                  onTheStack(1, 2, (short) -3, '\uffff', null, true, (byte) -7, 8, 9, 10, 11, 12, 13, 14, 15, 16));
        Show.show("synchronized", new Natives().holdsOwnLock());
        Show.attempt("recursion", Natives::recurse);
        Show.attempt("unbound", () -> new Natives().missing(null, null));
        Show.attempt("no library", () -> System.load("/nonexistent/libabsent.so"));
    }
}
