import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.*;
import java.util.List;
import java.util.function.Consumer;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Symbolic references that no compiler writes. Each is tried twice, since a failure has to repeat. */
public class Oddities {
    static final String HANDLE = "java/lang/invoke/MethodHandle", VARIABLE = "java/lang/invoke/VarHandle";
    static final String BOOTSTRAP = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Object;";

    static void attempt(String label, String user, Consumer<MethodVisitor> body) {
        Lab lab = new Lab();
        lab.add(Lab.INTERFACE, "Face", Lab.OBJECT);
        lab.add(0, "q/Shy", Lab.OBJECT);
        lab.add(ACC_PUBLIC, "Orphan", "Gone");
        lab.add("Unverifiable").says(Lab.STATIC, "fine").runs(code -> code.visitInsn(ICONST_0));
        lab.add(ACC_PUBLIC, "User", Lab.OBJECT, "Face", "java/lang/Cloneable");
        lab.drafts.get(user).runs(body);
        Show.Value run = () -> lab.run(user).getClass();
        Show.print(label, Show.outcome(run, false) + ", " + Show.outcome(run, false));
    }

    static void attempt(String label, Consumer<MethodVisitor> body) { attempt(label, "User", body); }

    static void push(MethodVisitor code, String receiver) {
        switch (receiver) {
            case "null" -> code.visitInsn(ACONST_NULL);
            case "[I" -> {
                code.visitInsn(ICONST_1);
                code.visitIntInsn(NEWARRAY, T_INT);
            }
            default -> Lab.create(code, receiver);
        }
    }

    static void methodsOfObject() {
        String[][] methods = {{"clone", Lab.GIVES_OBJECT}, {"finalize", "()V"}, {"notify", "()V"}, {"hashCode", "()I"}};
        int[] kinds = {H_INVOKEVIRTUAL, H_INVOKESPECIAL, H_INVOKESTATIC, H_INVOKEINTERFACE};
        for (String[] method : methods)
            for (String owner : List.of(Lab.OBJECT, "Face", "[I", "java/lang/Cloneable"))
                for (int opcode : new int[] {INVOKEVIRTUAL, INVOKESPECIAL, INVOKEINTERFACE})
                    for (String user : List.of("User", "Face")) {
                        int form = opcode;
                        boolean marked = form == INVOKEINTERFACE || (form == INVOKESPECIAL && owner.matches("Face|.*able"));
                        String label = user + " " + form + " " + owner + "." + method[0];
                        for (String receiver : List.of("User", Lab.OBJECT, "[I", "null"))
                            attempt(label + " on " + receiver, user, code -> {
                                push(code, receiver);
                                code.visitMethodInsn(form, owner, method[0], method[1], marked);
                                code.visitLdcInsn("done");
                            });
                        attempt(label + " as a handle", user, code -> code.visitLdcInsn(new Handle(kinds[form - INVOKEVIRTUAL], owner, method[0], method[1], marked)));
                    }
    }

    static void classes() {
        for (String name : List.of("Gone", "[[LGone;", "q/Shy", "[Lq/Shy;", "Orphan", "Unverifiable", "Face", "[".repeat(255) + "I", "I", "java.lang")) {
            String label = name.length() > 200 ? "deepest" : name;
            for (int opcode : new int[] {CHECKCAST, INSTANCEOF})
                for (String receiver : List.of("null", "User"))
                    attempt(opcode + " " + label + " on " + receiver, code -> {
                        push(code, receiver);
                        code.visitTypeInsn(opcode, name);
                        code.visitLdcInsn("done");
                    });
            attempt("negative array of " + label, code -> {
                code.visitInsn(ICONST_M1);
                code.visitTypeInsn(ANEWARRAY, name);
            });
            attempt("field of " + label, code -> {
                code.visitInsn(ACONST_NULL);
                code.visitFieldInsn(GETFIELD, name, "length", "Ljava/lang/Object;");
            });
            attempt("call of " + label, code -> code.visitMethodInsn(INVOKESTATIC, name, "fine", Lab.GIVES_OBJECT, false));
            attempt("absent call of " + label, code -> code.visitMethodInsn(INVOKESTATIC, name, "absent", Lab.GIVES_OBJECT, false));
            attempt("type of " + label, code -> code.visitLdcInsn(Type.getMethodType(Type.getObjectType(name))));
        }
    }

