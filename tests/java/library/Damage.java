import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;

/** Reflection on classes with a seeded byte changed: the parser leaves much of what it reads unchecked. */
public class Damage {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE, ElementType.TYPE_USE, ElementType.METHOD, ElementType.PARAMETER, ElementType.FIELD})
    public @interface Note {
        ElementType value();

        Class<?>[] types() default List.class;
    }

    @Note(ElementType.TYPE)
    public sealed interface Shape<T extends @Note(ElementType.TYPE) Number> extends Comparable<T> {
        @Note(value = ElementType.FIELD, types = {}) List<? super Long> NONE = null;

        @Note(ElementType.TYPE) T first(@Note(ElementType.TYPE) long index) throws java.io.IOException;

        non-sealed interface Open extends Shape<Long> {}
    }

    public record Pair(@Note(ElementType.TYPE) long left, List<@Note(ElementType.TYPE) String> right) {
        public boolean equals(Object other) { return false; }

        public int hashCode() { return 0; }

        public String toString() { return null; }
    }

    static Class<?> local() {
        abstract class Local<T> implements Runnable {}
        return Local.class;
    }

    static void describe(Class<?> type, StringBuilder text) {
        List<Show.Value> questions = List.of(type::toGenericString, type::getGenericInterfaces, type::getAnnotations, type::getDeclaringClass,
            type::getEnclosingMethod, type::getEnclosingClass, type::getSimpleName, type::getNestHost, type::getNestMembers,
            type::getPermittedSubclasses, type::getDeclaredClasses, type::getRecordComponents, type::isRecord, type::isAnonymousClass,
            () -> Stream.of(type.getDeclaredFields()).map(field -> field.toGenericString() + field.getAnnotatedType()).toList(),
            () -> Show.sorted(Stream.of(type.getDeclaredMethods(), type.getDeclaredConstructors()).flatMap(Stream::of).map(Damage::describe).toArray()));
        for (Show.Value question : questions) text.append(Show.outcome(question, false));
    }

    static String describe(Executable member) {
        return Show.outcome(() -> new Object[] {member.toGenericString(), member.getParameters(), member.getParameterAnnotations(),
            member.getAnnotatedReturnType(), member instanceof Method method ? method.getDefaultValue() : null}, false);
    }

    public static void main(String[] arguments) throws Exception {
        Class<?>[] samples = {Note.class, Shape.class, Pair.class, local()};
        int count = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 600;
        for (int seed = 0; seed < count; seed++) {
            Random random = new Random(seed * 0x9E3779B97F4A7C15L);
            Class<?> sample = samples[seed % samples.length];
            byte[] bytes = Damage.class.getResourceAsStream(sample.getName() + ".class").readAllBytes();
            ClassReader reader = new ClassReader(bytes);
            int at = reader.header + random.nextInt(bytes.length - reader.header);
            if (bytes[at] == 0 && at + 1 < bytes.length) at++;
            bytes[at] = (byte) random.nextInt(random.nextInt(4) == 0 ? 3 : reader.getItemCount() + 2);
            StringBuilder text = new StringBuilder();
            String outcome = Show.outcome(() -> { describe(new Lab().define(null, bytes), text); return null; }, false);
            Show.print(sample.getSimpleName() + " " + at + "=" + bytes[at], text + outcome);
        }
    }
}
