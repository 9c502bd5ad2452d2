import java.io.IOException;
import java.io.InputStream;
import java.util.Set;

/** Two loaders that mean different classes by one name may not meet in a descriptor that holds it. */
public class Main {
    public static class Shared {}

    public interface Face {
        Shared make();
    }

    public static class Provider {
        public static Shared field = new Shared();

        public Shared make() {
            return null;
        }
    }

    public static class ReadsField implements Runnable {
        public void run() {
            new Shared();
            Object ignored = Provider.field;
        }
    }

    public static class CallsMethod implements Runnable {
        public void run() {
            new Shared();
            new Provider().make();
        }
    }

    public static class LoadsAfterwards implements Runnable {
        public void run() {
            new Provider().make();
            new Shared();
        }
    }

    public static class Overrides extends Provider implements Runnable {
        public Shared make() {
            return null;
        }

        public void run() {
            new Shared();
        }
    }

    public static class Implements implements Face, Runnable {
        public Shared make() {
            return null;
        }

        public void run() {
            new Shared();
        }
    }

    /** Defines its own copy of some classes, and delegates the rest. */
    static class Splitter extends ClassLoader {
        private final Set<String> own;

        Splitter(Set<String> own) {
            this.own = own;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!own.contains(name)) return super.loadClass(name, resolve);
            try (InputStream file = getResourceAsStream(name.concat(".class"))) {
                byte[] bytes = file.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException cause) {
                throw new ClassNotFoundException(name, cause);
            }
        }
    }

    static void attempt(String label, String user, Set<String> own) throws ReflectiveOperationException {
        try {
            ((Runnable) Class.forName(user, true, new Splitter(own)).getConstructor().newInstance()).run();
            Out.p(label, "ran");
        } catch (LinkageError error) {
            Out.e(label, error);
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        new Provider();
        for (String name : new String[] {"ReadsField", "CallsMethod", "LoadsAfterwards", "Overrides", "Implements"}) {
            String user = "Main$".concat(name);
            attempt(name.concat(".keeps"), user, Set.of(user));
            attempt(name.concat(".breaks"), user, Set.of(user, "Main$Shared"));
        }
    }
}
