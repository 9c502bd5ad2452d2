import java.io.FileOutputStream;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** AsmLimits OUT JAR... prints the limits that ASM computes for each method, and writes the classes with larger ones. */
public final class AsmLimits {
    private static ClassNode read(byte[] bytes) {
        ClassNode node = new ClassNode();
        new ClassReader(bytes).accept(node, 0);
        return node;
    }

    private static byte[] write(ClassNode node, int flags) {
        ClassWriter writer = new ClassWriter(flags);
        node.accept(writer);
        return writer.toByteArray();
    }

    private static byte[] inflate(byte[] bytes, StringBuilder limits) {
        ClassNode node = read(write(read(bytes), ClassWriter.COMPUTE_MAXS));
        for (MethodNode method : node.methods) {
            if (method.instructions.size() == 0) continue;
            limits.append(String.join(" ", node.name, method.name, method.desc)).append(' ');
            limits.append(method.maxStack).append(' ').append(method.maxLocals).append('\n');
            method.maxStack += 7;
            method.maxLocals += 300;
        }
        return write(node, 0);
    }

    public static void main(String[] arguments) throws Exception {
        StringBuilder limits = new StringBuilder();
        try (ZipOutputStream out = new ZipOutputStream(new FileOutputStream(arguments[0]))) {
            out.setLevel(0);
            for (int i = 1; i < arguments.length; i++) {
                try (ZipFile jar = new ZipFile(arguments[i])) {
                    for (ZipEntry entry : Collections.list(jar.entries())) {
                        if (!entry.getName().endsWith(".class")) continue;
                        out.putNextEntry(new ZipEntry(i + "/" + entry.getName()));
                        out.write(inflate(jar.getInputStream(entry).readAllBytes(), limits));
                    }
                }
            }
        }
        System.out.print(limits);
    }
}
