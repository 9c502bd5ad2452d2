/** Prints what the launcher's options have set. */
public class Settings {
    public static void main(String[] args) {
        Show.show("arguments", (Object[]) args);
        for (String name : new String[] {"a", "b", "java.home", "java.class.path", "java.library.path", "sun.java.command",
                                         "sun.boot.library.path", "java.vm.specification.version", "jdk.module.main"})
            Show.show(name, System.getProperty(name));
        Show.show("assertions", Settings.class.desiredAssertionStatus(), Show.class.desiredAssertionStatus(),
                  String.class.desiredAssertionStatus(), java.util.List.class.desiredAssertionStatus());
        Module base = Object.class.getModule(), own = Settings.class.getModule();
        Show.show("modules", base.isOpen("java.lang", own), base.isExported("sun.nio.ch", own),
                  ModuleLayer.boot().findModule("java.sql").isPresent(), own.getName());
        Show.show("on the boot class path", Settings.class.getClassLoader() == null);
        Show.show("processors", Runtime.getRuntime().availableProcessors() == 37);
        Show.value("null message", () -> args[args.length == 0 ? 0 : (int) (Integer) null]);
    }
}
