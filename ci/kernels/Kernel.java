/** Runs the kernel CLASS.METHOD a number of times, and prints a checksum of its results. */
public class Kernel {
    public static void main(String[] arguments) throws ReflectiveOperationException {
        int dot = arguments[0].indexOf('.');
        var method = Class.forName(arguments[0].substring(0, dot)).getDeclaredMethod(arguments[0].substring(dot + 1), int.class);
        long checksum = 0;
        for (int round = 0; round < Integer.parseInt(arguments[1]); round++) {
            checksum = checksum * 31 + (Long) method.invoke(null, round);
        }
        System.out.println(checksum);
    }

    /** The next of a sequence of pseudo-random numbers. */
    static int next(int state) {
        return state * 1103515245 + 12345;
    }

    static int[] numbers(int count, int seed) {
        int[] numbers = new int[count];
        for (int i = 0; i < count; i++) {
            seed = next(seed);
            numbers[i] = seed >>> 8;
        }
        return numbers;
    }
}
