import java.io.IOException;
import java.io.InputStream;
import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A module that reads one loader's unnamed module, or exports a package to it, gives no other loader's the same. */
public class Main {
    /** Defines one class, and delegates the rest. */
    static class Single extends ClassLoader {
        private final String own;

        Single(String own, ClassLoader parent) {
            super(parent);
            this.own = own;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.equals(own) || findLoadedClass(name) != null) return super.loadClass(name, resolve);
            try (InputStream file = Main.class.getResourceAsStream("/".concat(name.replace('.', '/')).concat(".class"))) {
                byte[] bytes = file.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException cause) {
                throw new ClassNotFoundException(name, cause);
            }
        }
    }

    /** The module m, which has the package `inside` and exports nothing. */
    static class Finder extends ModuleReference implements ModuleFinder {
        Finder() {
            super(ModuleDescriptor.newModule("m").packages(Set.of("inside")).build(), null);
        }

        public ModuleReader open() {
            throw new UnsupportedOperationException();
        }

        public Optional<ModuleReference> find(String name) {
            return name.equals("m") ? Optional.of(this) : Optional.empty();
        }

        public Set<ModuleReference> findAll() {
            return Set.of(this);
        }
    }

    static void initialize(String label, String name, ClassLoader loader) throws ClassNotFoundException {
        try {
            Class.forName(name, true, loader);
            Out.p(label, "ran");
        } catch (LinkageError error) {
            Out.e(label, error);
        }
    }

    static void attempt(String label, boolean isChosen) throws ClassNotFoundException {
        ClassLoader app = Main.class.getClassLoader(), other = new Single("", app);
        ClassLoader named = new Single("inside.Inside", app), user = new Single("outside.User", named);
        Configuration modules = ModuleLayer.boot().configuration().resolve(new Finder(), ModuleFinder.of(), Set.of("m"));
        ModuleLayer.Controller controller = ModuleLayer.defineModules(modules, List.of(ModuleLayer.boot()), name -> named);
        Module module = controller.layer().findModule("m").get();
        controller.addReads(module, (isChosen ? app : other).getUnnamedModule());
        controller.addExports(module, "inside", (isChosen ? user : other).getUnnamedModule());
        initialize("export-to-".concat(label), "outside.User", user);
        initialize("read-of-".concat(label), "inside.Inside", named);
    }

    public static void main(String[] args) throws ClassNotFoundException {
        attempt("this", true);
        attempt("another", false);
    }
}
