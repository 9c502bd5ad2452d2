import static java.lang.invoke.MethodHandles.Lookup.ClassOption.NESTMATE;
import static java.lang.invoke.MethodHandles.Lookup.ClassOption.STRONG;
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.ref.WeakReference;
import java.util.List;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;

/** Nestmates, inner classes, sealed classes, records and hidden classes, well formed and not. */
public class Nests {
    private static Object secret() { return "secret"; }

    static void describe(String label, Show.Value source) {
        Class<?>[] type = new Class<?>[1];
        Show.value(label, () -> type[0] = (Class<?>) source.get());
        if (type[0] == null) return;
        Class<?> c = type[0];
        Show.value(label + " kind", () -> List.of(c.getModifiers(), c.isHidden(), c.isRecord(), c.isSealed(), c.descriptorString()));
        Show.value(label + " nest", () -> new Object[] {c.getNestHost(), c.getNestMembers()});
        Show.value(label + " declaring", c::getDeclaringClass);
        Show.value(label + " enclosing", () -> new Object[] {c.getEnclosingClass(), c.getEnclosingMethod()});
        Show.value(label + " declared", c::getDeclaredClasses);
        Show.value(label + " names", () -> new Object[] {c.getSimpleName(), c.getCanonicalName(), c.getPackageName()});
        Show.value(label + " permitted", c::getPermittedSubclasses);
        Show.value(label + " components", c::getRecordComponents);
    }

    static void attributes() {
        Lab lab = new Lab();
        lab.add("Host").says(ACC_PRIVATE | ACC_STATIC, "secret").with(draft -> {
            for (String member : List.of("Member", "Gone", "Denier", "q/Far", "Member", "Host")) draft.visitNestMember(member);
            draft.visitInnerClass("Member", "Host", "Member", ACC_PROTECTED | ACC_STATIC);
        });
        for (String name : List.of("Member", "Unlisted", "q/Far", "Lost", "Denier", "Arrayed"))
            lab.add(name).runs(code -> code.visitMethodInsn(INVOKESTATIC, "Host", "secret", Lab.GIVES_OBJECT, false)).with(draft -> {
                if (!name.equals("Denier")) draft.visitNestHost(name.equals("Lost") ? "Gone" : name.equals("Arrayed") ? "[LHost;" : "Host");
                draft.visitInnerClass(name, name.equals("Lost") ? "Gone" : "Host", "Inner", ACC_PRIVATE);
            });
        lab.add("Local").with(draft -> {
            draft.visitOuterClass("Host", "absent", "()V");
            draft.visitInnerClass("Local", null, null, 0);
        });
        lab.add("Sealed").with(draft -> List.of("Allowed", "Gone", "q/Shy", "Host").forEach(draft::visitPermittedSubclass));
        lab.add(ACC_PUBLIC, "Allowed", "Sealed");
        lab.add(ACC_PUBLIC, "Intruder", "Sealed");
        lab.add(0, "q/Shy", "Sealed");
        lab.add(ACC_PUBLIC | ACC_FINAL | ACC_RECORD, "Bare", "java/lang/Record").visitRecordComponent("x", "I", null);
        lab.add(ACC_PUBLIC | ACC_RECORD, "Open", "java/lang/Record");
        lab.add(ACC_PUBLIC | ACC_FINAL | ACC_RECORD, "Plain", Lab.OBJECT);
        lab.add(ACC_PUBLIC | ACC_FINAL | ACC_RECORD, "Dangling", "java/lang/Record").visitRecordComponent("x", "LGone;", null);
        for (String name : new java.util.TreeSet<>(lab.drafts.keySet())) {
            if (!name.equals("Bare")) describe(name, () -> lab.get(name));
            Show.kind(name + " run", () -> lab.run(name));
        }
        Show.value("no accessor", () -> lab.get("Bare").getRecordComponents()[0].getAccessor());
    }

    static Lookup hide(Lab.Draft draft, Lookup.ClassOption... options) throws Exception {
        return MethodHandles.lookup().defineHiddenClassWithClassData(draft.toByteArray(), "data", true, options);
    }

