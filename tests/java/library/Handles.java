import static java.lang.invoke.MethodType.methodType;
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.*;
import java.nio.ByteOrder;
import java.util.*;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;

/** Method handles, variable handles, call sites and dynamic constants. */
public class Handles {
    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final String HANDLE = "java/lang/invoke/MethodHandle";

    boolean z; byte b; char c; short s; int i; long j; float f; double d; String t;
    static volatile long shared;

    static class Lazy {
        static int value = 3;

        static { System.out.println("initialising"); }

        static int get() { return value; }
    }

    static long add(long a, int b) { return a + b; }

    static void combinators() throws Throwable {
        MethodHandle add = LOOKUP.findStatic(Handles.class, "add", methodType(long.class, long.class, int.class));
        MethodHandle parse = LOOKUP.findStatic(Integer.class, "parseInt", methodType(int.class, String.class));
        Show.value("inexact", () -> (int) add.invokeExact(1, 2));
        Show.value("converted", () -> (double) add.invoke((byte) 1, Character.valueOf('a')));
        Show.value("null handle", () -> ((MethodHandle) null).invoke(1));
        Show.value("spread", () -> add.asSpreader(int[].class, 2).invoke(new int[] {4, 5}));
        Show.value("filter", () -> MethodHandles.filterArguments(add, 1, parse).bindTo(1));
        Show.value("catch", () -> MethodHandles.catchException(parse, NumberFormatException.class,
            MethodHandles.dropArguments(MethodHandles.constant(int.class, -1), 0, Exception.class)).invoke("x"));
        Show.value("loop", () -> MethodHandles.countedLoop(MethodHandles.constant(int.class, 300), MethodHandles.zero(long.class), add).invoke());
        Show.value("switch", () -> MethodHandles.tableSwitch(MethodHandles.identity(int.class), MethodHandles.empty(methodType(int.class, int.class))).invoke(5));
        Show.value("invoker", () -> MethodHandles.exactInvoker(add.type()).invoke(add, 1, 2));
        Show.value("widest", () -> ((long[]) MethodHandles.identity(long[].class).asCollector(long[].class, 126).invokeWithArguments(Collections.nCopies(126, 7))).length);
        Show.value("varargs", () -> LOOKUP.findStatic(String.class, "format", methodType(String.class, String.class, Object[].class)).invoke("%s%s", 1, 2.0));
        Show.value("array clone", () -> LOOKUP.findVirtual(int[].class, "clone", methodType(Object.class)).invoke(new int[] {1}));
        Show.value("Object's through an interface", () -> LOOKUP.revealDirect(LOOKUP.findVirtual(Runnable.class, "toString", methodType(String.class))));
        Show.value("default through a class", () -> LOOKUP.revealDirect(LOOKUP.findVirtual(ArrayList.class, "stream", methodType(java.util.stream.Stream.class))));
        Show.value("caller sensitive", () -> LOOKUP.findStatic(Class.class, "forName", methodType(Class.class, String.class)).invoke("Handles"));
        Show.value("abstract", () -> LOOKUP.findConstructor(Number.class, methodType(void.class)).invoke());
        Show.value("as an interface", () -> MethodHandleProxies.asInterfaceInstance(java.util.function.ToIntFunction.class, parse).applyAsInt("12"));
        for (String name : List.of("absent", "<init>", "<clinit>", "add", "invokeBasic", "linkToStatic"))
            for (Class<?> owner : List.of(Handles.class, MethodHandle.class, int.class, int[].class, Runnable.class)) {
                Show.kind("virtual " + owner + name, () -> LOOKUP.findVirtual(owner, name, add.type()));
                Show.kind("static " + owner + name, () -> LOOKUP.findStatic(owner, name, methodType(void.class)));
            }
        Show.value("no method", () -> LOOKUP.findVirtual(String.class, "absent", add.type()));
        Show.value("no field", () -> LOOKUP.findGetter(Handles.class, "i", long.class));
        Show.value("not static", () -> LOOKUP.findStaticGetter(Handles.class, "i", int.class));
        Show.value("private", () -> LOOKUP.findGetter(String.class, "hash", int.class));
        Show.value("final", () -> LOOKUP.findStaticSetter(Handles.class, "HANDLE", String.class));
        MethodHandle get = LOOKUP.findStatic(Lazy.class, "get", methodType(int.class));
        Show.value("found", () -> LOOKUP.findStaticGetter(Lazy.class, "value", int.class));
        Show.value("used", () -> get.invoke());

        for (CallSite site : List.of(new MutableCallSite(add), new VolatileCallSite(add))) {
            MethodHandle invoker = site.dynamicInvoker();
            long sum = 0;
            for (int round = 0; round < 300; round++) {
                if (round == 200) site.setTarget(MethodHandles.empty(add.type()));
                sum = (long) invoker.invokeExact(sum, round) + 1;
                if (round % 100 == 99) System.out.println(sum);
            }
        }
    }

