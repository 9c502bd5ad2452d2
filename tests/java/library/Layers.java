import static org.objectweb.asm.Opcodes.*;

import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.objectweb.asm.Type;

/** Modules in a layer of their own: what they read and export decides what links. */
public class Layers {
    static ModuleLayer.Controller define(Lab lab, ModuleDescriptor.Builder... builders) {
        Set<ModuleReference> all = Arrays.stream(builders).map(builder -> new ModuleReference(builder.build(), null) {
            @Override
            public ModuleReader open() { throw new UnsupportedOperationException(); }
        }).collect(Collectors.toSet());
        ModuleFinder finder = new ModuleFinder() {
            @Override
            public Optional<ModuleReference> find(String name) {
                return all.stream().filter(each -> each.descriptor().name().equals(name)).findAny();
            }

            @Override
            public Set<ModuleReference> findAll() { return all; }
        };
        var roots = all.stream().map(each -> each.descriptor().name()).toList();
        var configuration = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), roots);
        return ModuleLayer.defineModules(configuration, List.of(ModuleLayer.boot()), name -> lab);
    }

    static int users;

    static void use(Lab lab, String from, String target) {
        String user = from + "User" + users++;
        lab.add(user).runs(code -> code.visitLdcInsn(Type.getObjectType(target)));
        Show.value(user + " uses " + target, () -> lab.run(user));
    }

    static void useAll(Lab lab) {
        for (String from : List.of("a/", "c/", "auto/", ""))
            for (String target : List.of("b/api/T", "b/friend/T", "[Lb/inner/T;", "open/T", "Layers", "java/sql/Date", "jdk/internal/misc/VM"))
                use(lab, from, target);
    }

    public static void main(String[] arguments) throws Exception {
        Lab lab = new Lab();
        for (String name : List.of("b/api/T", "b/friend/T", "b/inner/T", "open/T", "loose/T")) lab.add(name);
        var controller = define(lab, ModuleDescriptor.newModule("a").version("1.2").requires("b").requires("open").exports("a"),
            ModuleDescriptor.newModule("b").exports("b.api").exports("b.friend", Set.of("a")).packages(Set.of("b.inner")),
            ModuleDescriptor.newModule("c").exports("c"), ModuleDescriptor.newOpenModule("open").packages(Set.of("open")),
            ModuleDescriptor.newAutomaticModule("auto").packages(Set.of("auto")));
        useAll(lab);
        Module a = controller.layer().findModule("a").get(), b = controller.layer().findModule("b").get();
        Module c = controller.layer().findModule("c").get();
        controller.addReads(c, b).addExports(b, "b.inner", a).addOpens(b, "b.friend", lab.getUnnamedModule());
        controller.addReads(a, Layers.class.getModule());
        useAll(lab);
        Show.value("a failure stays", () -> lab.run("a/User2"));

        lab.add("a/Thrower").runs(code -> Lab.create(code, "java/lang/Error")).visitSource("Thrower.java", null);
        Show.value("frame", () -> ((Throwable) lab.run("a/Thrower")).getStackTrace()[0]);
        Show.value("modules of arrays", () -> List.of(lab.get("[[Lb.api.T;").getModule(), int[].class.getModule(), void.class.getModule()));
        lab.add(ACC_PUBLIC, "c/Heir", "b/inner/T");
        Show.value("superclass", () -> lab.get("c/Heir"));
        lab.add("b/api/Sealed").visitPermittedSubclass("a/Heir");
        lab.add(ACC_PUBLIC, "a/Heir", "b/api/Sealed");
        Show.value("sealed", () -> lab.get("a/Heir"));

        lab.get("loose/T");
        Show.value("same name", () -> define(lab, ModuleDescriptor.newModule("c")).layer());
        Show.value("same package", () -> define(lab, ModuleDescriptor.newModule("d").packages(Set.of("b.api"))).layer());
        Show.value("unnamed package", () -> define(lab, ModuleDescriptor.newModule("e").packages(Set.of("loose"))).layer());
        Show.value("reserved package", () -> define(lab, ModuleDescriptor.newModule("f").packages(Set.of("java.f"))).layer());
    }
}
