import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** Changes a random graph of objects of every shape, in every way that stores a reference, and prints its checksums. */
public class Graphs {
    static class Node {
        Object left;
        long stamp;
    }

    static class Wider extends Node implements Cloneable {
        Object right;

        Object copy() throws CloneNotSupportedException { return clone(); }
    }

    static Random random;
    static Object[] roots = new Object[700];

    static Object any() { return roots[random.nextInt(roots.length)]; }

    static Object make() throws Exception {
        switch (random.nextInt(9)) {
            case 0: return new Object[random.nextInt(20) == 0 ? 500 + random.nextInt(600) : random.nextInt(9)];
            case 1: return new AtomicReferenceArray<>(3);
            case 2: return new SoftReference<>(any());
            case 3: return ("text" + random.nextInt(99)).intern();
            case 4: return any() instanceof Wider wider ? wider.copy() : new Wider();
            case 5: return any() instanceof Object[] array ? array.clone() : null;
            case 6:
                byte[] bytes = new byte[random.nextInt(1 << random.nextInt(15))];
                Arrays.fill(bytes, (byte) random.nextInt());
                return bytes;
            default:
                Node node = new Node();
                node.stamp = random.nextLong();
                return node;
        }
    }

    static void copyRange(Object[] from, Object[] to) {
        int count = random.nextInt(Math.min(from.length, to.length));
        System.arraycopy(from, random.nextInt(from.length - count), to, random.nextInt(to.length - count), count);
    }

    @SuppressWarnings("unchecked")
    static void link(Object from, Object to) throws Exception {
        if (from instanceof Wider wider && random.nextBoolean()) Wider.class.getDeclaredField("right").set(wider, to);
        else if (from instanceof Node node) node.left = to;
        else if (from instanceof AtomicReferenceArray atomic) atomic.getAndSet(random.nextInt(3), to);
        else if (from instanceof Object[] array && array.length > 1) {
            int at = random.nextInt(array.length - 1);
            switch (random.nextInt(4)) {
                case 0 -> array[at] = to;
                case 1 -> Arrays.fill(array, at, at + 2, to);
                case 2 -> copyRange(random.nextBoolean() ? roots : array, array);
                default -> System.arraycopy(roots, random.nextInt(roots.length - 1), array, at, 2);
            }
        }
    }

    static Object[] children(Object object) {
        if (object instanceof Wider wider) return new Object[] {wider.left, wider.right};
        if (object instanceof Node node) return new Object[] {node.left};
        if (object instanceof SoftReference<?> soft) return new Object[] {soft.get()};
        if (object instanceof AtomicReferenceArray<?> atomic) return new Object[] {atomic.get(0), atomic.get(1), atomic.get(2)};
        return object instanceof Object[] array ? array : new Object[0];
    }

    static long checksum() {
        Map<Object, Integer> numbers = new IdentityHashMap<>();
        Deque<Object> unseen = new ArrayDeque<>();
        long sum = 0;
        for (unseen.add(roots); !unseen.isEmpty();) {
            Object object = unseen.remove();
            if (object instanceof Node node) sum += node.stamp;
            if (object instanceof String text) sum += text == text.intern() ? text.hashCode() : 0;
            if (object instanceof byte[] bytes && bytes.length > 0) sum += bytes.length * bytes[bytes.length - 1];
            for (Object child : children(object)) {
                if (child != null && numbers.putIfAbsent(child, numbers.size() + 1) == null) unseen.add(child);
                sum = sum * 31 + numbers.getOrDefault(child, 0);
            }
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        random = new Random(args.length > 0 ? Long.parseLong(args[0]) : 0);
        for (int step = 1; step <= 40_000; step++) {
            Object made = make();
            link(made, any());
            link(any(), made);
            if (random.nextInt(4) == 0) roots[random.nextInt(roots.length)] = made;
            if (random.nextInt(20_000) == 0) System.gc();
            if (step % 10_000 == 0) Show.show("checksum", checksum());
        }
    }
}
