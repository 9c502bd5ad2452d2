import static org.objectweb.asm.Opcodes.*;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/** A class loader for classes that are written on the spot. It prefers its own classes to its parent's. */
public class Lab extends ClassLoader {
    static final String OBJECT = "java/lang/Object", GIVES_OBJECT = "()Ljava/lang/Object;";
    static final int INTERFACE = ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT, STATIC = ACC_PUBLIC | ACC_STATIC;

    final Map<String, Draft> drafts = new HashMap<>();

    static class Draft extends ClassWriter {
        final String name;

        Draft(int access, String name, String parent, String... interfaces) { this(V17, access, name, parent, interfaces); }

        Draft(int version, int access, String name, String parent, String... interfaces) {
            super(COMPUTE_MAXS);
            this.name = name;
            visit(version, access, name, null, parent, interfaces);
            if ((access & ACC_INTERFACE) == 0)
                method(ACC_PUBLIC, "<init>", "()V", code -> {
                    code.visitVarInsn(ALOAD, 0);
                    code.visitMethodInsn(INVOKESPECIAL, parent, "<init>", "()V", false);
                });
        }

        /** The body leaves its result, a reference or nothing, on the stack. */
        Draft method(int access, String method, String descriptor, Consumer<MethodVisitor> body) {
            MethodVisitor code = visitMethod(access, method, descriptor, null, null);
            if ((access & (ACC_ABSTRACT | ACC_NATIVE)) != 0) return this;
            body.accept(code);
            code.visitInsn(descriptor.endsWith("V") ? RETURN : ARETURN);
            code.visitMaxs(0, 0);
            return this;
        }

        /** A method that returns the name of its class. */
        Draft says(int access, String method) { return method(access, method, GIVES_OBJECT, code -> code.visitLdcInsn(name)); }

        Draft runs(Consumer<MethodVisitor> body) { return method(STATIC, "run", GIVES_OBJECT, body); }

        Draft with(Consumer<Draft> change) {
            change.accept(this);
            return this;
        }
    }

    Lab() { this(Lab.class.getClassLoader()); }

    Lab(ClassLoader parent) { super("lab", parent); }

    Draft add(int access, String name, String parent, String... interfaces) {
        return add(new Draft(access, name, parent, interfaces));
    }

    Draft add(Draft draft) {
        drafts.put(draft.name, draft);
        return draft;
    }

    Draft add(String name) { return add(ACC_PUBLIC, name, OBJECT); }

    Class<?> define(String name, byte[] bytes) { return defineClass(name, bytes, 0, bytes.length); }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Draft draft = drafts.get(name.replace('.', '/'));
        if (draft == null) return super.loadClass(name, resolve);
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : define(name, draft.toByteArray());
    }

    Class<?> get(String name) throws ClassNotFoundException { return Class.forName(name.replace('/', '.'), false, this); }

    Object run(String name) throws Throwable {
        try {
            return get(name).getMethod("run").invoke(null);
        } catch (java.lang.reflect.InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }

    static void create(MethodVisitor code, String name) {
        code.visitTypeInsn(NEW, name);
        code.visitInsn(DUP);
        code.visitMethodInsn(INVOKESPECIAL, name, "<init>", "()V", false);
    }
}
