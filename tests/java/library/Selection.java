import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.objectweb.asm.Handle;

/** Calls one method of seeded hierarchies by instruction, by constant handle, by lookup and by reflection. */
public class Selection {
    static final int[] IN_CLASS = {ACC_PUBLIC, ACC_PUBLIC, ACC_PROTECTED, 0, 0, ACC_PRIVATE, Lab.STATIC, ACC_STATIC,
        ACC_PUBLIC | ACC_ABSTRACT, ACC_ABSTRACT, ACC_PRIVATE | ACC_STATIC, ACC_FINAL, ACC_PROTECTED | ACC_STATIC};
    static final int[] IN_INTERFACE = {ACC_PUBLIC, ACC_PUBLIC, ACC_PUBLIC, ACC_PUBLIC | ACC_ABSTRACT,
        ACC_PUBLIC | ACC_ABSTRACT, ACC_PRIVATE, Lab.STATIC};
    static final int[] OPCODES = {INVOKEVIRTUAL, INVOKESTATIC, INVOKESPECIAL, INVOKEINTERFACE};
    static final int[] KINDS = {H_INVOKEVIRTUAL, H_INVOKESTATIC, H_INVOKESPECIAL, H_INVOKEINTERFACE};
    static final int INTERFACES = 3, TYPES = 7;
    static final MethodType TYPE = MethodType.methodType(Object.class);

    final Lab lab = new Lab();
    final List<String> names = new ArrayList<>(), declaring = new ArrayList<>();
    final StringBuilder story = new StringBuilder();
    final Random random;
    final String method;

