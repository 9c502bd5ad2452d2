import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;

/** Earlier HotSpots let classes from before version 49 reach into each other under the application's loader. */
public class OldAccess {
    static void attempt(int ownerVersion, int userVersion, boolean onClassPath) {
        String suffix = ownerVersion + "_" + userVersion, owner = "Owner" + suffix, user = "User" + suffix;
        Lab lab = new Lab();
        Lab.Draft first = lab.add(new Lab.Draft(ownerVersion, ACC_PUBLIC, owner, Lab.OBJECT)).says(ACC_PRIVATE | ACC_STATIC, "secret");
        first.visitField(ACC_PRIVATE | ACC_STATIC, "field", "Ljava/lang/String;", null, "field");
        Lab.Draft second = lab.add(new Lab.Draft(userVersion, ACC_PUBLIC, user, Lab.OBJECT))
            .method(Lab.STATIC, "calls", Lab.GIVES_OBJECT, code -> code.visitMethodInsn(INVOKESTATIC, owner, "secret", Lab.GIVES_OBJECT, false))
            .method(Lab.STATIC, "reads", Lab.GIVES_OBJECT, code -> code.visitFieldInsn(GETSTATIC, owner, "field", "Ljava/lang/String;"));
        Show.kind("defined", () -> onClassPath ? new Object[] {MethodHandles.lookup().defineClass(first.toByteArray()),
            MethodHandles.lookup().defineClass(second.toByteArray())} : lab.get(user));
        for (String method : new String[] {"calls", "reads"})
            Show.kind(suffix + " " + method + " " + onClassPath, () -> (onClassPath ? Class.forName(user) : lab.get(user)).getMethod(method).invoke(null));
    }

    public static void main(String[] arguments) {
        for (int owner : new int[] {V1_2, V1_4, V1_5})
            for (int user : new int[] {V1_4, V1_5}) {
                attempt(owner, user, true);
                attempt(owner, user, false);
            }
    }
}
