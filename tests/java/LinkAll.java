import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** For each folder or jar, prints a line for each class in it: its name, and "linked" or the error's class. */
public final class LinkAll {
    public static void main(String[] arguments) throws Exception {
        for (String argument : arguments) {
            Path place = Path.of(argument);
            ClassLoader loader = new URLClassLoader(new URL[] {place.toUri().toURL()}, ClassLoader.getPlatformClassLoader());
            try (FileSystem jar = Files.isDirectory(place) ? null : FileSystems.newFileSystem(place)) {
                Path root = jar == null ? place : jar.getPath("/");
                try (Stream<Path> files = Files.walk(root)) {
                    files.map(file -> root.relativize(file).toString())
                            .filter(name -> name.endsWith(".class") && !name.matches("META-INF/.*|module-info.class"))
                            .map(name -> name.substring(0, name.length() - ".class".length()).replace('/', '.'))
                            .sorted()
                            .forEach(name -> System.out.println(name + " " + link(name, loader)));
                }
            }
        }
    }

    private static String link(String name, ClassLoader loader) {
        try {
            Class.forName(name, false, loader).getDeclaredConstructors();
            return "linked";
        } catch (LinkageError | ClassNotFoundException error) {
            return error.getClass().getName();
        }
    }
}
