import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Calls the methods of cases in the same way on any JVM. With -Dprobed=true each instruction reports its frame. */
public final class LockStep extends ClassLoader {
    private static final boolean PROBED = Boolean.getBoolean("probed");
    private static final Map<Class<?>, Object> ARGUMENTS = Map.of(boolean.class, true, byte.class, (byte) -3,
            char.class, 'c', short.class, (short) -300, int.class, -7, long.class, 1L << 40, float.class, 2.5f,
            double.class, -0.125);

    private final Map<String, byte[]> files = new TreeMap<>();
    /** The same classes without probes, or null if this loader inserts none. */
    private final LockStep originals;

    private LockStep(Path folder, boolean probed) throws IOException {
        originals = probed ? new LockStep(folder, false) : null;
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.filter(each -> each.toString().endsWith(".class")).toList()) {
                String name = folder.relativize(path).toString().replace(".class", "").replace('/', '.');
                files.put(name, Files.readAllBytes(path));
            }
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] file = files.get(name);
        if (file == null) throw new ClassNotFoundException(name);
        // Probes could mend a class that is meant to be refused.
        if (originals != null && originals.links(name)) file = Probes.insert(file);
        return defineClass(name, file, 0, file.length);
    }

    private boolean links(String name) throws ClassNotFoundException {
        try {
            loadClass(name).getDeclaredFields();
            return true;
        } catch (LinkageError refused) {
            return false;
        }
    }

    private void callMethods(String name) throws ClassNotFoundException {
        Method[] methods = Class.forName(name, true, this).getDeclaredMethods();
        Arrays.sort(methods, Comparator.comparing(Method::toString));
        for (Method method : methods) {
            if (!Modifier.isStatic(method.getModifiers()) || !Modifier.isPublic(method.getModifiers())) continue;
            try {
                method.invoke(null, Stream.of(method.getParameterTypes()).map(ARGUMENTS::get).toArray());
            } catch (ReflectiveOperationException | LinkageError thrown) {
                // The steps up to the throw have been compared.
            }
        }
    }

    public static void main(String[] folders) throws IOException {
        for (String folder : folders) {
            LockStep loader = new LockStep(Path.of(folder), PROBED);
            NextCase.begins();
            if (PROBED) Probes.beginCase();
            for (String name : loader.files.keySet()) {
                try {
                    loader.callMethods(name);
                } catch (ClassNotFoundException | Error thrown) {
                    // Some classes are meant to fail.
                }
            }
        }
        if (PROBED) Probes.flush();
    }
}