    static void polymorphicCalls() {
        for (String[] method : new String[][] {{HANDLE, "invoke"}, {HANDLE, "invokeExact"}, {HANDLE, "invokeBasic"}, {HANDLE, "linkToStatic"},
                 {HANDLE, "invokeWithArguments"}, {VARIABLE, "get"}, {VARIABLE, "compareAndSet"}, {"java/lang/invoke/BoundMethodHandle", "invoke"}})
            for (String descriptor : List.of("()V", "()LGone;", "()Lq/Shy;", "([Ljava/lang/Object;)Ljava/lang/Object;"))
                for (int opcode : new int[] {INVOKEVIRTUAL, INVOKESTATIC, INVOKEINTERFACE})
                    attempt(opcode + " " + method[1] + descriptor, code -> {
                        code.visitInsn(ACONST_NULL);
                        code.visitInsn(ACONST_NULL);
                        code.visitMethodInsn(opcode, method[0], method[1], descriptor, opcode == INVOKEINTERFACE);
                        code.visitLdcInsn("done");
                    });
        for (int count = 252; count <= 255; count++) {
            String descriptor = "(" + "I".repeat(count) + ")V";
            int arguments = count;
            attempt(count + " in a type", code -> code.visitLdcInsn(Type.getMethodType(descriptor)));
            attempt(count + " at a site", code -> {
                for (int i = 0; i < arguments; i++) code.visitInsn(ICONST_0);
                code.visitInvokeDynamicInsn("site", descriptor, own("empty", ")Ljava/lang/Object;"));
                code.visitLdcInsn("done");
            });
        }
    }

    static Handle own(String name, String rest) { return new Handle(H_INVOKESTATIC, "Oddities", name, BOOTSTRAP + rest, false); }

    public static Object empty(MethodHandles.Lookup lookup, String name, Object type) { return new ConstantCallSite(MethodHandles.empty((MethodType) type)); }

    public static Object first(MethodHandles.Lookup lookup, String name, Object type, Object... values) { return values.length > 0 ? values[0] : null; }

    public static int narrow(MethodHandles.Lookup lookup, String name, Object type, byte value) { return value; }

    public static void nothing(MethodHandles.Lookup lookup, String name, Object type) {}

    public static class Site extends MutableCallSite {
        public Site(MethodHandles.Lookup lookup, String name, Object type) { super((MethodType) type); }
    }

    static void bootstraps() {
        List<Handle> handles = List.of(own("first", "[Ljava/lang/Object;)Ljava/lang/Object;"), own("narrow", "B)I"), own("nothing", ")V"), own("absent", ")V"),
            new Handle(H_NEWINVOKESPECIAL, "Oddities$Site", "<init>", BOOTSTRAP + ")V", false),
            new Handle(H_GETSTATIC, "java/lang/System", "out", "Ljava/io/PrintStream;", false),
            new Handle(H_INVOKESTATIC, "java/util/Arrays", "asList", "([Ljava/lang/Object;)Ljava/util/List;", false),
            new Handle(H_INVOKEVIRTUAL, "java/lang/invoke/MethodHandles$Lookup", "findClass", "(Ljava/lang/String;)Ljava/lang/Class;", false));
        for (Handle handle : handles)
            for (Object[] arguments : new Object[][] {{}, {257}, {2L}, {"text"}}) {
                String label = handle.getName() + List.of(arguments);
                attempt("site by " + label, code -> code.visitInvokeDynamicInsn("site", Lab.GIVES_OBJECT, handle, arguments));
                for (String type : List.of("Z", "C", "J", "F", "LFace;", "LGone;", "[I", "Ljava/lang/Object;"))
                    attempt(type + " by " + label, code -> {
                        code.visitLdcInsn(new ConstantDynamic("constant", type, handle, arguments));
                        code.visitLdcInsn("done");
                    });
            }
    }

    public static void main(String[] arguments) {
        methodsOfObject();
        classes();
        polymorphicCalls();
        bootstraps();
    }
}
