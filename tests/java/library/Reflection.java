import static org.objectweb.asm.Opcodes.*;

import java.io.*;
import java.lang.annotation.*;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.*;
import java.util.*;

/** Members, invocation, arrays, annotations, proxies and serialisation. */
public class Reflection {
    static final Object[] VALUES = {true, (byte) -2, 'c', (short) -4, 16777217, 9007199791611905L, 1.5f, 2.5, "text", null};
    static final Class<?>[] TYPES = {boolean.class, byte.class, char.class, short.class, int.class, long.class,
        float.class, double.class, String.class};

    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE, ElementType.FIELD, ElementType.METHOD, ElementType.PARAMETER, ElementType.CONSTRUCTOR,
        ElementType.TYPE_USE, ElementType.RECORD_COMPONENT})
    @Inherited
    @interface Mark {
        int value() default 7;
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Every {
        long j() default Long.MIN_VALUE;
        float f() default -0f;
        double[] d() default {Double.NaN, 1};
        char c() default '\uffff';
        String s() default "\0\u00e9\ud83d\ude00";
        Class<?> type() default int[].class;
        Thread.State state() default Thread.State.NEW;
        Mark mark() default @Mark(1);
    }

    @Mark(2)
    static class Sample<T extends @Mark(3) Number> implements Serializable {
        @Mark(4) protected transient volatile List<@Mark(5) T> items;
        static final long CONSTANT = 5;
        final int kept;

        @Mark(6) Sample(@Mark(8) final int kept) throws IOException { this.kept = kept; }
        @Mark(9) synchronized <E extends Exception> T[] find(@Mark(10) T key, String... rest) throws E, Error { return null; }
        private static native void absent();
        static boolean same(boolean x) { return x; }
        static byte same(byte x) { return x; }
        static char same(char x) { return x; }
        static short same(short x) { return x; }
        static int same(int x) { return x; }
        static long same(long x) { return x; }
        static float same(float x) { return x; }
        static double same(double x) { return x; }
        static String same(String x) { return x; }
        static String mixed(long a, int b, double c, Object d, float e) { return a + " " + b + " " + c + " " + d + " " + e; }
    }

    static class Heir extends Sample<Integer> {
        Heir() throws IOException { super(1 / Integer.parseInt("0")); }
    }

    record Pair(@Mark(11) List<String> left, long right) implements Serializable {}

    static void members() {
        for (Class<?> type : List.of(Sample.class, Pair.class, Mark.class, int[].class, void.class)) {
            Show.value("type", () -> new Object[] {type.toGenericString(), type.getGenericInterfaces(), type.getAnnotations()});
            Show.value("fields", () -> Arrays.stream(type.getDeclaredFields()).map(field -> field.toGenericString()
                + field.getModifiers() + field.getAnnotatedType() + List.of(field.getAnnotations())).toList());
            Show.value("methods", () -> Show.sorted(Arrays.stream(type.getDeclaredMethods()).map(Reflection::describe).toArray()));
            Show.value("constructors", () -> Arrays.stream(type.getDeclaredConstructors()).map(Reflection::describe).toList());
            Show.value("public", () -> Show.sorted(type.getMethods()));
        }
        Show.value("inherited", Heir.class::getAnnotations);
        Show.value("bounds", () -> Sample.class.getTypeParameters()[0].getAnnotatedBounds());
        RecordComponent left = Pair.class.getRecordComponents()[0];
        Show.value("component", () -> new Object[] {left.getAnnotations(), left.getAnnotatedType(), left.getAccessor()});
        Show.value("defaults", () -> Show.sorted(Arrays.stream(Every.class.getDeclaredMethods())
            .map(method -> Show.outcome(method::getDefaultValue, true).chars().boxed().toList()).toArray()));
        Show.value("interned", () -> Sample.class.getDeclaredField("kept").getName() == "kept" && Pair.class.getName() == "Reflection$Pair");

        Lab lab = new Lab();
        lab.add("Dangling").method(ACC_PRIVATE | ACC_NATIVE, "m", "(LGone;)V", null).visitField(0, "f", "[LGone;", null, null);
        lab.add("Misnamed").visitMethod(ACC_PUBLIC | ACC_NATIVE, "m", "(II)V", null, null).visitParameter(null, ACC_FINAL);
        Show.value("dangling", () -> lab.get("Dangling").getDeclaredMethods());
        Show.value("dangling field", () -> lab.get("Dangling").getDeclaredFields());
        Show.value("dangling but private", () -> lab.get("Dangling").getMethods().length);
        Show.value("parameters", () -> lab.get("Misnamed").getDeclaredMethods()[0].getParameters());
    }

    static String describe(Executable member) {
        return member.toGenericString() + member.getModifiers() + Arrays.deepToString(new Object[] {member.getParameters(),
            member.getAnnotations(), member.getParameterAnnotations(), member.getAnnotatedParameterTypes()});
    }

    static void invocation() throws Exception {
        for (Class<?> type : TYPES)
            for (Object value : VALUES) Show.value(type + " from " + value, () -> Sample.class.getDeclaredMethod("same", type).invoke(null, value));
        Method find = Sample.class.getDeclaredMethod("find", Number.class, String[].class);
        Show.value("no receiver", () -> find.invoke(null, 1, null));
        Show.value("wrong receiver", () -> find.invoke("", 1, null));
        Show.value("too few", () -> find.invoke(new Sample<>(0)));
        Method mixed = Sample.class.getDeclaredMethod("mixed", long.class, int.class, double.class, Object.class, float.class);
        for (int i = 0; i < 20; i++) Show.value("mixed", () -> mixed.invoke(null, 1, 'a', 3f, "d", 5L));
        Show.value("throwing constructor", () -> Heir.class.getDeclaredConstructor().newInstance());
        Show.value("abstract", () -> Number.class.getConstructor().newInstance());
        Show.value("unlinked", () -> Sample.class.getDeclaredMethod("absent").invoke(null));
        Show.value("on an array", () -> Object.class.getMethod("getClass").invoke(new int[0]));
        Show.value("caller sensitive", () -> MethodHandles.class.getMethod("lookup").invoke(null));
        for (String name : List.of("invoke", "invokeExact"))
            Show.value(name, () -> MethodHandle.class.getMethod(name, Object[].class).invoke(MethodHandles.zero(int.class), (Object) null));
        Show.kind("variable handle", () -> java.lang.invoke.VarHandle.class.getMethod("get", Object[].class)
            .invoke(MethodHandles.arrayElementVarHandle(int[].class), (Object) null));
        for (Object owner : List.of(new Sample<>(0), new Pair(null, 0)))
            for (Field field : owner.getClass().getDeclaredFields())
                Show.value("set " + field.getName(), () -> {
                    field.setAccessible(true);
                    field.set(owner, 3);
                    return field.get(owner);
                });
        Show.action("closed", () -> String.class.getDeclaredField("value").setAccessible(true));
    }

    static void arrays() {
        for (Class<?> type : TYPES) {
            Object array = Array.newInstance(type, 1);
            for (Object value : VALUES)
                for (int index : new int[] {1, 0})
                    Show.value(type + "[" + index + "] = " + value, () -> {
                        Array.set(array, index, value);
                        return Array.get(array, index);
                    });
            for (Class<?> other : Arrays.copyOf(TYPES, 8)) {
                String name = other.getName().toUpperCase().charAt(0) + other.getName().substring(1);
                Object value = VALUES[List.of(TYPES).indexOf(other)];
                for (int index : new int[] {-1, 0}) {
                    Show.value(type + " set" + name, () -> Array.class.getMethod("set" + name, Object.class, int.class, other).invoke(null, array, index, value));
                    Show.value(type + " get" + name, () -> Array.class.getMethod("get" + name, Object.class, int.class).invoke(null, array, index));
                }
            }
        }
        Show.value("length", () -> Array.getLength(""));
        Show.value("null", () -> Array.get(null, 0));
        for (Class<?> type : new Class<?>[] {null, void.class, long.class, Array.newInstance(int.class, new int[254]).getClass()})
            for (int[] lengths : new int[][] {{}, {-1}, {0, -2}, {2, 1}, {1}, new int[256], {Integer.MAX_VALUE}}) {
                Show.value("new", () -> Array.newInstance(type, lengths).getClass().getName().length());
                Show.value("new", () -> Array.newInstance(type, lengths[0]).getClass().getName().length());
            }
        Object[] operands = {null, "", new int[2], new long[2], new String[] {"a", "b"}, new Object[] {"a", 1}, new Integer[] {1, 2}, new int[2][1]};
        for (Object from : operands)
            for (Object to : operands)
                for (int[] range : new int[][] {{-1, 0, 1}, {0, -1, 1}, {0, 0, -1}, {1, 0, 2}, {0, 2, 1}, {2, 2, 0}, {3, 0, 0}, {1, 1, Integer.MAX_VALUE}, {0, 0, 2}})
                    Show.action("copy", () -> System.arraycopy(from, range[0], to, range[1], range[2]));
    }

    interface Greeter {
        int count(long a, char b) throws IOException;
        default String greet() { return "hello " + this; }
    }

    static void proxies() {
        for (Object answer : new Object[] {3, 3L, null, new IOException("declared"), new Exception("undeclared")}) {
            Greeter greeter = (Greeter) Proxy.newProxyInstance(Greeter.class.getClassLoader(), new Class<?>[] {Greeter.class, Runnable.class},
                (proxy, method, arguments) -> {
                    if (method.isDefault()) return InvocationHandler.invokeDefault(proxy, method, arguments);
                    if (answer instanceof Throwable thrown) throw thrown;
                    return arguments == null ? method.getName() : answer;
                });
            Show.kind("proxy", () -> greeter.count(1, 'b'));
            Show.value("default", greeter::greet);
        }
        Show.value("module", () -> Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (a, b, c) -> null).getClass().getModule().isNamed());
    }

    static Object copy(Object original) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(original);
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] arguments) throws Exception {
        members();
        invocation();
        arrays();
        proxies();
        Show.value("serial", () -> ObjectStreamClass.lookup(Sample.class).getSerialVersionUID());
        Show.value("copied", () -> new Object[] {((Sample<?>) copy(new Sample<>(4))).kept, copy(new Pair(List.of("a"), 2))});
        Show.value("lambda", () -> ((Show.Value) copy((Show.Value & Serializable) () -> "revived")).get());
    }
}
