import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Seeded hierarchies whose initialisers use each other and sometimes fail: what runs, in what order, and how it ends. */
public class Initialization {
    static final int INTERFACES = 3, TYPES = 7;
    static final String FIELD = "Ljava/lang/Object;";
    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final StringBuilder LOG = new StringBuilder();

    public static void log(Object event) { LOG.append(event).append(' '); }

    public static void fail(int how) throws Throwable {
        throw how == 0 ? new Exception() : how == 1 ? new NoSuchFieldError() : new ExceptionInInitializerError(new ArithmeticException());
    }

    final Lab lab = new Lab();
    final Random random;

    static String name(int index) { return "IJKABCD".substring(index, index + 1); }

    static void log(MethodVisitor code) { code.visitMethodInsn(INVOKESTATIC, "Initialization", "log", "(" + FIELD + ")V", false); }

    Initialization(long seed) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        for (int i = 0; i < TYPES; i++) {
            List<String> interfaces = new ArrayList<>();
            for (int j = 0; j < Math.min(i, INTERFACES); j++)
                if (random.nextInt(3) == 0) interfaces.add(random.nextInt(interfaces.size() + 1), name(j));
            String name = name(i), parent = i <= INTERFACES ? Lab.OBJECT : name(INTERFACES + random.nextInt(i - INTERFACES));
            Lab.Draft draft = lab.add(i < INTERFACES ? Lab.INTERFACE : ACC_PUBLIC, name, parent, interfaces.toArray(String[]::new));
            int[] instanceMethods = {ACC_PUBLIC, ACC_PRIVATE, ACC_PUBLIC | ACC_ABSTRACT, Lab.STATIC};
            if (i < INTERFACES) draft.says(instanceMethods[random.nextInt(4)], "own" + name);
            if (i <= INTERFACES || random.nextBoolean()) {
                draft.says(Lab.STATIC, "method");
                draft.visitField(Lab.STATIC | ACC_FINAL, "field", FIELD, null, null);
                draft.visitField(Lab.STATIC | ACC_FINAL, "constant", "Ljava/lang/String;", null, name);
            }
            if (random.nextInt(8) != 0) draft.method(ACC_STATIC, "<clinit>", "()V", code -> initializer(code, name));
        }
    }

    void initializer(MethodVisitor code, String name) {
        code.visitLdcInsn(name);
        log(code);
        if (random.nextInt(3) == 0) {
            use(code);
            log(code);
        }
        if (random.nextInt(7) != 0) return;
        code.visitLdcInsn(random.nextInt(3));
        code.visitMethodInsn(INVOKESTATIC, "Initialization", "fail", "(I)V", false);
    }

    /** Leaves something printable on the stack. */
    void use(MethodVisitor code) {
        int target = random.nextInt(TYPES);
        String name = name(target);
        boolean isInterface = target < INTERFACES;
        switch (random.nextInt(7)) {
            case 0 -> code.visitFieldInsn(GETSTATIC, name, "field", FIELD);
            case 1 -> code.visitFieldInsn(GETSTATIC, name, "constant", "Ljava/lang/String;");
            case 2 -> code.visitMethodInsn(INVOKESTATIC, name, "method", Lab.GIVES_OBJECT, isInterface);
            case 3 -> {
                code.visitTypeInsn(NEW, name);
                code.visitLdcInsn("new " + name);
            }
            case 4 -> code.visitLdcInsn(Type.getType("[L" + name + ";"));
            default -> {
                code.visitLdcInsn(random.nextBoolean() ? new Handle(H_GETSTATIC, name, "field", FIELD, false)
                                                       : new Handle(H_INVOKESTATIC, name, "method", Lab.GIVES_OBJECT, isInterface));
                code.visitLdcInsn("found");
                log(code);
                code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/invoke/MethodHandle", "invokeExact", Lab.GIVES_OBJECT, false);
            }
        }
    }

    Object trigger(int step) throws Throwable {
        Class<?> type = lab.get(name(random.nextInt(TYPES)));
        return switch (random.nextInt(14)) {
            case 0 -> Class.forName(type.getName(), true, lab);
            case 1 -> type.getField("constant").get(null);
            case 2 -> type.getMethod("method").invoke(null);
            case 3 -> type.getConstructor().newInstance().getClass();
            case 4 -> LOOKUP.ensureInitialized(type);
            case 5 -> LOOKUP.findStaticVarHandle(type, "constant", String.class).get();
            case 6 -> LOOKUP.findConstructor(type, MethodType.methodType(void.class)).invoke().getClass();
            case 7 -> java.lang.reflect.Proxy.newProxyInstance(lab, new Class<?>[] {type}, (self, method, values) -> "proxy");
            default -> {
                lab.add("User" + step).runs(this::use);
                yield lab.run("User" + step);
            }
        };
    }

    public static void main(String[] arguments) {
        int count = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 300;
        for (int seed = 0; seed < count; seed++) {
            Initialization world = new Initialization(seed);
            for (int i = 0; i < 4; i++) {
                int step = i;
                LOG.setLength(0);
                String outcome = Show.outcome(() -> world.trigger(step), false);
                Show.print(seed + "." + step, LOG + outcome);
            }
        }
    }
}
