import java.nio.ByteBuffer;
import java.util.*;
import java.util.zip.*;

/** Runs each shortcut of the fast mode on all pairs or triples of hard values, and prints a digest of what happened. */
public class Shortcuts {
    interface Job<A, B, C> {
        Object run(A a, B b, C c) throws Exception;
    }

    static final Integer[] INTS = {0, 1, -1, 2, 7, -8, 9, 10, 31, 32, 65, 99, -100, 1000, Integer.MAX_VALUE, Integer.MIN_VALUE};
    static final Long[] LONGS = {0L, 1L, -1L, 64L, -1023L, 1L << 32, 999_999_999_999_999_999L, 1_000_000_000_000_000_000L, Long.MAX_VALUE, Long.MIN_VALUE};
    static final Double[] REALS = {0.0, -0.0, 1.0, -1.0, 2.0, 0.5, -2.5, 1e300, Double.MIN_VALUE, 1 / 0.0, -1 / 0.0, Double.NaN,
            Double.longBitsToDouble(0x7ff0000000000001L)};
    static final Integer[] INDEXES = {-1, 0, 1, 3, 5, 6, Integer.MAX_VALUE, Integer.MIN_VALUE};
    static final Integer[] CHARACTERS = {0, (int) 'a', (int) 'c', 0xe9, 0x161, 0x20ac, -1, 0x1f600};
    static final String[] TEXTS = {null, "", "\0", "a", "abcab", "abd", "ab", "caf\u00e9", "\u00ac ", "\u20ac", "ab\u20ac\ud83d\ude00"};
    static final Object[] THINGS = {null, "text", 3, new int[] {1, 2, 3, 4, 5}, new String[] {"a", null, "c"}, new Object[] {1, "b"}};
    static final Class<?>[] CLASSES = {null, Object.class, CharSequence.class, String.class, int.class, void.class, int[].class, Object[].class,
            Holder.class, Hider[].class, Map.Entry.class};
    static final Object[] ONCE = {null};

    static <A, B, C> void show(String name, A[] first, B[] second, C[] third, Job<A, B, C> job) {
        long digest = 0;
        for (A a : first) {
            for (B b : second) {
                for (C c : third) {
                    Object result;
                    try {
                        result = job.run(a, b, c);
                    } catch (Exception e) {
                        result = e + " at " + e.getStackTrace()[0];
                    }
                    for (char each : Arrays.deepToString(new Object[] {result}).toCharArray()) digest = digest * 1_000_003 + each;
                }
            }
        }
        System.out.println(name + " " + digest);
    }

    static Object[] all(Object... results) {
        return results;
    }

    static void arithmetic() {
        show("int", INTS, INTS, ONCE, (a, b, c) -> all(Math.abs(a), Math.min(a, b), StrictMath.max(a, b), Math.max(a, 7), Integer.rotateLeft(a, b),
                Integer.rotateRight(a, b), Integer.rotateLeft(a, 5), Integer.bitCount(a), Integer.numberOfLeadingZeros(a),
                Integer.numberOfTrailingZeros(a), Integer.reverseBytes(a), Float.intBitsToFloat(a + 1)));
        show("int by constant", INTS, ONCE, ONCE, (a, b, c) -> all(a / 2, a % 2, a / 1024, a % 1024, a / (1 << 30), a % (1 << 30), a / 7, a % 7,
                a / Integer.MIN_VALUE, a * 3 - Integer.MIN_VALUE, a * 3 - 5));
        show("int bounds", INTS, INTS, ONCE, (a, b, c) -> all(a > 9, a <= 9, 9 < a, a > Integer.MAX_VALUE, a <= Integer.MAX_VALUE,
                a < Integer.MIN_VALUE, a > b, a >= b));
        show("long", LONGS, LONGS, INTS, (a, b, c) -> all(Math.abs(a), Math.min(a, b), Math.max(a, b), Long.rotateLeft(a, c), Long.rotateRight(a, c),
                Math.multiplyHigh(a, b), (int) (a + b) > c, (long) (int) (long) a));
        show("long by constant", LONGS, ONCE, ONCE, (a, b, c) -> all(a / 2, a % 2, a / 1024, a % 1024, a / (1L << 40), a % (1L << 31), a / 10, a % 10,
                a - Long.MIN_VALUE, Long.bitCount(a), Long.numberOfLeadingZeros(a), Long.numberOfTrailingZeros(a), Long.reverseBytes(a),
                Double.longBitsToDouble(a) + 1));
        show("double", REALS, REALS, REALS, (a, b, c) -> all(Math.min(a, b), Math.max(a, b), Math.fma(a, b, c),
                Math.fma(a.floatValue(), b.floatValue(), c.floatValue())));
        show("float", REALS, REALS, ONCE, (a, b, c) -> all(Math.min(a.floatValue(), b.floatValue()), Math.max(a.floatValue(), b.floatValue()),
                Math.abs(a.floatValue()), Float.floatToRawIntBits(a.floatValue()) + 1));
        show("rounding", REALS, ONCE, ONCE, (a, b, c) -> all(Math.abs(a), Math.sqrt(a), Math.floor(a), Math.ceil(a), Math.rint(a), Double.doubleToRawLongBits(a)));
        Random random = new Random(1);
        Double[] mixed = random.doubles(60).map(each -> Math.scalb(each - 0.5, random.nextInt(64))).boxed().toArray(Double[]::new);
        Double[] scales = {1.0, Double.MIN_NORMAL / 0x1p30, 0x1p950};
        for (Double[] reals : List.of(REALS, mixed)) {
            show("remainder", reals, reals, scales, (a, b, c) -> all(a * c % (b * c), a.floatValue() % b.floatValue(),
                    Math.nextDown(Math.rint(a) * b * c) % (b * c), Math.rint(a) * b % b));
        }
        // These may differ in the last place, which a float does not keep.
        show("functions", REALS, REALS, ONCE, (a, b, c) -> all((float) Math.pow(a, b), (float) Math.sin(a), (float) Math.cos(a), (float) Math.tan(a),
                (float) Math.exp(a), (float) Math.log(a), (float) Math.log10(a)));
    }

