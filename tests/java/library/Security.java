import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.security.*;
import java.util.List;
import org.objectweb.asm.Type;

/** What a security manager learns from the VM: who is calling, with what privileges, and which packages they name. */
@SuppressWarnings("removal")
public class Security extends SecurityManager {
    static final String RESTRICTED = "sun/misc/Signal";
    static final Permission SECRET = new RuntimePermission("secret");

    public static Object asks() {
        AccessController.checkPermission(SECRET);
        return "allowed";
    }

    public static Object vouches() { return AccessController.doPrivileged((PrivilegedAction<Object>) Security::asks); }

    public static Object vouchesWithin() {
        return AccessController.doPrivileged((PrivilegedAction<Object>) Security::asks, AccessController.getContext());
    }

    public static Object asksFromAThread() throws Exception {
        var task = new java.util.concurrent.FutureTask<>(Security::asks);
        new Thread(task).start();
        return task.get();
    }

    public static Object callers() { return List.of(((Security) System.getSecurityManager()).getClassContext()).subList(0, 3); }

    static void attempt(String label, java.util.function.Consumer<org.objectweb.asm.MethodVisitor> body) {
        Lab lab = new Lab();
        lab.add("User").runs(body);
        for (int i = 0; i < 2; i++) Show.kind(label, () -> lab.run("User"));
    }

    public static void main(String[] arguments) {
        Policy.setPolicy(new Policy() {
            @Override
            public boolean implies(ProtectionDomain domain, Permission permission) { return !(domain.getClassLoader() instanceof Lab); }
        });
        new Lab().add("Loaded").toByteArray();
        System.setSecurityManager(new Security());
        for (String method : List.of("asks", "vouches", "vouchesWithin", "asksFromAThread", "callers"))
            attempt(method, code -> code.visitMethodInsn(INVOKESTATIC, "Security", method, Lab.GIVES_OBJECT, false));
        for (String type : List.of("L" + RESTRICTED + ";", "[[L" + RESTRICTED + ";", "Ljava/util/List;", "(L" + RESTRICTED + ";)V")) {
            attempt("constant " + type, code -> code.visitLdcInsn(Type.getType(type)));
            Lab lab = new Lab();
            lab.add("User").method(Lab.STATIC, "takes", type.startsWith("(") ? type : "(" + type + ")V", code -> {});
            Show.kind("reflected " + type, () -> lab.get("User").getDeclaredMethods());
        }
        attempt("by name", code -> {
            code.visitLdcInsn(RESTRICTED.replace('/', '.'));
            code.visitMethodInsn(INVOKESTATIC, "java/lang/Class", "forName", "(Ljava/lang/String;)Ljava/lang/Class;", false);
        });
        Lab lab = new Lab();
        lab.add(ACC_PUBLIC, "Heir", Lab.OBJECT, "sun/misc/SignalHandler");
        Show.kind("supertype", () -> lab.get("Heir"));
        Show.kind("trusted", () -> MethodHandles.lookup().findStatic(Security.class, "asks", MethodType.methodType(Object.class)).invoke());
    }
}
