class Exceptions {
    static int descend(int depth, int value) {
        if (depth > 0) return descend(depth - 1, value) + 1;
        if (value % 2 == 0) throw new IllegalStateException("even");
        return value;
    }

    public static long thrown(int round) {
        long total = round;
        for (int i = 0; i < 60_000; i++) {
            try {
                total += descend(i & 7, i);
            } catch (IllegalStateException e) {
                total += e.getMessage().length();
            } finally {
                total++;
            }
        }
        return total;
    }

    public static long implicit(int round) {
        Object[] things = {"text", null, 3};
        long total = round;
        for (int i = 0; i < 60_000; i++) {
            try {
                total += ((String) things[i & 3]).length() / (i & 4);
            } catch (NullPointerException | ClassCastException e) {
                total += 2;
            } catch (RuntimeException e) {
                total += 3;
            }
        }
        return total;
    }
}
