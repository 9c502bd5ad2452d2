import java.util.List;

/** The messages of NullPointerExceptions, for each instruction that raises one and each source of a null. */
public class NullMessages {
    static int[][][][][][][] deep = new int[1][1][1][1][1][1][];
    static NullMessages none;
    NullMessages next;
    long wide;
    int[] indexes = {0};

    static NullMessages make(String a, Object b, StringBuilder c, int[] d, List<?>[] e) { return null; }
    static void parameter(long skipped, NullMessages x) { x.wide = 1; }
    static void overwritten(NullMessages x) { (x = none).wide++; }
    static void rewritten(NullMessages x) { x = none; x.wide++; }
    void maybeOverwritten(NullMessages x, boolean b) { if (b) x = null; x.wide = 1; }
    void overwrittenLater(NullMessages x) { for (int i = 0; i < 2; i++) { x.wide = 1; x = null; } }
    void either(NullMessages x, boolean b) { (b ? x : none).wide = 1; }
    void acrossBranches(NullMessages x, int i) { x.either(i > 0 ? this : null, switch (i) { case 1, 2, 3 -> true; default -> false; }); }
    void incremented(NullMessages[] xs, int i) { i++; xs[i].wide++; }
    void inHandler(NullMessages x) { x = null; try { throw new Error(); } catch (Error e) { x.wide++; } }
    void throughThis(NullMessages[] xs) { xs[indexes[indexes[0]]].wide++; }
    private void hidden() {}

    public static void main(String[] arguments) {
        NullMessages x = new NullMessages(), chain = new NullMessages(), last = chain;
        for (int i = 0; i < 5; i++) last = last.next = new NullMessages();
        NullMessages[] many = new NullMessages[100001];
        for (Show.Action action : List.<Show.Action>of(() -> parameter(1, null), () -> overwritten(x), () -> rewritten(x),
                 () -> x.maybeOverwritten(null, false), () -> x.overwrittenLater(x), () -> x.either(null, true),
                 () -> x.acrossBranches(null, 1), () -> x.incremented(many, 0), () -> x.inHandler(x), () -> x.throughThis(many),
                 () -> deep[0][0][0][0][0][0][0] = 1, () -> make(null, null, null, null, null).wide++, () -> new NullMessages().next.wide++,
                 () -> many[x.hashCode() & 1].hashCode(), () -> many["a".length()].wide++, () -> many[100000].wide++, () -> many[1000].wide++,
                 () -> ((String) (Object) many[100]).length(), () -> ((byte[]) null)[0] = 1, () -> ((double[]) null)[0]++,
                 () -> ((int[]) null).clone(), () -> System.out.println(((char[]) null).length), () -> chain.next.next.next.next.next.next.wide++,
                 () -> (new int[1][])[0][0]++, () -> { throw null; }, () -> { synchronized (none) {} }, () -> none.hidden(),
                 () -> ((List<?>) null).toArray(new Object[0]), () -> { int i = (Integer) System.getProperties().get("absent"); },
                 () -> { throw new NullPointerException(); }, () -> System.arraycopy(null, 0, null, 0, 0), () -> "".concat(null),
                 () -> List.of("").stream().map(text -> (String) null).map(String::length).toList(),
                 () -> { throw NullPointerException.class.getConstructor().newInstance(); }))
            Show.action("null", action);
    }
}