    Selection(long seed) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        method = seed % 4 == 3 ? "clone" : "m";
        for (int i = 0, previous = 0; i < TYPES; i++) {
            String name = (random.nextInt(3) == 0 ? "q/" : "p/") + "IJKABCD".charAt(i);
            String[] interfaces = names.stream().limit(INTERFACES).filter(each -> random.nextInt(5) < 2).toArray(String[]::new);
            Lab.Draft draft = lab.add(i < INTERFACES ? Lab.INTERFACE : ACC_PUBLIC, name,
                i <= INTERFACES ? Lab.OBJECT : names.get(i - 1), interfaces);
            int[] choices = i < INTERFACES ? IN_INTERFACE : IN_CLASS;
            int access = random.nextInt(5) < (i < INTERFACES ? 3 : 2) ? choices[random.nextInt(choices.length)] : -1;
            // HotSpot 17 can crash on linking, when a package-private method lies between a static one and two overriders.
            if (i == INTERFACES + 1 && (access & (ACC_PUBLIC | ACC_PROTECTED)) == 0 && (previous & ACC_STATIC) != 0) access = -1;
            if (access >= 0) draft.says(access, method);
            if (access >= 0) declaring.add(name);
            previous = Math.max(access, 0);
            names.add(name);
            story.append(name).append(List.of(interfaces)).append(access < 0 ? "" : Integer.toHexString(access)).append(' ');
        }
    }

    void call() {
        int target = random.nextInt(TYPES), form = random.nextInt(4);
        boolean isInterface = target < INTERFACES;
        if (form % 3 == 0 && random.nextInt(8) != 0) form = isInterface ? 3 : 0;
        int opcode = OPCODES[form], kind = KINDS[form];
        String owner = names.get(target), receiver = names.get(TYPES - 1);
        String caller = random.nextInt(3) == 0 && opcode != INVOKESPECIAL ? "p/Outsider"
            : names.get(INTERFACES + random.nextInt(TYPES - INTERFACES));
        if (opcode == INVOKESPECIAL && names.indexOf(caller) < target) caller = receiver;
        call(opcode, kind, isInterface, caller, owner, receiver);
    }

    void call(int opcode, int kind, boolean isInterface, String caller, String owner, String receiver) {
        Lab.Draft draft = lab.drafts.containsKey(caller) ? lab.drafts.get(caller) : lab.add(caller);
        boolean marked = opcode == INVOKEINTERFACE || (isInterface && opcode != INVOKEVIRTUAL);
        draft.method(Lab.STATIC, "direct", Lab.GIVES_OBJECT, code -> {
            if (opcode != INVOKESTATIC) Lab.create(code, receiver);
            code.visitMethodInsn(opcode, owner, method, Lab.GIVES_OBJECT, marked);
        });
        draft.method(Lab.STATIC, "constant", Lab.GIVES_OBJECT,
            code -> code.visitLdcInsn(new Handle(kind, owner, method, Lab.GIVES_OBJECT, marked)));

        Show.Value instance = () -> lab.get(receiver).getConstructor().newInstance();
        Show.Value lookedUp = () -> {
            MethodHandles.Lookup lookup = (MethodHandles.Lookup) invoke(caller, "lookup");
            return switch (opcode) {
                case INVOKESTATIC -> lookup.findStatic(lab.get(owner), method, TYPE);
                case INVOKESPECIAL -> lookup.findSpecial(lab.get(owner), method, TYPE, lab.get(caller));
                default -> lookup.findVirtual(lab.get(owner), method, TYPE);
            };
        };
        draft.method(Lab.STATIC, "lookup", Lab.GIVES_OBJECT, code -> code.visitMethodInsn(INVOKESTATIC,
            "java/lang/invoke/MethodHandles", "lookup", "()Ljava/lang/invoke/MethodHandles$Lookup;", false));

        String label = story + caller + " calls " + owner + "." + method + " by " + opcode;
        Show.kind(label, () -> invoke(caller, "direct"));
        Show.kind(label + " constant", () -> through(invoke(caller, "constant"), instance));
        Show.kind(label + " lookup", () -> through(lookedUp.get(), instance));
        if (declaring.isEmpty()) return;
        String holder = declaring.get(random.nextInt(declaring.size()));
        Show.kind(label + " reflects " + holder, () -> declared(holder).invoke(instance.get()));
        Show.kind(label + " unreflects " + holder, () -> through(MethodHandles.lookup().unreflect(declared(holder)), instance));
    }

    java.lang.reflect.Method declared(String owner) throws Exception {
        java.lang.reflect.Method found = lab.get(owner).getDeclaredMethod(method);
        found.setAccessible(true);
        return found;
    }

    Object invoke(String caller, String name) throws Throwable {
        try {
            return lab.get(caller).getDeclaredMethod(name).invoke(null);
        } catch (java.lang.reflect.InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }

    static Object through(Object found, Show.Value instance) throws Throwable {
        java.lang.invoke.MethodHandle handle = (java.lang.invoke.MethodHandle) found;
        return handle.type() + " " + (handle.type().parameterCount() == 0 ? handle.invoke() : handle.invoke(instance.get()));
    }

    /** A line of four classes in two packages, where the versions before 51 override less. */
    static void overridingByVersion(int choice) {
        Lab lab = new Lab();
        List<String> line = new ArrayList<>();
        String story = "";
        for (int i = 0; i < 4; i++, choice /= 8) {
            String name = ((choice & 1) == 0 ? "p/" : "q/") + "ABCD".charAt(i);
            int version = (choice & 2) == 0 ? V1_6 : V1_7, access = (choice & 4) == 0 ? 0 : ACC_PUBLIC;
            // HotSpot 17 can crash on linking the heir of such a class.
            if (access != 0 && i == 2) version = V1_7;
            lab.add(new Lab.Draft(version, ACC_PUBLIC, name, i == 0 ? Lab.OBJECT : line.get(i - 1))).says(access, "m");
            line.add(name);
            story += name + ":" + version + ":" + access + " ";
        }
        for (String name : line)
            lab.drafts.get(name).runs(code -> {
                Lab.create(code, line.get(3));
                code.visitMethodInsn(INVOKEVIRTUAL, name, "m", Lab.GIVES_OBJECT, false);
            });
        Show.kind(story, () -> new Object[] {lab.run(line.get(0)), lab.run(line.get(1)), lab.run(line.get(2))});
    }

    public static void main(String[] arguments) {
        int count = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 400;
        for (int seed = 0; seed < count; seed++) {
            new Selection(seed).call();
            overridingByVersion(seed * 1237);
        }
    }
}
