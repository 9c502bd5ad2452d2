import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A JVM's side of compare.py: defines and links the classes of a stream of cases, and prints a line for each. */
public final class Verdicts {
    /** Tries its own classes first, and notes each name that the JVM asks it for. */
    private static final class CaseLoader extends ClassLoader {
        final Map<String, byte[]> classes = new HashMap<>();
        final StringBuilder requests = new StringBuilder();

        CaseLoader(ClassLoader parent) {
            super(parent);
        }

        @Override
        public Class<?> loadClass(String name) throws ClassNotFoundException {
            requests.append(' ');
            for (char unit : name.toCharArray()) requests.append(unit == '.' ? '/' : printable(unit));
            return loadClass(name, false);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            byte[] bytes = classes.get(name);
            if (bytes == null) return super.loadClass(name, false);
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
        }
    }

    private static final DataInputStream in = new DataInputStream(new BufferedInputStream(System.in, 1 << 16));
    private static final PrintStream out = new PrintStream(new BufferedOutputStream(System.out, 1 << 16));
    private static MethodHandles.Lookup trusted;

    private static char printable(char unit) {
        return unit > ' ' && unit <= '~' ? unit : '?';
    }

    /** A look-up links the class first. Unlike reflection, it loads nothing more. */
    private static void link(Class<?> type) throws Throwable {
        try {
            trusted.findStaticGetter(type, "no such field", int.class);
        } catch (NoSuchFieldException linked) {
            return;
        } catch (IllegalAccessException failed) {
            throw failed.getCause();
        }
    }

    private static void tryClass(CaseLoader loader, String name) {
        String verdict = "define";
        String message = "";
        loader.requests.setLength(0);
        try {
            Class<?> type = loader.loadClass(name);
            verdict = "link";
            link(type);
            verdict = "ok";
        } catch (Throwable error) {
            verdict += " " + error.getClass().getSimpleName();
            message = String.valueOf(error.getMessage());
        }
        StringBuilder line = new StringBuilder(verdict).append('\t').append(loader.requests).append("\t\t");
        for (int i = 0; i < Math.min(message.length(), 300); i++)
            line.append(Character.isWhitespace(message.charAt(i)) ? ' ' : printable(message.charAt(i)));
        out.println(line);
    }

    private static String readName() throws IOException {
        in.readShort();
        return in.readUTF().replace('/', '.');
    }

    private static void tryCase(CaseLoader loader, int tried) throws IOException {
        List<String> names = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            String name = readName();
            byte[] bytes = in.readNBytes(in.readInt());
            names.add(name);
            if (bytes.length > 0 || !name.contains(".")) loader.classes.put(name, bytes);
        }
        for (String name : names.subList(0, tried)) tryClass(loader, name);
    }

    private static boolean atEnd() throws IOException {
        in.mark(1);
        boolean atEnd = in.read() < 0;
        in.reset();
        return atEnd;
    }

    public static void main(String[] arguments) throws Exception {
        Field field = MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP");
        field.setAccessible(true);
        trusted = (MethodHandles.Lookup) field.get(null);
        CaseLoader library = new CaseLoader(ClassLoader.getSystemClassLoader());
        tryCase(library, in.readInt());
        while (!atEnd()) tryCase(new CaseLoader(library), in.readInt());
        out.flush();
    }
}
