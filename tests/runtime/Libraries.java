import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Uses the JDK's own native libraries, in the working directory. */
public class Libraries {
    static void files() throws Exception {
        Path path = Files.writeString(Path.of("text"), "some text");
        try (RandomAccessFile file = new RandomAccessFile("text", "rw")) {
            file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 4).put((byte) 'S').slice();
        }
        Show.show("file", Files.readString(path), Files.size(path));
        Show.value("missing file", () -> new RandomAccessFile("absent", "r"));
        Show.value("missing path", () -> Files.size(Path.of("absent")));
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(Path.of("zip")))) {
            zip.putNextEntry(new ZipEntry("entry"));
            zip.write("abc".repeat(1000).getBytes());
        }
        try (ZipFile zip = new ZipFile("zip")) {
            ZipEntry entry = zip.getEntry("entry");
            Show.show("zip", entry.getCrc(), entry.getCompressedSize(), zip.getInputStream(entry).readAllBytes().length);
        }
    }

    /** The server blocks in accept and in read while this thread computes and collects. */
    static void sockets() throws Exception {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket server = new ServerSocket()) {
            server.bind(new InetSocketAddress(loopback, 0));
            Show.start(() -> {
                try (Socket peer = server.accept()) {
                    peer.getOutputStream().write(peer.getInputStream().read() + 1);
                }
            });
            try (Socket client = new Socket(loopback, server.getLocalPort())) {
                Thread.sleep(10);
                System.gc();
                client.getOutputStream().write(41);
                Show.show("socket", client.getInputStream().read(), client.getInputStream().read());
            }
        }
    }

    static void channels() throws Exception {
        Pipe pipe = Pipe.open();
        try (Selector selector = Selector.open()) {
            pipe.source().configureBlocking(false).register(selector, SelectionKey.OP_READ);
            Show.start(() -> pipe.sink().write(ByteBuffer.allocate(3)));
            Show.show("selected", selector.select(), pipe.source().read(ByteBuffer.allocate(8)));
        }
        Thread reader = Show.start(() -> Pipe.open().source().read(ByteBuffer.allocate(1)));
        Thread.sleep(20);
        reader.interrupt();
        reader.join();
    }

    static void processes() throws Exception {
        Process child = new ProcessBuilder("sh", "-c", "read line; echo got $line; exit 3").start();
        child.getOutputStream().write("this\n".getBytes());
        child.getOutputStream().close();
        Show.show("child", new String(child.getInputStream().readAllBytes()).trim(), child.waitFor());
        Show.show("killed", new ProcessBuilder("cat").start().destroyForcibly().waitFor() >= 0);
    }

    public static void main(String[] args) throws Exception {
        files();
        sockets();
        channels();
        processes();
    }
}