    static Lab.Draft draft() { return new Lab.Draft(ACC_PUBLIC, "Ghost", Lab.OBJECT); }

    static Object run(Lookup lookup) throws Exception { return lookup.lookupClass().getMethod("run").invoke(null); }

    static void hidden() throws Exception {
        Lab.Draft peeks = draft().runs(code -> code.visitMethodInsn(INVOKESTATIC, "Nests", "secret", Lab.GIVES_OBJECT, false));
        describe("hidden", () -> hide(peeks).lookupClass());
        describe("nestmate", () -> hide(peeks, NESTMATE).lookupClass());
        describe("array", () -> hide(peeks).lookupClass().arrayType());
        describe("claims a nest", () -> hide(draft().with(draft -> draft.visitNestHost("Nests"))).lookupClass());
        describe("claims members", () -> hide(draft().with(draft -> draft.visitNestMember("Nests"))).lookupClass());
        describe("inner", () -> hide(draft().with(draft -> draft.visitInnerClass("Ghost", "Nests", "G", 0))).lookupClass());
        Show.kind("outside", () -> run(hide(peeks)));
        Show.value("inside", () -> run(hide(peeks, NESTMATE)));
        Show.value("by name", () -> Class.forName(hide(peeks).lookupClass().getName()));
        Show.value("by own name", () -> Class.forName("Ghost"));
        Show.value("itself", () -> run(hide(draft().runs(code -> code.visitLdcInsn(Type.getObjectType("Ghost"))))));
        Show.value("its array", () -> run(hide(draft().runs(code -> code.visitLdcInsn(Type.getType("[LGhost;"))))));
        Show.kind("in a descriptor", () -> run(hide(draft().method(Lab.STATIC, "make", "()LGhost;", code -> Lab.create(code, "Ghost"))
            .runs(code -> code.visitMethodInsn(INVOKESTATIC, "Ghost", "make", "()LGhost;", false)))));
        Show.kind("its own parent", () -> hide(new Lab.Draft(ACC_PUBLIC, "Ghost", "Ghost")));
        Show.kind("unverifiable", () -> hide(draft().runs(code -> code.visitInsn(ICONST_0))));
        Show.value("class data", () -> run(hide(draft().runs(code -> code.visitLdcInsn(new ConstantDynamic("_", "Ljava/lang/String;",
            new Handle(H_INVOKESTATIC, "java/lang/invoke/MethodHandles", "classData",
                "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;)Ljava/lang/Object;", false)))))));
        Show.action("final field", () -> {
            Class<?> type = hide(draft().with(draft -> draft.visitField(ACC_FINAL, "x", "I", null, null))).lookupClass();
            var field = type.getDeclaredField("x");
            field.setAccessible(true);
            field.setInt(type.getConstructor().newInstance(), 1);
        });
        Show.value("not in traces", () -> ((Throwable) run(hide(draft().runs(code -> Lab.create(code, "java/lang/Error"))))).getStackTrace()[0].getMethodName());
        Show.value("named", () -> MethodHandles.lookup().defineClass(new Lab.Draft(0, "Named", Lab.OBJECT).toByteArray()) == Class.forName("Named"));

        var weak = new WeakReference<>(hide(draft()).lookupClass());
        var strong = new WeakReference<>(hide(draft(), STRONG).lookupClass());
        System.gc();
        Show.value("after a collection", () -> new Object[] {weak.get(), strong.get()});
    }

    sealed interface Shape permits Point, Kind {}

    record Point(int x, List<String> tags) implements Shape {}

    enum Kind implements Shape { PLAIN, SPECIAL {} }

    public static void main(String[] arguments) throws Exception {
        class Local {}
        Runnable lambda = () -> {};
        for (Class<?> type : List.of(Shape.class, Point.class, Kind.class, Kind.SPECIAL.getClass(), Local.class, int.class,
                 void.class, int[][].class, Local[].class, new Object() {}.getClass(), lambda.getClass()))
            describe("compiled", () -> type);
        attributes();
        hidden();
    }
}
