/** Stands alone, for source-file mode. */
public class Source {
    public static void main(String[] args) {
        System.out.println(args[0]);
        throw new IllegalStateException("from source");
    }
}
