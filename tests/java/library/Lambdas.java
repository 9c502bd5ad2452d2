import static java.lang.invoke.MethodType.methodType;

import java.lang.annotation.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

/** What javac and the class library build on the VM's dynamic features, and the frames that each leaves in a trace. */
public class Lambdas extends ArrayList<String> {
    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    interface Marker {}

    interface Wide { Object get(long a, double b); }

    interface Narrow extends Wide { String get(long a, double b); }

    interface Helped {
        private String secret() { return "private"; }

        default Supplier<String> offer() { return this::secret; }

        default Object fails() { throw new IllegalStateException(); }

        static int count(int... values) { return values.length; }
    }

    @Retention(RetentionPolicy.RUNTIME) @Target({ElementType.TYPE_USE, ElementType.RECORD_COMPONENT, ElementType.TYPE_PARAMETER})
    @Repeatable(Tags.class)
    @interface Tag { String value() default "\0\ud800"; }

    @Retention(RetentionPolicy.RUNTIME) @Target({ElementType.TYPE_USE, ElementType.RECORD_COMPONENT, ElementType.TYPE_PARAMETER})
    @interface Tags { Tag[] value(); }

    record Every<@Tag("t") T>(@Tag @Tag("b") float f, double d, char c, byte b, boolean z, T @Tag("array") [] items) {}

    static Object trace(Show.Value value) {
        try {
            return value.get();
        } catch (Throwable thrown) {
            List<Object> parts = new ArrayList<>();
            for (; thrown != null; thrown = thrown.getCause()) {
                parts.add(thrown);
                Arrays.stream(thrown.getStackTrace()).takeWhile(frame -> !frame.getMethodName().equals("trace")).forEach(parts::add);
            }
            return parts;
        }
    }

    static void traced(String label, Show.Value value) { Show.value(label, () -> trace(value)); }

    @SuppressWarnings({"unchecked", "rawtypes"})
    void lambdas() {
        long big = 1L << 40;
        float small = -0f;
        Narrow narrow = (Narrow & Marker) (a, b) -> a + " " + b + big + small + size();
        traced("bridge", () -> List.of(((Wide) narrow).get(1, 2), Show.sorted(narrow.getClass().getInterfaces())));
        traced("private", () -> new Helped() {}.offer().get());
        traced("super", () -> ((Supplier<String>) super::toString).get());
        traced("protected", () -> { ((BiConsumer<Integer, Integer>) this::removeRange).accept(1, 0); return null; });
        traced("varargs", () -> ((IntBinaryOperator) Helped::count).applyAsInt(1, 2));
        traced("array", () -> ((IntFunction<long[][]>) long[][]::new).apply(-1));
        traced("clone", () -> ((UnaryOperator<int[]>) int[]::clone).apply(null));
        traced("unboxing", () -> ((Function<Character, Double>) Math::sqrt).apply(null));
        traced("polluted", () -> ((Function) (Function<String, Integer>) String::length).apply(1));
        traced("constructor", () -> ((Function<Integer, Object>) ArrayList::new).apply(-1));
        traced("same instance", () -> {
            Supplier<Runnable> maker = () -> () -> {};
            return maker.get() == maker.get();
        });
        traced("mismatch", () -> LambdaMetafactory.metafactory(LOOKUP, "run", methodType(Runnable.class), methodType(void.class),
            LOOKUP.findVirtual(String.class, "length", methodType(int.class)), methodType(void.class)));
    }

