import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Uses a mapped file that has been cut short. With an argument, atomic updates are among the uses. */
public class Mappings {
    static final int KEPT = 1 << 16, SIZE = 4 * KEPT, LOST = 2 * KEPT;
    static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());

    /** The error may come some time after the access (FileChannel.map), and HotSpot's does. */
    static void fails(String label, Show.Action access) {
        try {
            access.run();
            Thread.sleep(1);
            Show.show(label, "no error");
        } catch (Throwable thrown) {
            Show.show(label, thrown.getClass());
        }
    }

    public static void main(String[] args) throws Exception {
        Path path = Files.createTempFile(Path.of("."), "mapped", null);
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE,
                                                 StandardOpenOption.DELETE_ON_CLOSE)) {
            MappedByteBuffer buffer = file.map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
            buffer.putInt(0, 7);
            file.truncate(KEPT);
            fails("get", () -> buffer.get(LOST));
            fails("put", () -> buffer.put(LOST, (byte) 1));
            fails("getLong", () -> buffer.getLong(LOST));
            fails("putChar", () -> buffer.putChar(LOST, 'c'));
            fails("getDouble across the end", () -> buffer.getDouble(KEPT - 4));
            fails("getVolatile", () -> INTS.getVolatile(buffer, LOST));
            fails("setRelease", () -> INTS.setRelease(buffer, LOST, 1));
            if (args.length > 0) {
                fails("compareAndSet", () -> INTS.compareAndSet(buffer, LOST, 0, 1));
                fails("compareAndExchange", () -> INTS.compareAndExchange(buffer, LOST, 0, 1));
            }
            fails("copy out", () -> buffer.get(0, new byte[SIZE]));
            fails("copy in", () -> buffer.put(4, new byte[SIZE - 4]));
            fails("swapping copy", () -> buffer.asIntBuffer().get(new int[SIZE / 4]));
            fails("mismatch", () -> buffer.slice(KEPT - 8, 16).mismatch(ByteBuffer.allocate(16)));
            fails("load", buffer::load);
            Show.show("what is left", buffer.getInt(0));
            file.write(ByteBuffer.wrap(new byte[] {9}), LOST);
            Show.show("once the file has grown", buffer.get(LOST));
        }
    }
}
