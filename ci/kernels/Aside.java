/** Kernels that the superinstructions are not chosen from, which shows how they do on code that they have not seen. */
class Aside {
    public static long spigot(int round) {
        int digits = 700, length = digits * 10 / 3;
        int[] remainders = new int[length];
        java.util.Arrays.fill(remainders, 2);
        long checksum = round;
        for (int d = 0; d < digits; d++) {
            int carry = 0;
            for (int i = length; i > 0; i--) {
                int x = 10 * remainders[i - 1] + carry * i;
                remainders[i - 1] = x % (2 * i - 1);
                carry = x / (2 * i - 1);
            }
            remainders[0] = carry % 10;
            checksum = checksum * 7 + carry / 10;
        }
        return checksum;
    }

    public static long ciphers(int round) {
        int[] state = new int[256], key = Kernel.numbers(4, round);
        for (int i = 0; i < 256; i++) state[i] = i;
        int p = 0, q = 0, left = 1, right = 2, sum = 0;
        long checksum = 0;
        for (int n = 0; n < 800_000; n++) {
            p = (p + 1) & 255;
            q = (q + state[p] + key[n & 3]) & 255;
            int t = state[p];
            state[p] = state[q];
            state[q] = t;
            checksum += state[(state[p] + state[q]) & 255];
            left += (((right << 4) ^ (right >>> 5)) + right) ^ (sum + key[sum & 3]);
            sum += 0x9e3779b9;
            right += (((left << 4) ^ (left >>> 5)) + left) ^ (sum + key[(sum >>> 11) & 3]);
        }
        return checksum + left - right;
    }

    public static long radixSort(int round) {
        int[] from = Kernel.numbers(150_000, round), to = new int[from.length];
        for (int shift = 0; shift < 24; shift += 4) {
            int[] starts = new int[17];
            for (int value : from) starts[(value >> shift & 15) + 1]++;
            for (int i = 0; i < 16; i++) starts[i + 1] += starts[i];
            for (int i = 0; i < from.length; i++) to[starts[from[i] >> shift & 15]++] = from[i];
            int[] t = from;
            from = to;
            to = t;
        }
        return from[1000];
    }

    public static long blur(int round) {
        int w = 200, h = 150;
        float[] image = new float[w * h], out = new float[w * h], weights = {1, 2, 1, 2, 4, 2, 1, 2, 1};
        for (int i = 0; i < image.length; i++) image[i] = (i * 37 + round) % 256;
        for (int pass = 0; pass < 6; pass++) {
            for (int y = 1; y < h - 1; y++) {
                for (int x = 1; x < w - 1; x++) {
                    float sum = 0;
                    for (int k = 0; k < 9; k++) sum += weights[k] * image[(y + k / 3 - 1) * w + x + k % 3 - 1];
                    out[y * w + x] = sum / 16;
                }
            }
            System.arraycopy(out, 0, image, 0, out.length);
        }
        return (long) image[w * h / 2 + 40];
    }

    public static long clusters(int round) {
        double[] xs = Numerics.signal(5000, round), ys = Numerics.signal(5000, round + 77);
        double[][] centres = new double[12][3];
        for (int c = 0; c < centres.length; c++) centres[c] = new double[] {xs[c], ys[c], 1};
        for (int pass = 0; pass < 20; pass++) {
            for (int i = 0; i < xs.length; i++) {
                double nearest = Double.MAX_VALUE;
                double[] chosen = null;
                for (double[] centre : centres) {
                    double distance = (xs[i] - centre[0]) * (xs[i] - centre[0]) + (ys[i] - centre[1]) * (ys[i] - centre[1]);
                    if (distance < nearest) {
                        nearest = distance;
                        chosen = centre;
                    }
                }
                chosen[2] += 1;
                chosen[0] += (xs[i] - chosen[0]) / chosen[2];
                chosen[1] += (ys[i] - chosen[1]) / chosen[2];
            }
        }
        return Double.doubleToLongBits(centres[3][0]);
    }

    public static long matching(int round) {
        char[] text = Text.prose(4000, round).toCharArray(), pattern = "fox jumps over".toCharArray();
        int[] fallback = new int[pattern.length];
        long found = 0;
        for (int pass = 0; pass < 60; pass++) {
            for (int i = 0, k = 0, words = 0; i < text.length; i++) {
                while (k > 0 && text[i] != pattern[k]) k = fallback[k - 1];
                if (text[i] == pattern[k] && ++k == pattern.length) {
                    found += i + words;
                    k = 0;
                }
                if (text[i] == ' ' || text[i] >= '0' && text[i] <= '9') words++;
            }
        }
        return found;
    }

    record Vector(double x, double y, double z) {
        Vector minus(Vector o) { return new Vector(x - o.x, y - o.y, z - o.z); }
        double dot(Vector o) { return x * o.x + y * o.y + z * o.z; }
    }

    public static long rays(int round) {
        Vector[] spheres = {new Vector(0, 0, 5), new Vector(2, 1, 7), new Vector(-2, round % 3, 6)};
        double light = 0;
        for (int i = 0; i < 60_000; i++) {
            Vector direction = new Vector(i % 300 / 300.0 - 0.5, i / 300 / 200.0 - 0.5, 1), eye = new Vector(0, 0, 0);
            for (Vector sphere : spheres) {
                Vector offset = eye.minus(sphere);
                double b = offset.dot(direction), discriminant = b * b - direction.dot(direction) * (offset.dot(offset) - 1);
                if (discriminant > 0) light += 1 / (-b - Math.sqrt(discriminant));
            }
        }
        return (long) (light * 1000);
    }
}
