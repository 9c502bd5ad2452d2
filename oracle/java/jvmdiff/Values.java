package jvmdiff;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.TreeMap;

/** Writes values as one line of ASCII that is the same on every correct JVM. It runs no code of the case. */
final class Values {
    private static final int MOST_OBJECTS = 200;
    private static final int MOST_ELEMENTS = 64;
    private static final int MOST_CHARACTERS = 1000;
    private static final int MOST_CAUSES = 8;

    private final StringBuilder out;
    /** The arrays and objects met so far, so that sharing and cycles show. */
    private final ArrayList<Object> seen = new ArrayList<>();

    private Values(StringBuilder out) {
        this.out = out;
    }

    static void describe(StringBuilder out, Object value) {
        new Values(out).value(value);
    }

    static void describeField(StringBuilder out, Class<?> owner, String name) throws NoSuchFieldException {
        new Values(out).field(owner.getDeclaredField(name), null);
    }

    /** The bits of a computed NaN are the JVM's choice (JVMS 2.8), so all NaNs are written as one. */
    static void describeFloat(StringBuilder out, float value) {
        out.append("float 0x").append(Integer.toHexString(Float.floatToIntBits(value)));
    }

    static void describeDouble(StringBuilder out, double value) {
        out.append("double 0x").append(Long.toHexString(Double.doubleToLongBits(value)));
    }

    static void describeError(StringBuilder out, Throwable thrown, boolean withCauses) {
        className(out, thrown.getClass());
        // A class of the case may override getCause.
        for (int depth = 0; withCauses && depth < MOST_CAUSES && isFromJdk(thrown.getClass()); depth++) {
            thrown = thrown.getCause();
            if (thrown == null) return;
            className(out.append(" from "), thrown.getClass());
        }
    }

    /** Linkage errors come without their causes, which differ between a first failure and a remembered one. */
    static void describeThrown(StringBuilder out, Throwable thrown) {
        describeError(out, thrown, !(thrown instanceof NoClassDefFoundError));
        // Where a stack or heap runs out is chance.
        if (thrown instanceof VirtualMachineError) return;
        // HotSpot throws these from methods that it has made up, which only some of its tiers show as a frame.
        if (thrown instanceof AbstractMethodError || thrown.getClass() == IncompatibleClassChangeError.class) return;
        for (StackTraceElement frame : Arrays.asList(thrown.getStackTrace())) {
            if (isLibraryName(frame.getClassName())) continue;
            text(out.append(" at "), frame.getClassName());
            text(out.append('.'), frame.getMethodName());
            out.append(':').append(frame.getLineNumber());
            return;
        }
    }

    /** The runner's class loader stands in for the JDK's. */
    private static boolean isLibraryName(String name) {
        return name.startsWith("java.") || name.startsWith("jdk.") || name.startsWith("sun.")
                || name.equals("jvmdiff.CaseLoader");
    }

    static boolean isFromJdk(Class<?> type) {
        return type.getClassLoader() == null;
    }

    private static void className(StringBuilder out, Class<?> type) {
        String name = type.getName();
        // A hidden class has an address in its name.
        if (name.indexOf('/') >= 0) out.append("hidden");
        else if (isFromJdk(type)) out.append(name);
        else text(out, name);
    }

    private static void text(StringBuilder out, String text) {
        int length = text.length();
        for (int index = 0; index < length && index < MOST_CHARACTERS; index++) {
            char next = text.charAt(index);
            if (next >= ' ' && next <= '~' && next != '\\') out.append(next);
            else out.append("\\u{").append(Integer.toHexString(next)).append('}');
        }
        if (length > MOST_CHARACTERS) out.append("... hash ").append(text.hashCode());
    }

    private void value(Object value) {
        if (value == null) {
            out.append("null");
        } else if (value instanceof String || value instanceof StringBuilder || value instanceof Character) {
            text(out.append('"'), value.toString());
            out.append('"');
        } else if (value instanceof Float) {
            describeFloat(out, (Float) value);
        } else if (value instanceof Double) {
            describeDouble(out, (Double) value);
        } else if (value instanceof Boolean || value instanceof Number && isFromJdk(value.getClass())) {
            out.append(value.getClass().getName()).append(' ').append(value);
        } else if (value instanceof Class) {
            className(out.append("class "), (Class<?>) value);
        } else if (isNew(value)) {
            className(out, value.getClass());
            contents(value);
        }
    }

    private boolean isNew(Object value) {
        int count = seen.size();
        for (int index = 0; index < count; index++) {
            if (seen.get(index) != value) continue;
            out.append('#').append(index);
            return false;
        }
        if (count < MOST_OBJECTS) return seen.add(value);
        out.append("...");
        return false;
    }

    private void contents(Object value) {
        Class<?> type = value.getClass();
        if (value instanceof Object[]) elements(Arrays.asList((Object[]) value));
        else if (type.isArray()) primitives(value);
        else if (type == ArrayList.class) elements((ArrayList<?>) value);
        else if (!isFromJdk(type) && !type.isSynthetic()) fields(value);
    }

    private void elements(java.util.List<?> list) {
        int count = list.size();
        out.append(' ').append(count).append(" {");
        for (int index = 0; index < count && index < MOST_OBJECTS; index++) {
            value(list.get(index));
            out.append(';');
        }
        out.append('}');
    }

    /** The hash covers every element, and takes all NaNs as one. */
    private void primitives(Object array) {
        int count = Array.getLength(array);
        out.append(' ').append(count).append(" {");
        for (int index = 0; index < count && index < MOST_ELEMENTS; index++) {
            Object element = Array.get(array, index);
            if (element instanceof Float || element instanceof Double || element instanceof Character) value(element);
            else out.append(element);
            out.append(';');
        }
        if (count > MOST_ELEMENTS) out.append("... hash ").append(Arrays.deepHashCode(Arrays.asList(array).toArray()));
        out.append('}');
    }

    private void fields(Object object) {
        out.append(" {");
        for (Class<?> type = object.getClass(); !isFromJdk(type); type = type.getSuperclass()) {
            // Reflection promises no order.
            TreeMap<String, Field> sorted = new TreeMap<>();
            for (Field field : Arrays.asList(type.getDeclaredFields())) {
                if (Modifier.isStatic(field.getModifiers())) continue;
                sorted.put(field.getName().concat(field.getType().getName()), field);
            }
            for (Field field : sorted.values()) {
                text(out, field.getName());
                out.append('=');
                field(field, object);
                out.append(';');
            }
        }
        out.append('}');
    }

    private void field(Field field, Object owner) {
        field.setAccessible(true);
        try {
            value(field.get(owner));
        } catch (IllegalAccessException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
