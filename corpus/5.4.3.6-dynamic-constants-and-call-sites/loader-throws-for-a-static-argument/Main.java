import java.io.IOException;
import java.io.InputStream;

/** A class loader throws once, while a call site's static argument is resolved. */
public class Main {
    public static class Target {
        public static void run() {}
    }

    public static class Site implements Runnable {
        public void run() {
            Runnable target = Target::run;
            target.run();
        }
    }

    static class Moody extends ClassLoader {
        private boolean hasThrown;

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.equals("Main$Target") && !hasThrown) {
                hasThrown = true;
                throw new IllegalStateException();
            }
            if (!name.equals("Main$Site")) return super.loadClass(name, resolve);
            try (InputStream file = getResourceAsStream(name.concat(".class"))) {
                byte[] bytes = file.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException cause) {
                throw new ClassNotFoundException(name, cause);
            }
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Runnable site = (Runnable) new Moody().loadClass("Main$Site").getConstructor().newInstance();
        for (String label : new String[] {"first", "second"}) {
            try {
                site.run();
                Out.p(label, "ran");
            } catch (LinkageError | IllegalStateException thrown) {
                Out.e(label, thrown);
            }
        }
    }
}
