import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** User class loaders, loading constraints, failed resolution and initialisation. */
public class Loaders {
    static final String GIVES_SHARED = "()LShared;";

    static void names() {
        for (String name : List.of("", "[", "[V", "[[I", "int", "[Lint;", "java/lang/String", "[Ljava.lang.String",
                 "[Ljava.lang.String;", "Ljava.lang.String;", "no.Such", "[Lno.Such;", "[L;", "java.lang.", ".a",
                 "[".repeat(255) + "I", "[".repeat(256) + "I", "java.sql.Date", "x".repeat(70000))) {
            String label = name.length() > 40 ? "length " + name.length() : name;
            Show.kind("boot " + label, () -> Class.forName(name, false, null).getName().length());
            Show.kind("app " + label, () -> Class.forName(name).getName().length());
        }
        Show.value("missing", () -> Class.forName("no.Such", false, null));
        Show.value("missing array", () -> Class.forName("[[Lno.Such;"));
        Show.value("boot package", () -> String.class.getPackage());
        Show.value("boot packages", () -> List.of(Package.getPackages()).contains(Object.class.getPackage()));
    }

    static void definitions() {
        byte[] bytes = new Lab.Draft(ACC_PUBLIC, "p/A", Lab.OBJECT).toByteArray();
        Lab lab = new Lab();
        Show.value("wrong name", () -> lab.define("p.B", bytes));
        Show.value("no name", () -> lab.define(null, bytes));
        Show.value("twice", () -> lab.define("p.A", bytes));
        Show.value("empty", () -> lab.define("p.C", new byte[0]));
        Show.value("reserved", () -> lab.define(null, new Lab.Draft(ACC_PUBLIC, "java/x/A", Lab.OBJECT).toByteArray()));
        lab.add(ACC_PUBLIC, "Hen", "Egg");
        lab.add(ACC_PUBLIC, "Egg", "Hen");
        lab.add(ACC_PUBLIC, "Orphan", "Gone");
        lab.add(ACC_PUBLIC, "Accessor", "jdk/internal/reflect/MagicAccessorImpl");
        lab.add(ACC_PUBLIC, "Inside", "jdk/internal/misc/VM");
        lab.add(ACC_PUBLIC, "Unsealed", Lab.OBJECT, "java/lang/constant/ConstantDesc");
        lab.add(0, "q/Shy", Lab.OBJECT);
        lab.add(ACC_PUBLIC, "Bold", "q/Shy");
        lab.add(ACC_PUBLIC, "Text", "java/lang/String");
        lab.add("Waiter").method(ACC_PUBLIC, "notify", "()V", code -> {});
        for (String name : List.of("Hen", "Hen", "Orphan", "Accessor", "Inside", "Unsealed", "Bold", "Text", "Waiter"))
            Show.value(name, () -> lab.get(name));
    }

    /** A loader whose class User asks for the class Wanted twice. */
    static void answering(String label, Show.Value answer) {
        List<String> asked = new ArrayList<>();
        Lab lab = new Lab() {
            @Override
            public Class<?> loadClass(String name) throws ClassNotFoundException {
                if (!name.equals("Wanted")) return super.loadClass(name);
                asked.add(name + " locked " + Thread.holdsLock(this));
                try {
                    return (Class<?>) answer.get();
                } catch (Throwable thrown) {
                    throw Loaders.<RuntimeException>sneak(thrown);
                }
            }
        };
        lab.add("User").runs(code -> code.visitLdcInsn(Type.getType("[LWanted;")));
        Show.value(label, () -> lab.run("User"));
        Show.value(label + " again", () -> lab.run("User"));
        Show.value(label + " by name", () -> lab.get("Wanted"));
        Show.value(label + " asked", () -> asked);
    }

    @SuppressWarnings("unchecked")
    static <T extends Throwable> T sneak(Throwable thrown) throws T { throw (T) thrown; }

    static class OwnError extends LinkageError {
        OwnError(String message) { super(message); }
    }

    static void answers() {
        answering("null", () -> null);
        answering("another", () -> String.class);
        answering("primitive", () -> int.class);
        answering("foreign", () -> new Lab().define(null, new Lab.Draft(ACC_PUBLIC, "Wanted", Lab.OBJECT).toByteArray()));
        answering("inaccessible", () -> new Lab().define(null, new Lab.Draft(0, "Wanted", Lab.OBJECT).toByteArray()));
        for (Throwable thrown : List.of(new ClassNotFoundException("no"), new IllegalStateException("no"),
                 new VerifyError("no"), new LinkageError("no", new Error("why")), new StackOverflowError("no")))
            answering(thrown.getClass().getName(), () -> { throw thrown; });
    }

