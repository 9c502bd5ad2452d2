import java.lang.ref.Cleaner;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Makes, many times over what a small heap holds, objects that only another thread can let go of. */
@SuppressWarnings("deprecation")
public class Backlogs {
    static class Finalizable {
        final byte[] payload = new byte[1000];

        @Override
        protected void finalize() { payload[0]++; }
    }

    public static void main(String[] args) throws Exception {
        Cleaner cleaner = Cleaner.create();
        BlockingQueue<byte[]> queue = new LinkedBlockingQueue<>();
        Show.start(() -> {
            while (queue.take().length > 0) {}
        });
        for (int i = 0; i < 60_000; i++) new Finalizable();
        for (int i = 0; i < 60_000; i++) cleaner.register(new Object(), new byte[1000]::clone);
        for (int i = 60_000; i >= 0; i--) queue.add(new byte[i == 0 ? 0 : 1000]);
    }
}
