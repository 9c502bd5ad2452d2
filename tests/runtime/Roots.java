import java.lang.ref.Reference;
import java.lang.ref.WeakReference;

/** Which locals and operands keep an object alive. HotSpot has to interpret this, as its compilers drop dead locals. */
public class Roots {
    static Reference<Object> weak;

    static Object make() {
        Object object = new Object();
        weak = new WeakReference<>(object);
        return object;
    }

    static boolean gone() { return Show.collected(weak); }
    static boolean argument(Object object) { return gone(); }
    static boolean second(Object object, boolean value) { return value; }
    static boolean overwrittenArgument(Object object) { object = null; return gone(); }
    static boolean popped() { make(); return gone(); }
    static boolean neverRead() { Object object = make(); return gone(); }
    static boolean copied() { Object first = make(), copy = first; first = null; return gone(); }
    static boolean outOfScope() { { Object object = make(); } return gone(); }
    static boolean underALong() { { Object first = null, object = make(); } long wide = 1; return gone(); }
    static boolean onOnePath(boolean taken) { if (taken) { Object object = make(); } return gone(); }
    static boolean inALoop() { for (int i = 0; i < 1; i++) { Object object = make(); } return gone(); }
    static boolean whileLocked() { synchronized (make()) { return gone(); } }
    static boolean afterLocking() { synchronized (make()) {} return gone(); }

    static boolean operandAtAThrow() {
        try {
            return second(make(), (Boolean) null);
        } catch (NullPointerException expected) {
            return gone();
        }
    }

    public static void main(String[] args) {
        Show.show("arguments", argument(make()), overwrittenArgument(make()));
        Show.show("operands", second(make(), gone()), popped(), operandAtAThrow());
        Show.show("locals", neverRead(), copied(), outOfScope(), underALong(), onOnePath(true), inALoop());
        Show.show("monitors", whileLocked(), afterLocking());
    }
}