    static void strings() {
        show("length", TEXTS, ONCE, ONCE, (a, b, c) -> all(a.length(), a.hashCode(), a.hashCode(), a.toCharArray(), new String(a.toCharArray()),
                a.getBytes("UTF-8"), new String(a.getBytes("UTF-8"), "UTF-8")));
        show("charAt", TEXTS, INDEXES, ONCE, (a, b, c) -> a.charAt(b));
        show("equals", TEXTS, TEXTS, THINGS, (a, b, c) -> all(a.equals(b), a.equals(c), a.equals(new String(a.toCharArray()))));
        show("compareTo", TEXTS, TEXTS, ONCE, (a, b, c) -> a.compareTo(b));
        show("find text", TEXTS, TEXTS, INDEXES, (a, b, c) -> all(a.indexOf(b), a.indexOf(b, c), a.startsWith(b, c), a.endsWith(b)));
        show("find character", TEXTS, CHARACTERS, INDEXES, (a, b, c) -> all(a.indexOf(b), a.indexOf(b, c), a.lastIndexOf(b, c)));
        show("append", TEXTS, TEXTS, CHARACTERS, (a, b, c) -> new StringBuilder(6).append(a).append((char) (int) c).append(b).append(new StringBuffer(2).append(b)));
        show("getChars", TEXTS, INDEXES, INDEXES, (a, b, c) -> {
            char[] characters = "......".toCharArray();
            a.getChars(0, b, characters, c);
            return characters;
        });
    }

