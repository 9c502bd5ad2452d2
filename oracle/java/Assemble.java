import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * Turns .java, .jasm and .jcod sources into class files, for any number of cases in one JVM.
 *
 * <p>Usage: Assemble OUT SOURCE... [-- OUT SOURCE...]... A source may be a folder. Needs asmtools on the class path.
 * The property "sources" names a folder where javac finds further sources.
 *
 * <p>A case that does not compile has its messages printed, and written to OUT/.errors. The other cases are still
 * compiled, and the exit status is 3.
 */
public class Assemble {
    private static final int SOME_FAILED = 3;

    private final Path out;
    private final List<Path> sources = new ArrayList<>();
    private final ByteArrayOutputStream messages = new ByteArrayOutputStream();
    private final PrintStream log = new PrintStream(messages, true);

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
        int status = 0;
        for (int start = 0, end; start < all.size(); start = end + 1) {
            int length = all.subList(start, all.size()).indexOf("--");
            end = length < 0 ? all.size() : start + length;
            Assemble job = new Assemble(all.subList(start, end));
            if (job.run()) continue;
            System.err.print(job.messages);
            Files.write(job.out.resolve(".errors"), job.messages.toByteArray());
            status = SOME_FAILED;
        }
        System.exit(status);
    }

    /**
     * Java sources see the assembled classes only if they do not compile without them, because javac refuses malformed
     * class files, and a class such as Float would hide its namesake in java.lang.
     */
    private boolean run() {
        boolean compiled = compileJava();
        if (!has(".jasm") && !has(".jcod")) return compiled;
        messages.reset();
        return assemble() && (compiled || compileJava());
    }

    private boolean compileJava() {
        String classes = out.toString();
        String[] command = command(".java", "-g", "-nowarn", "-encoding", "UTF-8", "-proc:none", "-cp", classes,
                "-sourcepath", System.getProperty("sources", classes));
        return !has(".java") || ToolProvider.getSystemJavaCompiler().run(null, log, log, command) == 0;
    }

    private boolean assemble() {
        if (has(".jasm") && !new org.openjdk.asmtools.jasm.Main(log, "jasm").compile(command(".jasm", "-nowarn")))
            return false;
        if (has(".jcod") && !new org.openjdk.asmtools.jcoder.Main(log, "jcoder").compile(command(".jcod")))
            return false;
        // The assemblers report success after an exception of their own, which an unknown instruction causes.
        Matcher crash = Pattern.compile("fatal exception\\R(.*)").matcher(messages.toString());
        if (!crash.find()) return true;
        log.println(crash.group(1) + ": error: the assembler cannot read what stands before this place");
        return false;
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
