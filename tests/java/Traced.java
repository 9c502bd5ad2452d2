import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

// The programs that test_trace.py traces.

class Wide {
    static double mix(long count, double ratio, float part) {
        return ratio + count + part;
    }

    public static void main(String[] args) {
        mix(Long.MIN_VALUE, -0.0, Float.NaN);
    }
}

class Throws {
    static int divide(int divisor) {
        return 1 / divisor;
    }

    public static void main(String[] args) {
        String hostile = "</script><img src=x onerror=document.title='run'>";
        try {
            divide(args.length);
        } catch (IllegalStateException wrong) {
            return;
        } catch (ArithmeticException right) {
            return;
        }
    }
}

class Receivers {
    public static void main(String[] args) {
        for (Object receiver : new Object[] {"text", new int[2][], "text", null}) {
            receiver.hashCode();
        }
    }
}

class Threads {
    static void work() {}

    public static void main(String[] args) {
        new Thread(Threads::work, "worker").start();
        new Thread(Threads::work, "worker").start();
    }
}

class Loop {
    static int sum(int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += i;
        }
        return sum;
    }

    public static void main(String[] args) {
        sum(100);
    }
}

class Endless {
    public static void main(String[] args) {
        while (true) {}
    }
}

class Sleeper {
    public static void main(String[] args) throws InterruptedException {
        Thread.currentThread().join();
    }
}

class Crasher {
    public static void main(String[] args) throws Exception {
        java.lang.reflect.Field field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        ((sun.misc.Unsafe) field.get(null)).putInt(8, 0);
    }
}

class Vandal {
    public static void main(String[] args) throws Exception {
        String forged = "\n{\"event\": \"enter\", \"method\": \"\\u001b[2J\"}\n{\"event\": \"step\", \"locals\": [7]}\n[]\n";
        Files.writeString(Path.of("../trace"), " ".repeat(100000) + forged, StandardOpenOption.APPEND);
    }
}

class Remainder {
    static int of(int dividend) {
        return dividend % 7;
    }
}