    static void arrays() {
        show("swapped", INDEXES, new Integer[] {0, 1, 4, 9, 11}, ONCE, (a, b, c) -> swapped(a, b));
        show("copyOf", THINGS, INDEXES, ONCE, (a, b, c) -> a instanceof int[] ints ? Arrays.copyOf(ints, b % 9) : named(Arrays.copyOf((Object[]) a, b % 9)));
        show("copyOfRange", THINGS, INDEXES, INDEXES, (a, b, c) -> a instanceof int[] ints ? Arrays.copyOfRange(ints, b % 9, c % 9) : named(Arrays.copyOfRange((Object[]) a, b % 9, c % 9)));
        show("fill", INDEXES, INDEXES, THINGS, (a, b, c) -> {
            boolean[] flags = new boolean[5];
            short[] shorts = new short[5];
            float[] floats = new float[5];
            double[] doubles = new double[5];
            String[] texts = new String[5];
            Arrays.fill(flags, a, b, true);
            Arrays.fill(shorts, a, b, (short) -2);
            Arrays.fill(floats, 1.5f);
            Arrays.fill(doubles, a, b, -0.0);
            Arrays.fill(texts, a, b, c);
            return all(flags, shorts, floats, doubles, texts);
        });
        show("mismatch", INTS, INTS, ONCE, (a, b, c) -> {
            double[] left = new double[a & 31], right = new double[40];
            byte[] bytes = new byte[a & 63], others = new byte[70];
            right[b & 31] = others[b & 63] = 1;
            return all(Arrays.mismatch(left, right), Arrays.mismatch(bytes, others), Arrays.equals(bytes, bytes.clone()));
        });
        show("arraycopy", THINGS, INDEXES, INDEXES, (a, b, c) -> {
            Object[] targets = {new Integer[] {7, 7, 7}, new String[] {"x", "y", "z"}, new Comparable<?>[3], new int[3], new int[3][], "text"};
            List<Object> results = new ArrayList<>(List.of(targets));
            for (Object target : targets) {
                try {
                    System.arraycopy(a, b, target, 1, c / 2 + 1);
                } catch (RuntimeException e) {
                    results.add(e);
                }
            }
            return results.toArray();
        });
        byte[] noise = new byte[70_000];
        new Random(2).nextBytes(noise);
        Integer[] lengths = {-1, 0, 1, 7, 15, 16, 33, 255, 256, 1000, 5553, 69_995, 70_000, Integer.MAX_VALUE};
        show("checksums", new Checksum[] {new CRC32(), new CRC32C(), new Adler32()}, INDEXES, lengths, (a, b, c) -> {
            a.update(b - 3);
            a.update(noise, b, c);
            return a.getValue();
        });
        show("reflect", CLASSES, INDEXES, ONCE, (a, b, c) -> named(java.lang.reflect.Array.newInstance(a, b % 9)));
        show("getLength", THINGS, ONCE, ONCE, (a, b, c) -> java.lang.reflect.Array.getLength(a));
        show("checkIndex", INDEXES, INDEXES, ONCE, (a, b, c) -> Objects.checkIndex(a, b));
    }

    /** Copies in bulk from bytes of the other order, at any alignment. */
    static Object swapped(int start, int count) {
        ByteBuffer bytes = ByteBuffer.allocateDirect(100);
        for (int i = 0; i < 100; i++) bytes.put(i, (byte) (i * 37));
        short[] shorts = new short[count];
        int[] ints = new int[count];
        long[] longs = new long[count];
        bytes.position(start).asShortBuffer().get(shorts);
        bytes.asIntBuffer().get(ints);
        bytes.asLongBuffer().get(longs);
        return Arrays.toString(shorts) + Arrays.toString(ints) + Arrays.toString(longs);
    }

    static Object named(Object array) {
        return all(array.getClass(), array);
    }

    static void types() {
        show("class", CLASSES, CLASSES, THINGS, (a, b, c) -> all(a.isArray(), a.isPrimitive(), a.isInterface(), a.isInstance(c), a.isAssignableFrom(b)));
        show("ancestry", CLASSES, ONCE, ONCE, (a, b, c) -> all(a.getModifiers(), a.getSuperclass()));
        show("cast", CLASSES, THINGS, ONCE, (a, b, c) -> a.cast(b));
        show("identity", THINGS, ONCE, ONCE, (a, b, c) -> System.identityHashCode(a) == Objects.requireNonNull(a, "absent").hashCode());
    }

    static class Holder {
        byte small = -3;
        char letter = '\uffee';
        double real = 2.5;
        int[] numbers = {4, 5, 6};
        Object thing;

        byte small() { return small; }
        final char letter() { return letter; }
        double real() { return real; }
        int[] numbers() { return numbers; }
    }

    static class Hider extends Holder {
        byte small = 4;

        byte small() { return small; }
        double real() { return real * 2; }
    }

    /** In each expression, a step that fails needs a result that the step before it has passed on unstored. */
    static void calls() {
        Holder[] holders = {new Holder(), new Holder(), null, new Hider(), new Holder()};
        show("getters", holders, ONCE, ONCE, (a, b, c) -> all(a.small(), a.letter(), a.real() + 1));
        show("passed array", holders, INDEXES, ONCE, (a, b, c) -> {
            int index = b;
            return a.numbers[index] + a.numbers()[index + 1];
        });
        show("passed length", INDEXES, ONCE, ONCE, (a, b, c) -> {
            int length = a;
            return new int[length % 100].length;
        });
        show("passed value", THINGS, ONCE, ONCE, (a, b, c) -> {
            Holder holder = new Holder();
            holder.thing = a;
            Object[] texts = new CharSequence[1];
            texts[0] = holder.thing;
            return (Comparable<?>) holder.thing;
        });
    }

    public static void main(String[] arguments) {
        arithmetic();
        strings();
        arrays();
        types();
        calls();
    }
}
