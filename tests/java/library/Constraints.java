import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Links seeded hierarchies that are spread over three loaders, of which one has another class for a parameter type. */
public class Constraints {
    static final String TAKES_SHARED = "(LShared;)V";
    static final int[] CLASS_METHODS = {
        ACC_PUBLIC, ACC_PUBLIC, ACC_PUBLIC | ACC_ABSTRACT, ACC_PUBLIC | ACC_ABSTRACT, ACC_PROTECTED, 0, ACC_PRIVATE, Lab.STATIC
    };
    static final int[] INTERFACE_METHODS = {ACC_PUBLIC, ACC_PUBLIC | ACC_ABSTRACT};

    /** Asks the home of a class for each that it does not have itself. */
    static class Peer extends Lab {
        final Map<String, Lab> homes;

        Peer(Map<String, Lab> homes) { this.homes = homes; }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            return drafts.containsKey(name) || !homes.containsKey(name) ? super.loadClass(name, resolve) : homes.get(name).get(name);
        }
    }

    static String pick(Random random, List<String> names) { return names.get(random.nextInt(names.size())); }

    static void link(int seed) throws ClassNotFoundException {
        Random random = new Random(seed * 7919L);
        Map<String, Lab> homes = new HashMap<>();
        Lab[] loaders = {new Peer(homes), new Peer(homes), new Peer(homes)};
        homes.put("Shared", loaders[0]);
        loaders[0].add("Shared");
        loaders[2].add("Shared");
        for (Lab loader : loaders) loader.get("Shared");

        List<String> interfaces = new ArrayList<>(), classes = new ArrayList<>(List.of(Lab.OBJECT));
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < 7; i++) {
            boolean isInterface = i < 3;
            String name = "T" + i, parent = isInterface ? Lab.OBJECT : pick(random, classes);
            String[] direct = interfaces.stream().filter(each -> random.nextInt(3) == 0).toArray(String[]::new);
            int home = random.nextInt(loaders.length);
            int[] choices = isInterface ? INTERFACE_METHODS : CLASS_METHODS;
            int access = random.nextInt(3) == 0 ? -1 : choices[random.nextInt(choices.length)];
            Lab.Draft draft = loaders[home].add(isInterface ? Lab.INTERFACE : ACC_PUBLIC | ACC_ABSTRACT, name, parent, direct);
            if (access >= 0) draft.method(access, "m", TAKES_SHARED, code -> {});
            homes.put(name, loaders[home]);
            (isInterface ? interfaces : classes).add(name);
            text.append(name).append(" in ").append(home).append(" < ").append(parent).append(List.of(direct));
            text.append(" m=").append(access).append(' ');
            text.append(Show.outcome(() -> Class.forName(name, true, loaders[home]) != null, false)).append("; ");
        }
        System.out.println(seed + ": " + text);
    }

    public static void main(String[] arguments) throws ClassNotFoundException {
        int seeds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1000;
        for (int seed = 0; seed < seeds; seed++) link(seed);
    }
}
