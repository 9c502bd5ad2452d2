class Integers {
    public static long sieve(int round) {
        int limit = 3_000_000 + round, count = 0;
        boolean[] composite = new boolean[limit + 1];
        for (int i = 2; i <= limit; i++) {
            if (composite[i]) continue;
            count++;
            for (long j = (long) i * i; j <= limit; j += i) composite[(int) j] = true;
        }
        return count;
    }

    public static long mixing(int round) {
        long state = 88172645463325252L + round, sum = 0;
        int hash = 17;
        for (int i = 0; i < 2_000_000; i++) {
            state ^= state << 13;
            state ^= state >>> 7;
            state ^= state << 17;
            hash = hash * 31 + (int) state;
            sum += (hash & 0xffff) % 1009 + (i >> 3);
        }
        return sum ^ state;
    }

    public static long collatz(int round) {
        long steps = 0;
        for (int start = 1 + round; start < 40_000; start++) {
            for (long n = start; n != 1; steps++) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        }
        return steps;
    }

    public static long matrices(int round) {
        int n = 160;
        int[][] a = new int[n][], b = new int[n][], c = new int[n][n];
        for (int i = 0; i < n; i++) {
            a[i] = Kernel.numbers(n, i + round);
            b[i] = Kernel.numbers(n, -i);
        }
        long trace = 0;
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                int sum = 0;
                for (int k = 0; k < n; k++) sum += a[i][k] * b[k][j];
                c[i][j] = sum;
            }
            trace += c[i][i];
        }
        return trace;
    }

    static void quicksort(int[] a, int low, int high) {
        if (low >= high) return;
        int pivot = a[(low + high) >>> 1], i = low, j = high;
        while (i <= j) {
            while (a[i] < pivot) i++;
            while (a[j] > pivot) j--;
            if (i <= j) {
                int t = a[i];
                a[i++] = a[j];
                a[j--] = t;
            }
        }
        quicksort(a, low, j);
        quicksort(a, i, high);
    }

    public static long sorting(int round) {
        int[] big = Kernel.numbers(100_000, round), small = Kernel.numbers(2000, round);
        quicksort(big, 0, big.length - 1);
        for (int i = 1; i < small.length; i++) {
            int value = small[i], j = i - 1;
            for (; j >= 0 && small[j] > value; j--) small[j + 1] = small[j];
            small[j + 1] = value;
        }
        return big[big.length / 2] + small[100];
    }

    public static long subsequence(int round) {
        int[] a = Kernel.numbers(1200, round), b = Kernel.numbers(1200, round + 99);
        int[][] best = new int[a.length + 1][b.length + 1];
        for (int i = 1; i <= a.length; i++) {
            for (int j = 1; j <= b.length; j++) {
                if ((a[i - 1] & 31) == (b[j - 1] & 31)) best[i][j] = best[i - 1][j - 1] + 1;
                else best[i][j] = Math.max(best[i - 1][j], best[i][j - 1]);
            }
        }
        return best[a.length][b.length];
    }

    private static final int[] TABLE = new int[256];

    public static long checksums(int round) {
        for (int i = 0; i < 256; i++) {
            int c = i;
            for (int k = 0; k < 8; k++) c = (c & 1) != 0 ? 0xedb88320 ^ (c >>> 1) : c >>> 1;
            TABLE[i] = c;
        }
        byte[] data = new byte[1 << 16];
        for (int i = 0; i < data.length; i++) data[i] = (byte) (i * i + round);
        int crc = -1, low = 1, high = 0;
        for (int pass = 0; pass < 20; pass++) {
            for (byte b : data) crc = TABLE[(crc ^ b) & 0xff] ^ (crc >>> 8);
            for (int i = 0; i < data.length; i++) {
                low = (low + (data[i] & 0xff)) % 65521;
                high = (high + low) % 65521;
            }
        }
        return crc + (high << 16 | low);
    }
}
