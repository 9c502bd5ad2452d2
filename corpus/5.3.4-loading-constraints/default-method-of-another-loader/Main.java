import java.io.IOException;
import java.io.InputStream;
import java.util.Set;

/** A class inherits a default method from one loader, for an interface of its own loader (JVMS 5.4.2). */
public class Main {
    public static class Shared {}

    public interface Face {
        Shared make();
    }

    public interface Heir extends Face {
        default Shared make() {
            return null;
        }
    }

    public static class User implements Heir {}

    /** Defines its own copy of some classes, has a peer define Heir, and delegates the rest. */
    static class Splitter extends ClassLoader {
        private final Set<String> own;
        Splitter peer;

        Splitter(Set<String> own, ClassLoader parent) {
            super(parent);
            this.own = own;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (peer != null && name.equals("Main$Heir")) return peer.loadClass(name);
            if (!own.contains(name) || findLoadedClass(name) != null) return super.loadClass(name, resolve);
            try (InputStream file = getResourceAsStream(name.concat(".class"))) {
                byte[] bytes = file.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException cause) {
                throw new ClassNotFoundException(name, cause);
            }
        }
    }

    static void attempt(String label, Set<String> ofPeer) throws ClassNotFoundException {
        Splitter home = new Splitter(Set.of("Main$Face", "Main$User"), Main.class.getClassLoader());
        home.peer = new Splitter(ofPeer, home);
        Class.forName("Main$Shared", false, home);
        Class.forName("Main$Shared", false, home.peer);
        try {
            Class.forName("Main$User", true, home);
            Out.p(label, "linked");
        } catch (LinkageError error) {
            Out.e(label, error);
        }
    }

    public static void main(String[] args) throws ClassNotFoundException {
        attempt("agree", Set.of("Main$Heir"));
        attempt("disagree", Set.of("Main$Heir", "Main$Shared"));
    }
}
