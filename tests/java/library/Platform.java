import java.io.*;
import java.lang.management.*;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.*;
import java.security.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.spi.ToolProvider;
import javax.management.*;

/** A use of each module of the JDK that asks something of the VM. */
public class Platform {
    record Point(int x, String name) implements Serializable {}

    static class Plain {
        int made = 1;
    }

    static class Stored extends Plain implements Serializable {
        final long value = System.in.hashCode() == 0 ? 1 : 2;
        transient int lost = 3;
        Object[] parts = {new Point(1, "p"), TimeUnit.DAYS, int[].class, (Runnable & Serializable) () -> {}};
    }

    public static class Bean {
        public int getSize() { return 4; }
    }

    static Object copy(Object value) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(value);
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    static void base() {
        Show.value("serialised", () -> {
            Stored copy = (Stored) copy(new Stored());
            return new Object[] {copy.made, copy.value, copy.lost, copy.parts, ObjectStreamClass.lookup(Stored.class).getSerialVersionUID()};
        });
        Show.value("digest", () -> new BigInteger(MessageDigest.getInstance("SHA-512").digest(new byte[300])).modPow(BigInteger.TEN, BigInteger.TWO.pow(70)));
        Show.value("cipher", () -> {
            var cipher = javax.crypto.Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(1, new javax.crypto.spec.SecretKeySpec(new byte[16], "AES"), new javax.crypto.spec.GCMParameterSpec(96, new byte[12]));
            return cipher.doFinal(new byte[5]);
        });
        Show.value("random", () -> new SecureRandom().generateSeed(3).length);
        Show.value("time", () -> java.time.Instant.ofEpochSecond(1 << 30).atZone(java.time.ZoneId.of("Asia/Tokyo")));
        Show.value("locale", () -> String.format(Locale.GERMANY, "%,.2f", 1234.5));
        Show.value("charset", () -> "\u65e5".getBytes(Charset.forName("Shift_JIS")));
        Show.value("image", () -> Files.size(FileSystems.getFileSystem(java.net.URI.create("jrt:/")).getPath("/modules/java.base/java/lang/Object.class")));
        Show.value("resource", () -> Object.class.getResourceAsStream("Object.class").read());
        Show.value("direct", () -> ByteBuffer.allocateDirect(16).putLong(1).flip().asIntBuffer().get(1));
        Show.value("parallel", () -> java.util.stream.IntStream.range(0, 999).parallel().boxed().reduce(0, Integer::sum));
        Show.value("version", () -> List.of(Runtime.version(), System.getProperty("java.vm.specification.version"), System.getProperty("java.class.version")));
    }

    static void management() {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (String name : List.of("java.lang:type=Runtime", "java.lang:type=Threading", "java.lang:type=Memory", "java.lang:type=ClassLoading",
                 "java.lang:type=OperatingSystem", "java.nio:type=BufferPool,*", "java.lang:type=GarbageCollector,*", "java.lang:type=MemoryPool,*"))
            Show.value(name, () -> failures(server, new ObjectName(name)));
        Show.value("pools", () -> ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getType() == MemoryType.HEAP).anyMatch(pool -> pool.getUsage().getUsed() > 0));
        Show.action("collect", () -> ManagementFactory.getMemoryMXBean().gc());
        Show.value("collection time", () -> ManagementFactory.getGarbageCollectorMXBeans().stream().allMatch(bean -> bean.getCollectionTime() >= -1 && bean.isValid()));
    }

    /** The attributes that cannot be read, apart from those that a VM may do without. */
    static Object failures(MBeanServer server, ObjectName pattern) throws Exception {
        Set<String> failed = new TreeSet<>();
        Set<ObjectName> names = server.queryNames(pattern, null);
        for (ObjectName name : names)
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                String outcome = Show.outcome(() -> server.getAttribute(name, attribute.getName()), true);
                if (outcome.startsWith("throws") && (outcome.contains("jvmdiff") || !outcome.contains("UnsupportedOperation")))
                    failed.add(attribute.getName() + " " + outcome);
            }
        return List.of(names.isEmpty(), failed);
    }

    static String tool(String name, String... arguments) {
        StringWriter text = new StringWriter();
        ToolProvider.findFirst(name).orElseThrow().run(new PrintWriter(text), new PrintWriter(text), arguments);
        return text.toString();
    }

    static void modules() {
        Show.value("xml", () -> javax.xml.xpath.XPathFactory.newInstance().newXPath().evaluate("sum(//b)",
            new org.xml.sax.InputSource(new StringReader("<a><b>1</b><b>2</b></a>"))));
        Show.value("logging", () -> {
            List<String> seen = new ArrayList<>();
            var logger = java.util.logging.Logger.getAnonymousLogger();
            logger.setFilter(record -> !seen.add(record.getSourceClassName() + "." + record.getSourceMethodName()));
            logger.info("x");
            return seen;
        });
        Show.value("sql", () -> java.sql.DriverManager.getConnection("jdbc:none"));
        Show.value("beans", () -> java.beans.Introspector.getBeanInfo(Bean.class, Object.class).getPropertyDescriptors()[0].getReadMethod());
        Show.value("images", () -> {
            var image = new java.awt.image.BufferedImage(8, 8, java.awt.image.BufferedImage.TYPE_INT_RGB);
            image.createGraphics().fillOval(1, 1, 6, 6);
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            javax.imageio.ImageIO.write(image, "jpeg", bytes);
            return Arrays.hashCode(bytes.toByteArray());
        });
        Show.value("rmi", () -> new java.rmi.MarshalledObject<>(new Point(2, "q")).get());
        Show.value("dynalink", () -> new jdk.dynalink.DynamicLinkerFactory().createLinker().link(new jdk.dynalink.support.SimpleRelinkableCallSite(
            new jdk.dynalink.CallSiteDescriptor(java.lang.invoke.MethodHandles.publicLookup(),
                jdk.dynalink.StandardOperation.GET.withNamespace(jdk.dynalink.StandardNamespace.PROPERTY).named("size"),
                java.lang.invoke.MethodType.genericMethodType(1)))).dynamicInvoker().invoke(new Bean()));
        Show.value("javap", () -> tool("javap", "java.lang.Runnable"));
        Show.value("constructor for serialisation", () -> ((Plain) sun.reflect.ReflectionFactory.getReflectionFactory()
            .newConstructorForSerialization(Plain.class, Object.class.getConstructor()).newInstance()).made);
        Show.value("events", () -> {
            class Tick extends jdk.jfr.Event {}
            Tick tick = new Tick();
            tick.commit();
            return tick.isEnabled();
        });
    }

    public static void main(String[] arguments) {
        base();
        management();
        modules();
    }
}
