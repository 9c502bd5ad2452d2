import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;

/** Only this_class names a hidden class. In a descriptor its old name means the class that the loader has. */
public class Main {
    public static class UsesItself implements Runnable {
        int field;

        public void run() {
            field = new UsesItself().field + 1;
        }
    }

    public static class PassesItself implements Runnable {
        static void take(PassesItself namesake) {}

        public void run() {
            take(this);
        }
    }

    public static class ReadsItsNamesake implements Runnable {
        int field;

        static int read(ReadsItsNamesake namesake) {
            return namesake.field;
        }

        public void run() {}
    }

    static void attempt(String name) throws IOException, ReflectiveOperationException {
        try (InputStream file = Main.class.getResourceAsStream("Main$".concat(name).concat(".class"))) {
            Class<?> hidden = MethodHandles.lookup().defineHiddenClass(file.readAllBytes(), true).lookupClass();
            ((Runnable) hidden.getConstructor().newInstance()).run();
            Out.p(name, "ran");
        } catch (LinkageError error) {
            Out.e(name, error);
        }
    }

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        for (String name : new String[] {"UsesItself", "PassesItself", "ReadsItsNamesake"}) attempt(name);
    }
}
