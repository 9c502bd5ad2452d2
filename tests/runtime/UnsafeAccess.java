import jdk.internal.misc.Unsafe;

public class UnsafeAccess {
    static final Unsafe unsafe = Unsafe.getUnsafe();

    static class Fields {
        static long shared = 5;
        boolean z;
        byte b;
        char c;
        short s;
        int i = 1;
        long j;
        float f;
        double d;
        Object l;
    }

    static long at(String field) {
        return unsafe.objectFieldOffset(Fields.class, field);
    }

    static void fields() throws Exception {
        Show.show("uninitialized", unsafe.shouldBeInitialized(Fields.class), unsafe.shouldBeInitialized(int[].class));
        Fields o = (Fields) unsafe.allocateInstance(Fields.class);
        Show.show("allocated", o.i, unsafe.shouldBeInitialized(Fields.class));
        unsafe.putBoolean(o, at("z"), true);
        unsafe.putByteVolatile(o, at("b"), (byte) -2);
        unsafe.putChar(o, at("c"), '\ufffe');
        unsafe.putShort(o, at("s"), (short) -3);
        unsafe.putFloat(o, at("f"), -0f);
        unsafe.putDoubleVolatile(o, at("d"), 1e300);
        Show.show("put", o.z, o.b, (int) o.c, o.s, o.f, o.d);
        Show.show("get", unsafe.getBoolean(o, at("z")), unsafe.getByte(o, at("b")), (int) unsafe.getChar(o, at("c")),
                  unsafe.getShortVolatile(o, at("s")), unsafe.getFloat(o, at("f")), unsafe.getDouble(o, at("d")));
        Show.show("int", unsafe.compareAndSetInt(o, at("i"), 1, 2), unsafe.compareAndExchangeInt(o, at("i"), 0, -7),
                  unsafe.getAndAddInt(o, at("i"), 1), o.i);
        Show.show("long", unsafe.compareAndSetLong(o, at("j"), 0, 1L << 40),
                  unsafe.compareAndExchangeLong(o, at("j"), 0, 3), o.j);
        Show.show("byte", unsafe.compareAndSetByte(o, at("b"), (byte) -2, (byte) 9), o.b, o.z);
        System.gc();
        Show.show("reference", unsafe.compareAndSetReference(o, at("l"), null, new int[] {1}),
                  unsafe.compareAndExchangeReference(o, at("l"), null, "no"), unsafe.getReference(o, at("l")));
        java.lang.reflect.Field shared = Fields.class.getDeclaredField("shared");
        Show.show("static", unsafe.getLong(unsafe.staticFieldBase(shared), unsafe.staticFieldOffset(shared)));
        Show.value("static as instance", () -> unsafe.objectFieldOffset(shared));
        Show.value("no such field", () -> at("absent"));
    }

    static void memory() {
        byte[] bytes = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
        long base = unsafe.arrayBaseOffset(byte[].class), address = unsafe.allocateMemory(4);
        Show.show("unaligned", Long.toHexString(unsafe.getLongUnaligned(bytes, base + 1, true)));
        address = unsafe.reallocateMemory(address, 16);
        unsafe.setMemory(address, 16, (byte) -1);
        unsafe.copySwapMemory(bytes, base, null, address + 1, 8, 4);
        unsafe.copyMemory(null, address, bytes, base, 10);
        Show.show("copied", bytes, unsafe.getInt(address + 1), unsafe.arrayIndexScale(double[].class));
        unsafe.freeMemory(address);
    }

    public static void main(String[] args) throws Exception {
        fields();
        memory();
        for (Class<?> type : new Class<?>[] {Number.class, Runnable.class, int.class, int[].class, Class.class})
            Show.value("allocate " + type, () -> unsafe.allocateInstance(type));
        Show.attempt("throw", () -> unsafe.throwException(new Exception("checked")));
        Show.value("define", () -> unsafe.defineClass("Bad", new byte[2], 0, 2, null, null));
        Show.value("define out of bounds", () -> unsafe.defineClass("Bad", new byte[2], 1, 2, null, null));
    }
}