    /** Two loaders with a class Shared each, of which those named by `early` are loaded before they meet. */
    static void constrain(String label, java.util.function.Consumer<Lab> addUser) {
        for (int early = 0; early < 4; early++) {
            Lab parent = new Lab(), child = new Lab(parent);
            parent.add("Shared");
            child.add("Shared");
            parent.add("Base").method(Lab.STATIC, "make", GIVES_SHARED, Loaders::nothing)
                .method(ACC_PUBLIC, "get", GIVES_SHARED, Loaders::nothing).visitField(Lab.STATIC, "field", "[LShared;", null, null);
            parent.add(Lab.INTERFACE, "Source", Lab.OBJECT).method(ACC_PUBLIC | ACC_ABSTRACT, "get", GIVES_SHARED, null);
            parent.add(Lab.INTERFACE, "Default", Lab.OBJECT).method(ACC_PUBLIC, "get", GIVES_SHARED, Loaders::nothing);
            addUser.accept(child);
            if ((early & 1) != 0) Show.outcome(() -> parent.get("Shared"), false);
            if ((early & 2) != 0) Show.outcome(() -> child.get("Shared"), false);
            Show.kind(label + early, () -> {
                Class<?> user = Class.forName("User", true, child);
                return MethodHandles.publicLookup().findStatic(user, "run", MethodType.methodType(Object.class)).invoke();
            });
            Show.kind(label + early + " parent", () -> parent.get("Shared"));
            Show.kind(label + early + " child", () -> child.get("Shared"));
        }
    }

    static void nothing(MethodVisitor code) { code.visitInsn(ACONST_NULL); }

    static void constraints() {
        constrain("call", lab -> lab.add("User").runs(code -> code.visitMethodInsn(INVOKESTATIC, "Base", "make", GIVES_SHARED, false)));
        constrain("field", lab -> lab.add("User").runs(code -> code.visitFieldInsn(GETSTATIC, "Base", "field", "[LShared;")));
        constrain("override", lab -> lab.add(ACC_PUBLIC, "User", "Base").runs(Loaders::nothing)
            .method(ACC_PUBLIC, "get", GIVES_SHARED, Loaders::nothing));
        constrain("implement", lab -> lab.add(ACC_PUBLIC, "User", Lab.OBJECT, "Source").runs(Loaders::nothing)
            .method(ACC_PUBLIC, "get", GIVES_SHARED, Loaders::nothing));
        constrain("inherit", lab -> {
            lab.add(Lab.INTERFACE, "Own", Lab.OBJECT).method(ACC_PUBLIC | ACC_ABSTRACT, "get", GIVES_SHARED, null);
            lab.add(ACC_PUBLIC, "User", "Base", "Own").runs(Loaders::nothing);
        });
        constrain("default", lab -> lab.add(ACC_PUBLIC, "User", Lab.OBJECT, "Default").runs(Loaders::nothing));
        constrain("redeclare", lab -> lab.add(Lab.INTERFACE, "User", Lab.OBJECT, "Source").runs(Loaders::nothing)
            .method(ACC_PUBLIC, "get", GIVES_SHARED, Loaders::nothing));
    }

