import java.io.PrintWriter;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Has HotSpot print its own frame before each instruction, through java.lang.LiveStackFrame. A line has four columns:
 * the method, the instruction's index, the locals and the operands. A slot is 64 bits as a decimal number, "null", or
 * an object's class, a # and its number.
 */
public final class Probes {
    private static final PrintWriter OUT = new PrintWriter(System.out);
    private static final Map<Object, Integer> NUMBERS = new IdentityHashMap<>();
    private static final Method LOCALS = method("java.lang.LiveStackFrame", "getLocals");
    private static final Method STACK = method("java.lang.LiveStackFrame", "getStack");
    private static final Method BITS = method("java.lang.LiveStackFrame$PrimitiveSlot", "longValue");
    private static final StackWalker WALKER = (StackWalker) call(method("java.lang.LiveStackFrame", "getStackWalker"), null);

    private Probes() {}

    private static Method method(String owner, String name) {
        try {
            Method method = Class.forName(owner).getMethod(name);
            method.setAccessible(true);
            return method;
        } catch (ReflectiveOperationException missing) {
            throw new AssertionError(missing);
        }
    }

    private static Object call(Method method, Object receiver) {
        try {
            return method.invoke(receiver);
        } catch (ReflectiveOperationException failure) {
            if (failure.getCause() instanceof StackOverflowError overflow) throw overflow;
            throw new AssertionError(failure);
        }
    }

    static byte[] insert(byte[] file) {
        ClassNode type = new ClassNode();
        ClassReader reader = new ClassReader(file);
        // Up to version 50 a class links without stack maps, and so with broken ones.
        reader.accept(type, reader.readUnsignedShort(6) <= Opcodes.V1_6 ? ClassReader.SKIP_FRAMES : 0);
        type.methods.forEach(Probes::insert);
        ClassWriter writer = new ClassWriter(0);
        type.accept(writer);
        return writer.toByteArray();
    }

    /** A stack map names an uninitialised object by the offset of its `new`, which now lies after a probe. */
    private static void insert(MethodNode method) {
        Map<Object, Object> moved = new HashMap<>();
        LabelNode afterProbe = new LabelNode();
        int index = 0;
        for (AbstractInsnNode node : method.instructions.toArray()) {
            if (node instanceof LabelNode) moved.put(node, afterProbe);
            if (node.getOpcode() < 0) continue;
            method.instructions.insertBefore(node, new IntInsnNode(Opcodes.SIPUSH, index++));
            method.instructions.insertBefore(node, new MethodInsnNode(Opcodes.INVOKESTATIC, "Probes", "report", "(I)V"));
            method.instructions.insertBefore(node, afterProbe);
            afterProbe = new LabelNode();
        }
        for (AbstractInsnNode node : method.instructions) {
            if (!(node instanceof FrameNode frame)) continue;
            for (List<Object> types : Arrays.asList(frame.local, frame.stack)) {
                if (types != null) types.replaceAll(type -> moved.getOrDefault(type, type));
            }
        }
        method.maxStack = Math.min(method.maxStack + 1, 0xffff);
    }

    /** When finalizers run is the JVM's choice. */
    public static void report(int index) {
        if (!Thread.currentThread().getName().equals("main")) return;
        StackWalker.StackFrame frame = WALKER.walk(frames -> frames.skip(1).findFirst()).orElseThrow();
        String method = frame.getClassName() + "." + frame.getMethodName();
        OUT.println(method + "\t" + index + "\t" + describe(call(LOCALS, frame)) + "\t" + describe(call(STACK, frame)));
    }

    private static String describe(Object slots) {
        StringBuilder text = new StringBuilder();
        for (Object slot : (Object[]) slots) {
            if (slot == null || BITS.getDeclaringClass().isInstance(slot)) {
                text.append(slot == null ? null : call(BITS, slot));
            } else {
                NUMBERS.putIfAbsent(slot, NUMBERS.size());
                text.append(slot.getClass().getTypeName()).append('#').append(NUMBERS.get(slot));
            }
            text.append(' ');
        }
        return text.toString();
    }

    static void beginCase() {
        NUMBERS.clear();
        OUT.println();
    }

    static void flush() {
        OUT.flush();
    }
}
