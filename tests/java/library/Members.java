import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;

/** Access to the fields, methods and constructors of seeded classes across packages, loaders, nests and versions. */
public class Members {
    static final String FIELD = "Ljava/lang/String;";
    static final int[] LEVELS = {ACC_PUBLIC, ACC_PROTECTED, ACC_PROTECTED, 0, ACC_PRIVATE};
    static final int[] VERSIONS = {V1_5, V1_8, V9, V11, V17, V17};
    static final int[] OPCODES = {GETFIELD, GETSTATIC, PUTFIELD, PUTSTATIC, INVOKEVIRTUAL, INVOKESTATIC, INVOKESPECIAL, NEW};
    static final int TYPES = 5;

    final Lab parent = new Lab(), child = new Lab(parent);
    final List<Lab.Draft> drafts = new ArrayList<>();
    final List<Integer> versions = new ArrayList<>();
    final StringBuilder story = new StringBuilder();
    final Random random;

    int pick(int[] choices) { return choices[random.nextInt(choices.length)]; }

    String anyClass() { return drafts.get(1 + random.nextInt(TYPES - 1)).name; }

    Members(long seed) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        int firstInChild = 1 + random.nextInt(2 * TYPES);
        for (int i = 0; i < TYPES; i++) {
            String name = (random.nextInt(3) == 0 ? "q/" : "p/") + "IABCD".charAt(i);
            String above = i < 2 || random.nextInt(6) == 0 ? Lab.OBJECT : drafts.get(1 + random.nextInt(i - 1)).name;
            String[] interfaces = i > 0 && random.nextInt(4) == 0 ? new String[] {drafts.get(0).name} : new String[0];
            int version = pick(VERSIONS), access = i == 0 ? Lab.INTERFACE : random.nextInt(12) == 0 ? 0 : ACC_PUBLIC;
            Lab.Draft draft = (i < firstInChild ? parent : child).add(new Lab.Draft(version, access, name, above, interfaces));
            story.append(name + (i < firstInChild ? "" : "'") + ":" + version + ":" + access + "<" + above + List.of(interfaces));
            drafts.add(draft);
            versions.add(version);
            if (i == 0) draft.visitField(Lab.STATIC | ACC_FINAL, "x", FIELD, null, name);
            else if (i == 1 || random.nextInt(3) == 0) declare(draft, above, i == 1);
            story.append(' ');
        }
        Lab.Draft host = drafts.get(random.nextInt(TYPES));
        for (Lab.Draft draft : drafts) {
            if (draft == host || random.nextBoolean()) continue;
            draft.visitNestHost(host.name);
            if (random.nextInt(6) != 0) host.visitNestMember(draft.name);
        }
    }

    void declare(Lab.Draft draft, String above, boolean withMethod) {
        int access = pick(LEVELS) | (random.nextInt(3) == 0 ? ACC_STATIC : 0);
        story.append(Integer.toHexString(access));
        draft.visitField(access | (random.nextInt(3) == 0 ? ACC_FINAL : 0), "x", FIELD, null, draft.name);
        if (withMethod) draft.says(access, "x");
        draft.method(access & ~ACC_STATIC, "<init>", "(" + FIELD + ")V", code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(INVOKESPECIAL, above, "<init>", "()V", false);
        });
    }

    static void access(MethodVisitor code, int opcode, String owner, String receiver) {
        if (opcode == NEW) code.visitTypeInsn(NEW, owner);
        else if (opcode != GETSTATIC && opcode != PUTSTATIC && opcode != INVOKESTATIC) Lab.create(code, receiver);
        boolean takesValue = opcode == PUTFIELD || opcode == PUTSTATIC || opcode == NEW;
        if (takesValue) code.visitLdcInsn("value");
        if (opcode == NEW) code.visitMethodInsn(INVOKESPECIAL, owner, "<init>", "(" + FIELD + ")V", false);
        else if (opcode <= PUTFIELD) code.visitFieldInsn(opcode, owner, "x", FIELD);
        else code.visitMethodInsn(opcode, owner, "x", Lab.GIVES_OBJECT, false);
        if (takesValue) code.visitLdcInsn("done");
    }

    void attempt() {
        int index = 1 + random.nextInt(TYPES - 1), form = random.nextInt(OPCODES.length), kind = form + 1;
        Lab.Draft user = drafts.get(index);
        String owner = anyClass(), receiver = random.nextBoolean() ? owner : random.nextBoolean() ? user.name : anyClass();
        boolean byHandle = versions.get(index) > V1_6 && random.nextInt(3) == 0;
        Handle handle = kind == H_NEWINVOKESPECIAL ? new Handle(kind, owner, "<init>", "(" + FIELD + ")V", false)
                                                   : new Handle(kind, owner, "x", kind <= H_PUTSTATIC ? FIELD : Lab.GIVES_OBJECT, false);
        user.runs(code -> {
            if (byHandle) code.visitLdcInsn(handle);
            else access(code, OPCODES[form], owner, receiver);
        });
        Show.kind(story + user.name + (byHandle ? " holds " : " uses ") + handle + " on " + receiver, () -> {
            var run = child.get(user.name).getDeclaredMethod("run");
            run.setAccessible(true);
            Object result = run.invoke(null);
            return result instanceof MethodHandle found ? found.type() : result;
        });
    }

    public static void main(String[] arguments) {
        int count = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1500;
        for (int seed = 0; seed < count; seed++) new Members(seed).attempt();
    }
}
