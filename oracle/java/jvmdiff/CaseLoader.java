package jvmdiff;

import java.util.HashMap;

/** Defines the classes of one case on demand, and dies with them. */
final class CaseLoader extends ClassLoader {
    /** Every case asks for the same few classes from outside, and the parent is slow to answer. */
    private static final HashMap<String, Class<?>> shared = new HashMap<>();

    private final HashMap<String, byte[]> files = new HashMap<>();

    void add(String name, byte[] file) {
        files.put(name, file);
    }

    /** A loader that the case itself makes asks its parent by this method, and not by the public one. */
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] file = files.get(name);
        if (file != null) {
            Class<?> defined = findLoadedClass(name);
            return defined != null ? defined : defineClass(name, file, 0, file.length);
        }
        Class<?> known = shared.get(name);
        if (known == null) {
            known = getParent().loadClass(name);
            shared.put(name, known);
        }
        return known;
    }
}
