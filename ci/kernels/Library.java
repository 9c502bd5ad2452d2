import java.math.*;
import java.security.*;
import java.util.*;

class Library {
    public static long digests(int round) throws GeneralSecurityException {
        byte[] data = new byte[60_000];
        new Random(round).nextBytes(data);
        long total = Arrays.hashCode(Base64.getDecoder().decode(Base64.getEncoder().encode(data)));
        for (String name : new String[] {"MD5", "SHA-1", "SHA-256", "SHA-512"}) total += MessageDigest.getInstance(name).digest(data)[0];
        return total;
    }

    public static long primitives(int round) {
        Random random = new Random(round);
        int[] ints = Kernel.numbers(20_000, round);
        long[] longs = new SplittableRandom(round).longs(10_000).toArray();
        double[] doubles = new double[10_000];
        for (int i = 0; i < doubles.length; i++) doubles[i] = StrictMath.cbrt(StrictMath.exp(random.nextGaussian()));
        Arrays.sort(ints);
        Arrays.sort(longs);
        Arrays.sort(doubles);
        BitSet bits = new BitSet();
        for (int number : ints) bits.flip(Arrays.binarySearch(ints, number) * 3 + random.nextInt(5));
        return bits.cardinality() + longs[7] + Double.doubleToLongBits(doubles[5]);
    }

    public static long decimals(int round) {
        BigDecimal total = BigDecimal.valueOf(round);
        long digits = 0;
        for (int i = 1; i < 3000; i++) {
            total = total.add(BigDecimal.ONE.divide(BigDecimal.valueOf(i), MathContext.DECIMAL128));
            String text = Double.toString(i / 7.0);
            digits += (long) Double.parseDouble(text) + Integer.parseInt(Integer.toHexString(i), 16) + java.time.LocalDate.ofEpochDay(i * 9L).getDayOfYear();
        }
        return total.toString().hashCode() + digits;
    }
}
