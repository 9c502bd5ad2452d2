import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;

/** When a loader is asked for a class, and that a failure stands even once the class can be had (JVMS 5.4.3). */
public class Main {
    enum Answer { NOT_FOUND, NULL, OTHER_CLASS, UNCHECKED, LINKAGE_ERROR, OTHER_ERROR, THE_CLASS }

    public static class Target {}

    public static class User {
        public static Object make() { return new Target(); }
        public static Object test() { return new Object() instanceof Target; }
        public static Object array() { return new Target[1][1]; }
    }

    public static class Bystander {
        static Target field;

        public static Object nulls() {
            Object none = field;
            field = (Target) none;
            return pass(field) instanceof Target;
        }

        static Object pass(Target target) { return target; }
    }

    static class Loader extends ClassLoader {
        final List<Answer> given = new ArrayList<>();
        Answer answer;

        Loader(Answer answer) { this.answer = answer; }

        @Override protected Class<?> loadClass(String name, boolean link) throws ClassNotFoundException {
            if (!name.startsWith("Main$")) return super.loadClass(name, link);
            if (!name.equals("Main$Target")) return define(name);
            given.add(answer);
            switch (answer) {
            case NOT_FOUND: throw new ClassNotFoundException(name);
            case NULL: return null;
            case OTHER_CLASS: return String.class;
            case UNCHECKED: throw new IllegalStateException();
            case LINKAGE_ERROR: throw new VerifyError();
            case OTHER_ERROR: throw new OutOfMemoryError();
            default: return define(name);
            }
        }

        Class<?> define(String name) throws ClassNotFoundException {
            try (InputStream in = Main.class.getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    static String call(Class<?> owner, String method) throws Exception {
        try {
            owner.getMethod(method).invoke(null);
            return "returns";
        } catch (InvocationTargetException e) {
            return e.getCause().getClass().getSimpleName();
        }
    }

    public static void main(String[] arguments) throws Exception {
        for (Answer answer : Answer.values()) {
            Loader loader = new Loader(answer);
            Class<?> user = loader.loadClass("Main$User");
            String first = call(user, "make");
            loader.answer = Answer.THE_CLASS;
            String later = String.join(" ", call(user, "make"), call(user, "test"), call(user, "array"));
            Out.p(answer.name(), first + ", then " + later);
            Out.p("asked", loader.given.toString());
        }
        Loader loader = new Loader(Answer.NOT_FOUND);
        Out.p("nulls", call(loader.loadClass("Main$Bystander"), "nulls"));
        Out.p("asked", loader.given.toString());
    }
}
