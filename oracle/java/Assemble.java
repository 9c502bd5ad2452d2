import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * Turns .java, .jasm and .jcod sources into class files, for any number of cases in one JVM.
 *
 * <p>Usage: Assemble OUT SOURCE... [-- OUT SOURCE...]... A source may be a folder. Needs asmtools on the class path.
 */
public class Assemble {
    private final Path out;
    private final List<Path> sources = new ArrayList<>();

    private Assemble(List<String> arguments) throws IOException {
        out = Files.createDirectories(Path.of(arguments.get(0)));
        for (String source : arguments.subList(1, arguments.size())) {
            try (Stream<Path> files = Files.walk(Path.of(source).toAbsolutePath())) {
                files.filter(Files::isRegularFile).sorted().forEach(sources::add);
            }
        }
    }

    public static void main(String[] arguments) throws IOException {
        List<String> all = List.of(arguments);
        for (int start = 0, end; start < all.size(); start = end + 1) {
            int length = all.subList(start, all.size()).indexOf("--");
            end = length < 0 ? all.size() : start + length;
            if (!new Assemble(all.subList(start, end)).run()) System.exit(1);
        }
    }

    /**
     * Java sources see the assembled classes only if they do not compile without them, because javac refuses malformed
     * class files, and a class such as Float would hide its namesake in java.lang.
     */
    private boolean run() {
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        boolean compiled = compileJava(messages);
        if (!assemble()) return false;
        if (!compiled && (has(".jasm") || has(".jcod"))) {
            messages.reset();
            compiled = compileJava(messages);
        }
        if (!compiled) System.err.print(messages);
        return compiled;
    }

    private boolean compileJava(ByteArrayOutputStream messages) {
        String[] command = command(".java", "-encoding", "UTF-8", "-proc:none", "-cp", out.toString());
        return !has(".java") || ToolProvider.getSystemJavaCompiler().run(null, messages, messages, command) == 0;
    }

    private boolean assemble() {
        if (has(".jasm") && !new org.openjdk.asmtools.jasm.Main(System.err, "jasm").compile(command(".jasm", "-nowarn")))
            return false;
        return !has(".jcod") || new org.openjdk.asmtools.jcoder.Main(System.err, "jcoder").compile(command(".jcod"));
    }

    private Stream<String> sourcesEndingIn(String suffix) {
        return sources.stream().map(Path::toString).filter(name -> name.endsWith(suffix));
    }

    private boolean has(String suffix) {
        return sourcesEndingIn(suffix).findAny().isPresent();
    }

    private String[] command(String suffix, String... options) {
        return Stream.of(Stream.of(options), Stream.of("-d", out.toString()), sourcesEndingIn(suffix))
                .flatMap(part -> part)
                .toArray(String[]::new);
    }
}
