import java.lang.ref.Reference;
import java.lang.ref.WeakReference;

/** A local keeps its object past the end of its scope, until another variable takes the slot. */
public class Main {
    static boolean freedOnceReused() {
        Reference<byte[]> watcher;
        {
            byte[] buffer = new byte[1 << 20];
            watcher = new WeakReference<>(buffer);
        }
        // Whether this frees the array is the JVM's choice, so only a trace looks.
        System.gc();
        int reuse = 0;
        System.gc();
        return watcher.refersTo(null);
    }

    public static void main(String[] args) {
        System.out.println("freed " + freedOnceReused());
    }
}
