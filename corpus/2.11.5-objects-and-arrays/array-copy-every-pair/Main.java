import java.io.Serializable;
import java.lang.reflect.Array;
import java.util.Arrays;

/** System.arraycopy between every two kinds of array, and with every small range. A digit stands for each outcome. */
public class Main {
    static Object[] samples() {
        return new Object[] {
            null, "text", new boolean[] {true, false}, new byte[] {1, 2}, new char[] {3, 4}, new short[] {5, 6},
            new int[] {7, 8}, new float[] {9, 10}, new long[] {11, 12}, new double[] {13, 14}, new Object[] {"a", 1},
            new Object[] {null, new int[0]}, new String[] {null, "b"}, new Integer[2], new Number[] {1, 2.0},
            new Comparable<?>[] {"c", 3}, new Serializable[] {new int[0], "d"}, new Cloneable[] {new String[0], null},
            new int[][] {{1}, null}, new long[2][], new Object[][] {new String[0], new int[0][]}, new String[2][0],
        };
    }

    static char copy(Object from, int start, Object to, int at, int length) {
        try {
            System.arraycopy(from, start, to, at, length);
            return '0';
        } catch (NullPointerException e) {
            return '1';
        } catch (ArrayStoreException e) {
            return '2';
        } catch (ArrayIndexOutOfBoundsException e) {
            return '3';
        }
    }

    static void everyPair(int start, int length) {
        int count = samples().length;
        for (int from = 0; from < count; from++) {
            StringBuilder outcomes = new StringBuilder();
            for (int to = 0; to < count; to++) outcomes.append(copy(samples()[from], start, samples()[to], 0, length));
            Out.p("from-" + from + "-at-" + start + "-length-" + length, outcomes.toString());
        }
    }

    static void everyOverlap(Class<?> type) {
        int hash = 0;
        int[] edges = {Integer.MIN_VALUE, -1, 0, 1, 2, 7, 8, 17, 33, 40, 41, Integer.MAX_VALUE};
        Object original = Array.newInstance(type, 40), array = Array.newInstance(type, 40);
        for (int i = 0; i < 40; i++) Array.set(original, i, type == char.class ? (Object) (char) i : (Object) (byte) i);
        for (int start : edges) {
            for (int at : edges) {
                for (int length : edges) {
                    System.arraycopy(original, 0, array, 0, 40);
                    hash = 31 * hash + copy(array, start, array, at, length);
                    hash = 31 * hash + Arrays.deepHashCode(new Object[] {array});
                }
            }
        }
        Out.p("overlaps-of-" + type.getSimpleName(), hash);
    }

    public static void main(String[] arguments) {
        everyPair(0, 2);
        everyPair(2, 0);
        everyPair(-1, 1);
        for (Class<?> type : new Class<?>[] {byte.class, char.class, int.class, double.class, Object.class})
            everyOverlap(type);
    }
}
