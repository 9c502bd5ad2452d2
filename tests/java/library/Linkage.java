import static org.objectweb.asm.Opcodes.*;

import java.util.List;
import java.util.function.Consumer;
import org.objectweb.asm.MethodVisitor;

/** The errors that classes compiled apart run into, with their messages. */
public class Linkage {
    static final int ABSTRACT = ACC_PUBLIC | ACC_ABSTRACT;
    static final String[] OWNERS = {"p/Class", "p/Heir", "p/Face", "p/Partial", "p/Clash", "p/Shy", "[I"};

    static Lab library() {
        Lab lab = new Lab();
        lab.add(Lab.INTERFACE, "p/Face", Lab.OBJECT).says(ABSTRACT, "missing").says(Lab.STATIC, "shared").says(ACC_PUBLIC, "given")
            .says(ACC_PRIVATE, "own").says(ABSTRACT, "guarded").visitField(Lab.STATIC | ACC_FINAL, "constant", "Ljava/lang/Object;", null, null);
        lab.add(Lab.INTERFACE, "p/Other", Lab.OBJECT).says(ACC_PUBLIC, "given");
        lab.add(ABSTRACT, "p/Partial", Lab.OBJECT).says(ABSTRACT, "missing");
        Lab.Draft base = lab.add(ACC_PUBLIC, "p/Class", "p/Partial", "p/Face").says(Lab.STATIC, "shared").says(ACC_PRIVATE, "own").says(ACC_PROTECTED, "guarded");
        base.visitField(Lab.STATIC, "shared", "Ljava/lang/Object;", null, null);
        base.visitField(ACC_PRIVATE, "own", "Ljava/lang/Object;", null, null);
        base.visitField(ACC_PUBLIC | ACC_FINAL, "given", "Ljava/lang/Object;", null, null);
        lab.add(ACC_PUBLIC, "p/Heir", "p/Class");
        lab.add(ACC_PUBLIC, "p/Clash", Lab.OBJECT, "p/Face", "p/Other");
        lab.add(0, "p/Shy", Lab.OBJECT);
        return lab;
    }

    static void attempt(String label, Consumer<MethodVisitor> body) {
        Lab lab = library();
        lab.add("User").runs(body);
        Show.value(label, () -> lab.run("User"));
    }

    static void calls(String owner) {
        String receiver = owner.equals("p/Clash") ? owner : "p/Heir";
        for (String name : List.of("absent", "missing", "shared", "given", "own", "guarded"))
            for (int opcode : new int[] {INVOKEVIRTUAL, INVOKESTATIC, INVOKEINTERFACE})
                attempt(opcode + " " + owner + "." + name, code -> {
                    if (opcode != INVOKESTATIC && !owner.matches("p/Shy|\\[I")) Lab.create(code, receiver);
                    else code.visitInsn(ACONST_NULL);
                    code.visitMethodInsn(opcode, owner, name, Lab.GIVES_OBJECT, opcode == INVOKEINTERFACE);
                });
    }

    static void fields(String owner) {
        for (String name : List.of("absent", "constant", "shared", "given", "own"))
            for (int opcode : new int[] {GETSTATIC, PUTSTATIC, GETFIELD, PUTFIELD})
                attempt(opcode + " " + owner + "." + name, code -> {
                    for (int i = 0; i < 3; i++) code.visitInsn(ACONST_NULL);
                    code.visitFieldInsn(opcode, owner, name, "Ljava/lang/Object;");
                });
    }

    static void superCalls() {
        for (String parent : List.of("p/Class", "p/Partial", "p/Clash"))
            for (String owner : List.of(parent, "p/Face"))
                for (String name : List.of("missing", "given", "shared")) {
                    Lab lab = library();
                    lab.add(ACC_PUBLIC, "User", parent, "p/Face").runs(code -> {
                        Lab.create(code, "User");
                        code.visitMethodInsn(INVOKESPECIAL, owner, name, Lab.GIVES_OBJECT, owner.equals("p/Face"));
                    });
                    Show.value("super " + parent + " " + owner + "." + name, () -> lab.run("User"));
                }
    }

    public static void main(String[] arguments) {
        for (String owner : OWNERS) calls(owner);
        fields("p/Heir");
        for (String owner : List.of("p/Face", "p/Partial", "p/Shy", "java/lang/Class", "java/lang/Void", "java/lang/Integer"))
            attempt("new " + owner, code -> Lab.create(code, owner));
        for (String receiver : List.of("p/Clash", Lab.OBJECT))
            for (String name : List.of("missing", "given"))
                attempt(receiver + " as an interface", code -> {
                    Lab.create(code, receiver);
                    code.visitMethodInsn(INVOKEINTERFACE, "p/Face", name, Lab.GIVES_OBJECT, true);
                });
        attempt("class as an interface", code -> code.visitMethodInsn(INVOKESTATIC, "p/Class", "shared", Lab.GIVES_OBJECT, true));
        for (String target : List.of("p/Face", "[Lp/Heir;", "java/sql/Date", "[I"))
            attempt("cast", code -> {
                Lab.create(code, "p/Heir");
                code.visitTypeInsn(CHECKCAST, target);
            });
        superCalls();
    }
}
