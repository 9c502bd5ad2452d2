package jvmdiff;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/**
 * Runs case after case in one JVM. Its arguments are the paths of two pipes, for requests and for replies.
 *
 * <p>A request is a tag, the driver's name, a u4 count of classes, and for each class its name, a u4 length and its
 * file. Texts are a u2 length and modified UTF-8, and numbers are big-endian. A reply is the observation's lines, then a
 * form feed, the tag and a newline; {@link Compiling#report} may put a line first.
 *
 * <p>The first reply comes unasked, with the tag "ready", and gives the JVM's newest
 * class version, its name and its own version.
 */
public final class Runner implements Runnable {
    private final java.util.List<String> paths;

    private Runner(String[] arguments) {
        paths = java.util.Arrays.asList(arguments);
    }

    public static void main(String[] arguments) {
        new Thread(null, new Runner(arguments), "main", Driver.STACK_BYTES).start();
    }

    @Override
    public void run() {
        try {
            serve();
        } catch (Throwable thrown) {
            thrown.printStackTrace();
        }
        Runtime.getRuntime().halt(1);
    }

    private void serve() throws IOException, ReflectiveOperationException {
        DataInputStream requests =
                new DataInputStream(new BufferedInputStream(new FileInputStream(paths.get(0)), 65536));
        OutputStream replies = new FileOutputStream(paths.get(1));
        Driver.observation.append(System.getProperty("java.class.version")).append(' ');
        Driver.observation.append(System.getProperty("java.vm.name")).append(' ');
        Driver.observation.append(System.getProperty("java.vm.version")).append('\n');
        reply(replies, "ready");
        while (true) {
            String tag = requests.readUTF();
            String driver = requests.readUTF();
            ((Driver) readCase(requests).loadClass(driver).getConstructor().newInstance()).takeSteps();
            Compiling.report(Driver.observation);
            reply(replies, tag);
        }
    }

    private static CaseLoader readCase(DataInputStream requests) throws IOException {
        CaseLoader loader = new CaseLoader();
        int count = requests.readInt();
        for (int index = 0; index < count; index++) {
            String name = requests.readUTF();
            byte[] file = new byte[requests.readInt()];
            requests.readFully(file);
            loader.add(name, file);
        }
        return loader;
    }

    private static void reply(OutputStream replies, String tag) throws IOException {
        StringBuilder text = Driver.observation.append('\f').append(tag).append('\n');
        replies.write(text.toString().getBytes(StandardCharsets.ISO_8859_1));
        text.setLength(0);
    }
}