    /** Two pairs of loaders agree on a class before the pairs meet, and then all four have to. */
    static void constraintsSpread() {
        List<Lab> line = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            String above = "User" + (i - 1);
            line.add(i == 0 ? new Lab() : new Lab(line.get(i - 1)));
            line.get(i).add("Shared");
            line.get(i).add("User" + i).method(Lab.STATIC, "make", GIVES_SHARED, Loaders::nothing)
                .runs(code -> code.visitMethodInsn(INVOKESTATIC, above, "make", GIVES_SHARED, false));
        }
        for (int i : new int[] {1, 3, 2})
            Show.kind("joined " + i, () -> MethodHandles.publicLookup().findStatic(line.get(i).get("User" + i), "run", MethodType.methodType(Object.class)).invoke());
        System.gc();
        for (int i : new int[] {3, 0, 1, 2}) Show.kind("spread " + i, () -> line.get(i).get("Shared"));
    }

    /** Asks the VM for the class that it is itself being asked for, a few times over. */
    static class Echo extends ClassLoader {
        int depth;

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (++depth == 4) throw new ClassNotFoundException(name);
            return Class.forName(name, false, this);
        }
    }

    static class Tolerant extends ClassLoader {
        static { registerAsParallelCapable(); }

        int depth;

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (++depth == 4) throw new ClassNotFoundException(name);
            return Class.forName(name, false, this);
        }
    }

    static void reentry() {
        Show.value("echo", () -> Class.forName("p.Absent", false, new Echo()));
        Show.value("tolerant", () -> Class.forName("p.Absent", false, new Tolerant()));
        Lab lab = new Lab() {
            @Override
            public Class<?> loadClass(String name) throws ClassNotFoundException {
                if (name.equals("Parent")) Show.value("child meanwhile", () -> get("Child"));
                return super.loadClass(name);
            }
        };
        lab.add("Parent");
        Show.value("child", () -> lab.define("Child", new Lab.Draft(ACC_PUBLIC, "Child", "Parent").toByteArray()));
    }

    static void packagesOfTwoLoaders() {
        Lab parent = new Lab(), child = new Lab(parent);
        parent.add("p/Base").says(0, "m").says(ACC_STATIC, "s").method(Lab.STATIC, "call", "(Lp/Base;)Ljava/lang/Object;", code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(INVOKEVIRTUAL, "p/Base", "m", Lab.GIVES_OBJECT, false);
        });
        child.add(ACC_PUBLIC, "p/Derived", "p/Base").says(0, "m").runs(code -> {
            Lab.create(code, "p/Derived");
            code.visitMethodInsn(INVOKESTATIC, "p/Base", "call", "(Lp/Base;)Ljava/lang/Object;", false);
        });
        child.add("p/Peer").runs(code -> code.visitMethodInsn(INVOKESTATIC, "p/Base", "s", Lab.GIVES_OBJECT, false));
        Show.value("no override", () -> child.run("p/Derived"));
        Show.value("no access", () -> child.run("p/Peer"));
    }

    static void accessorsUseTheLoaderOfTheirClass() throws Exception {
        Lab inner = new Lab();
        inner.add("Far");
        Lab lab = new Lab() {
            @Override
            public Class<?> loadClass(String name) throws ClassNotFoundException {
                return name.equals("Far") ? inner.get(name) : super.loadClass(name);
            }
        };
        lab.add("Taker").method(Lab.STATIC, "take", "(LFar;)Ljava/lang/Object;", code -> code.visitLdcInsn("taken"));
        var take = lab.get("Taker").getMethod("take", inner.get("Far"));
        Object far = inner.get("Far").getConstructor().newInstance();
        Show.action("many calls", () -> {
            for (int i = 0; i < 40; i++) take.invoke(null, far);
        });
    }

    static void unloading() throws Exception {
        Lab lab = new Lab();
        lab.add("Brief").runs(code -> Lab.create(code, "Brief"));
        Object[] instance = {lab.get("Brief").getConstructor().newInstance()};
        WeakReference<Object> loader = new WeakReference<>(lab);
        lab = null;
        System.gc();
        Show.value("kept by an instance", () -> loader.get() != null);
        instance[0] = null;
        System.gc();
        Show.value("unloaded", () -> loader.get() == null);
    }

    static final CountDownLatch STARTED = new CountDownLatch(1);

    static class SlowFailure {
        static int value;

        static {
            STARTED.countDown();
            Show.outcome(() -> { Thread.sleep(50); return null; }, false);
            if (value == 0) throw new IllegalStateException("late");
        }
    }

    static class Fails {
        static int value = 1 / Integer.parseInt("0");
    }

    static class Heir extends Fails {
        static int own;
    }

    static class Overflows {
        static int value = value();

        static int value() { throw new StackOverflowError("deep"); }
    }

    static void initialization() throws Exception {
        Thread first = new Thread(() -> Show.outcome(() -> SlowFailure.value, false), "first");
        first.start();
        STARTED.await();
        Show.value("waited", () -> SlowFailure.value);
        first.join();
        for (int i = 0; i < 2; i++) {
            Show.value("heir", () -> Heir.own);
            Show.value("parent", () -> Fails.value);
            Show.value("overflow", () -> Overflows.value);
        }
    }

    static void definingTakesTheLock() throws Exception {
        Lab lab = new Lab();
        lab.add("First");
        lab.get("First");
        Thread definer = new Thread(() -> lab.define("A", new Lab.Draft(ACC_PUBLIC, "A", Lab.OBJECT).toByteArray()));
        synchronized (lab) {
            definer.start();
            while (definer.isAlive() && definer.getState() != Thread.State.BLOCKED) Thread.sleep(1);
            Show.value("defining", definer::isAlive);
        }
        definer.join();
    }

    static void overlongNameIsNotAskedFor() {
        ClassLoader loader = new ClassLoader() {
            @Override
            protected Class<?> findClass(String name) { throw new IllegalStateException(); }
        };
        for (int length : new int[] {65535, 65536}) Show.kind("name of " + length, () -> Class.forName("a".repeat(length), false, loader));
    }

    public static void main(String[] arguments) throws Exception {
        names();
        definitions();
        answers();
        reentry();
        constraints();
        constraintsSpread();
        packagesOfTwoLoaders();
        accessorsUseTheLoaderOfTheirClass();
        definingTakesTheLock();
        overlongNameIsNotAskedFor();
        unloading();
        initialization();
    }
}