    static void concatenation() {
        Object silent = new Object() { public String toString() { return null; } };
        Object loud = new Object() { public String toString() { throw new Error("no"); } };
        char wide = '\u20ac';
        byte tiny = -1;
        traced("mixed", () -> ("\1" + silent + wide + tiny + "\2" + Long.MIN_VALUE + (tiny / 0f) + (char[]) null + (tiny < 0)).chars().boxed().toList());
        traced("failing", () -> "a" + loud + tiny);
        Every<String> every = new Every<>(Float.NaN, -0.0, 'c', tiny, true, null);
        traced("record", () -> List.of(every, every.hashCode(), every.equals(new Every<>(Float.NaN, 0.0, 'c', tiny, true, null)), every.equals(every)));
        for (RecordComponent component : Every.class.getRecordComponents())
            traced("annotated", () -> List.of(component.getAnnotatedType(), List.of(component.getAnnotations()), component.getAccessor().getAnnotatedReturnType())
                .toString().chars().sum());
        traced("type parameter", () -> Every.class.getTypeParameters()[0].getAnnotations());
    }

    static Helped proxy(InvocationHandler handler) {
        return (Helped) Proxy.newProxyInstance(Lambdas.class.getClassLoader(), new Class<?>[] {Helped.class, Comparable.class}, handler);
    }

    static void proxies() {
        traced("default", () -> proxy(InvocationHandler::invokeDefault).fails());
        traced("checked", () -> proxy((self, method, values) -> { throw new Exception(method.toString()); }).toString());
        traced("null for an int", () -> proxy((self, method, values) -> null).hashCode());
        traced("wrong type", () -> proxy((self, method, values) -> 1).offer());
    }

    static class Broken {
        static int value = Integer.parseInt("x");
    }

    static native void unbound(int[] values);

    static void reflection() throws Exception {
        Method parse = Integer.class.getMethod("parseInt", String.class);
        for (int call = 0; call < 18; call++) {
            traced("call " + call, () -> parse.invoke(null, "x"));
            if (call % 8 == 1) traced("argument", () -> Math.class.getMethod("abs", long.class).invoke(null, 1f));
        }
        for (int i = 0; i < 2; i++) traced("initialiser", () -> Broken.class.getDeclaredField("value").get(null));
        traced("native", () -> { unbound(null); return null; });
        traced("native on null", () -> LOOKUP.findVirtual(Object.class, "hashCode", methodType(int.class)).invoke(null));
        traced("handle", () -> LOOKUP.unreflect(parse).asSpreader(Object[].class, 1).invoke(new Object[] {1}));
        traced("variable", () -> (int) MethodHandles.arrayElementVarHandle(int[].class).getAndAdd(new int[0], 0, 1));
        traced("field on null", () -> LOOKUP.findVarHandle(Every.class, "f", float.class).get((Every<?>) null));
        traced("getter on null", () -> LOOKUP.findGetter(Every.class, "f", float.class).invoke(null));
        traced("record field", () -> { Field f = Every.class.getDeclaredField("f"); f.setAccessible(true); return LOOKUP.unreflectSetter(f); });
        traced("enum", () -> { var c = Thread.State.class.getDeclaredConstructors()[0]; return c.newInstance("", 1); });
        traced("copy", () -> { System.arraycopy(new Object[] {"", 1}, 0, new String[2], 0, 2); return null; });
        traced("uncloneable", () -> new Object() { Object copy() throws Exception { return clone(); } }.copy());
        traced("revealed", () -> LOOKUP.revealDirect(LOOKUP.findVirtual(List.class, "forEach", methodType(void.class, Consumer.class))).reflectAs(Method.class, LOOKUP));
        traced("class value", () -> new ClassValue<String>() { protected String computeValue(Class<?> type) { return type.getName(); } }.get(void.class));
        traced("switch point", () -> {
            SwitchPoint point = new SwitchPoint();
            MethodHandle guarded = point.guardWithTest(MethodHandles.constant(int.class, 1), MethodHandles.constant(int.class, 2));
            int sum = 0;
            for (int i = 0; i < 400; i++) {
                if (i == 300) SwitchPoint.invalidateAll(new SwitchPoint[] {point});
                sum += (int) guarded.invokeExact();
            }
            return sum;
        });
    }

    public static void main(String[] arguments) throws Exception {
        new Lambdas().lambdas();
        concatenation();
        proxies();
        reflection();
    }
}