    static void variables() throws Throwable {
        for (int index = 0; index < Reflection.TYPES.length; index++) {
            Class<?> type = Reflection.TYPES[index];
            Object value = Reflection.VALUES[index];
            exercise(LOOKUP.findVarHandle(Handles.class, "zbcsijfdt".substring(index, index + 1), type), value, new Handles());
            if (index % 4 == 1) exercise(MethodHandles.arrayElementVarHandle(type.arrayType()), value, java.lang.reflect.Array.newInstance(type, 3), 1);
        }
        exercise(LOOKUP.findStaticVarHandle(Handles.class, "shared", long.class), 6L);
        exercise(MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN), 258, new byte[9], 4);
        VarHandle element = MethodHandles.arrayElementVarHandle(Object[].class);
        Show.action("store", () -> element.setVolatile(new String[1], 0, 1));
        Show.value("bounds", () -> element.getAcquire(new String[1], 1));
        Show.value("wrong type", () -> (int) element.get(1L));
    }

    static void exercise(VarHandle variable, Object value, Object... coordinates) {
        StringBuilder results = new StringBuilder();
        for (VarHandle.AccessMode mode : VarHandle.AccessMode.values()) {
            if (mode.name().matches("WEAK.*|.*(ACQUIRE|RELEASE)")) continue;
            List<Object> arguments = new ArrayList<>(List.of(coordinates));
            while (arguments.size() < variable.accessModeType(mode).parameterCount()) arguments.add(value);
            results.append(Show.outcome(() -> variable.toMethodHandle(mode).invokeWithArguments(arguments), false));
        }
        Show.print(variable.varType() + " at " + variable.coordinateTypes(), results.toString());
    }

    static int bootstraps;

    public static Object bootstrap(MethodHandles.Lookup lookup, String name, TypeDescriptor type, Object... arguments) throws Exception {
        bootstraps++;
        return switch (name) {
            case "null" -> null;
            case "text" -> Arrays.deepToString(arguments);
            case "exception" -> throw new Exception("no");
            case "error" -> throw new Error("no");
            case "linkage" -> throw new NoSuchFieldError("no");
            case "mistyped" -> new ConstantCallSite(MethodHandles.zero(int.class));
            default -> new ConstantCallSite(MethodHandles.constant(Object.class, Arrays.deepToString(arguments)));
        };
    }

    static final Handle BOOTSTRAP = new Handle(H_INVOKESTATIC, "Handles", "bootstrap",
        "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/TypeDescriptor;[Ljava/lang/Object;)Ljava/lang/Object;", false);

    static void twice(String label, java.util.function.Consumer<org.objectweb.asm.MethodVisitor> body) {
        Lab lab = new Lab();
        lab.add("User").runs(body).visitField(ACC_STATIC | ACC_FINAL, "constant", "I", null, null);
        bootstraps = 0;
        for (int i = 0; i < 2; i++) Show.kind(label, () -> String.valueOf(lab.run("User")).replaceAll("@.*", ""));
        if (bootstraps > 0) System.out.println(bootstraps + " calls");
    }

    static void bootstrapping() {
        Object inner = new ConstantDynamic("text", "Ljava/lang/String;", BOOTSTRAP, 1);
        Object[][] argumentLists = {{}, {new ConstantDynamic("null", "[I", BOOTSTRAP)}, {1}, {Type.getObjectType("Gone")},
            {1, 2L, 3f, 4.0, "five", Type.getType("[J"), Type.getMethodType("(I)V"), BOOTSTRAP, inner, inner},
            Collections.nCopies(300, "x").toArray(), {new ConstantDynamic("error", "I", BOOTSTRAP)}};
        for (String name : List.of("site", "null", "text", "exception", "error", "linkage", "mistyped")) {
            twice("site " + name, code -> code.visitInvokeDynamicInsn(name, Lab.GIVES_OBJECT, BOOTSTRAP));
            twice("constant " + name, code -> code.visitLdcInsn(new ConstantDynamic(name, "Ljava/lang/String;", BOOTSTRAP)));
        }
        for (Object[] arguments : argumentLists) twice("arguments", code -> code.visitInvokeDynamicInsn("site", Lab.GIVES_OBJECT, BOOTSTRAP, arguments));
        twice("missing type", code -> code.visitInvokeDynamicInsn("site", "()LGone;", BOOTSTRAP));
        twice("inaccessible type", code -> code.visitLdcInsn(Type.getMethodType("(Ljava/lang/AbstractStringBuilder;)V")));
        for (int kind = H_GETFIELD; kind <= H_PUTSTATIC; kind++)
            for (String[] field : new String[][] {{"User", "constant"}, {"User", "absent"}, {"java/lang/String", "hash"},
                     {"java/lang/Integer", "MAX_VALUE"}, {"java/io/StreamTokenizer", "ttype"}, {"java/util/AbstractList", "modCount"}, {"Gone", "x"}}) {
                Handle handle = new Handle(kind, field[0], field[1], "I", false);
                twice(handle.toString(), code -> code.visitLdcInsn(handle));
            }
        for (Handle handle : List.of(new Handle(H_INVOKEVIRTUAL, HANDLE, "invokeExact", "(I)J", false),
                 new Handle(H_INVOKEVIRTUAL, HANDLE, "invokeBasic", "(I)J", false),
                 new Handle(H_INVOKESTATIC, HANDLE, "linkToStatic", "(I)J", false),
                 new Handle(H_INVOKESTATIC, HANDLE, "invoke", "(I)J", false),
                 new Handle(H_INVOKEVIRTUAL, "java/lang/invoke/VarHandle", "getAndAdd", "([III)I", false),
                 new Handle(H_INVOKEVIRTUAL, "[I", "clone", Lab.GIVES_OBJECT, false),
                 new Handle(H_INVOKEVIRTUAL, Lab.OBJECT, "clone", Lab.GIVES_OBJECT, false),
                 new Handle(H_INVOKEINTERFACE, "java/lang/Runnable", "getClass", "()Ljava/lang/Class;", true),
                 new Handle(H_INVOKEINTERFACE, "java/lang/Runnable", "clone", Lab.GIVES_OBJECT, true),
                 new Handle(H_INVOKESPECIAL, "java/lang/String", "length", "()I", false),
                 new Handle(H_INVOKESTATIC, "java/util/List", "of", "()Ljava/util/List;", false),
                 new Handle(H_NEWINVOKESPECIAL, "java/lang/Number", "<init>", "()V", false),
                 new Handle(H_NEWINVOKESPECIAL, "java/lang/Integer", "<init>", "()V", false),
                 new Handle(H_NEWINVOKESPECIAL, "java/lang/Void", "<init>", "()V", false),
                 new Handle(H_NEWINVOKESPECIAL, "java/util/AbstractList", "<init>", "()V", false),
                 new Handle(H_NEWINVOKESPECIAL, "java/lang/Runnable", "<init>", "()V", false)))
            twice(handle.toString(), code -> code.visitLdcInsn(handle));
    }

    public static void main(String[] arguments) throws Throwable {
        combinators();
        variables();
        bootstrapping();
    }
}
