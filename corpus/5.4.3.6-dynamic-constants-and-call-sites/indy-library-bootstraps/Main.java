import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** What javac leaves to the library's bootstrap methods: lambdas, concatenation and the methods of records. */
public class Main extends p.Base {
    record All(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text) {}
    record Nested<T>(T head, Nested<T> tail) {}
    record Holder(int[] values) {}

    interface Bridged extends Supplier<Object> { @Override String get(); }

    interface Counter {
        private int step() { return 2; }
        default IntSupplier stepper() { return this::step; }
    }

    @Override protected int guarded() { return 2; }

    void references() {
        IntSupplier parent = super::guarded, own = this::guarded;
        Out.p("super-and-this", parent.getAsInt() * 10 + own.getAsInt());
    }

    static int count(Object... values) { return values.length; }

    static Object roundTrip(Object value) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(value);
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] arguments) throws Exception {
        new Main().references();
        Out.p("private-interface-method", new Counter() {}.stepper().getAsInt());
        Supplier<Object> bridged = (Bridged) () -> "text";
        Out.p("bridge", (String) bridged.get());
        Function<String, Integer> collects = Main::count;
        Out.p("varargs", (int) collects.apply("one"));
        ToLongFunction<Character> widens = Math::abs;
        Out.p("char-to-long", widens.applyAsLong('\uffff'));
        Function<int[], Object> clones = int[]::clone;
        Out.p("array-clone", Arrays.toString((int[]) clones.apply(new int[] {4})));
        long wide = arguments.length - 1L;
        Supplier<String> kept = (Supplier<String> & Serializable) () -> "wide " + wide;
        Out.p("serialized", (String) ((Supplier<?>) roundTrip(kept)).get());
        Out.p("hidden-class", kept.getClass().isHidden() && kept.getClass().getNestHost() == Main.class);
        Supplier<String> caller = () -> new Throwable().getStackTrace()[1].getMethodName();
        Out.p("frames-are-hidden", caller.get());

        All all = new All(true, (byte) -1, 'c', (short) -2, Integer.MIN_VALUE, Long.MIN_VALUE, -0.0f, 1e-7, null);
        Out.p("record-text", all.toString());
        Out.p("record-hash", all.hashCode());
        Out.p("record-recurs", new Nested<>(1, new Nested<>(2, null)).toString());
        Out.p("record-of-an-array", new Holder(new int[0]).equals(new Holder(new int[0])));
        Out.p("record-of-another-class", all.equals(new Holder(null)));
        Out.p("record-components", Arrays.toString(Nested.class.getRecordComponents()));

        Out.p("concat", "" + all.z + all.b + all.c + all.s + all.i + all.j + all.f + all.d + all.text);
        Out.p("concat-tags", ("\u0001" + all.b + "\u0002").length());
        Out.p("concat-null-text", "" + new Object() { @Override public String toString() { return null; } });
        String empty = "";
        Out.p("concat-is-new", (empty + empty).isEmpty() && (empty + "a") != "a");
    }
}
