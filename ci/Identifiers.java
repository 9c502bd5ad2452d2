import java.util.function.IntPredicate;

/** Prints vm/classfile/identifiers.def from the class library's own Unicode tables. */
public class Identifiers {
    public static void main(String[] arguments) {
        System.out.println("/* Printed by `java ci/Identifiers.java`. Each list holds the code points at which the answer changes. */");
        printBounds("identifier_starts", Character::isJavaIdentifierStart);
        printBounds("other_identifier_parts", c -> Character.isJavaIdentifierPart(c) && !Character.isJavaIdentifierStart(c));
    }

    private static void printBounds(String name, IntPredicate member) {
        System.out.printf("static const uint32_t %s[] = {", name);
        boolean inside = false;
        for (int c = 0, printed = 0; c <= Character.MAX_CODE_POINT; c++) {
            if (member.test(c) == inside) continue;
            inside = !inside;
            System.out.printf("%s0x%05x,", printed++ % 13 == 0 ? "\n    " : " ", c);
        }
        System.out.println("\n};");
    }
}
