/*
 * @test
 * @summary jvmdiff finding {{id}}; report.md describes it
{{compile}} * @run main/othervm Regression
 */

import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs the reduced case on the JVM under test. expected.txt holds the class to start, and then what a correct JVM gave.
 * The case gets a process of its own, as it may crash or exit.
 */
public class Regression {
    /** A driver prints this between a step's label and its result. */
    private static final String ARROW = "\t=> ";

    public static void main(String[] arguments) throws Exception {
        String source = System.getProperty("test.src");
        List<String> expected = new ArrayList<>(lines(Files.readAllBytes(Path.of(source, "expected.txt"))));
        List<String> command = new ArrayList<>(List.of(Path.of(System.getProperty("test.jdk"), "bin", "java").toString()));
        for (String property : List.of("test.vm.opts", "test.java.opts")) {
            String options = System.getProperty(property, "").trim();
            if (!options.isEmpty()) command.addAll(List.of(options.split("\\s+")));
        }
        String classPath = System.getProperty("test.classes") + File.pathSeparator + source;
        command.addAll(List.of("-Dfile.encoding=UTF-8", "-cp", classPath, expected.remove(0)));
        Process process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        List<String> actual = new ArrayList<>();
        for (String line : lines(process.getInputStream().readAllBytes())) {
            actual.add(line.contains(ARROW) ? line.split(ARROW, 2)[1] : line);
        }
        actual.add("exit status " + process.waitFor());
        if (!actual.equals(expected)) throw new AssertionError("expected " + expected + " but got " + actual);
    }

    private static List<String> lines(byte[] text) {
        return List.of(new String(text, StandardCharsets.UTF_8).lines().toArray(String[]::new));
    }
}
