class Puzzles {
    static int place(int row, int n, boolean[] columns, boolean[] rising, boolean[] falling) {
        if (row == n) return 1;
        int count = 0;
        for (int c = 0; c < n; c++) {
            if (columns[c] || rising[row + c] || falling[row - c + n - 1]) continue;
            columns[c] = rising[row + c] = falling[row - c + n - 1] = true;
            count += place(row + 1, n, columns, rising, falling);
            columns[c] = rising[row + c] = falling[row - c + n - 1] = false;
        }
        return count;
    }

    static int placeBits(int all, int columns, int left, int right) {
        if (columns == all) return 1;
        int count = 0;
        for (int free = all & ~(columns | left | right); free != 0; free &= free - 1) {
            int bit = free & -free;
            count += placeBits(all, columns | bit, (left | bit) << 1, (right | bit) >> 1);
        }
        return count;
    }

    public static long queens(int round) {
        return place(0, 10, new boolean[10], new boolean[20], new boolean[20]) + placeBits(2047, 0, 0, 0) + round;
    }

    public static long pancakes(int round) {
        int n = 9, most = 0, checksum = round;
        int[] order = new int[n], work = new int[n], counters = new int[n];
        for (int i = 0; i < n; i++) order[i] = i;
        for (int level = 1, sign = 1; level < n;) {
            if (counters[level] >= level) {
                counters[level++] = 0;
                continue;
            }
            int other = (level & 1) == 0 ? 0 : counters[level], saved = order[other];
            order[other] = order[level];
            order[level] = saved;
            counters[level]++;
            level = 1;
            for (int i = 0; i < n; i++) work[i] = order[i];
            int flips = 0;
            for (int k; (k = work[0]) != 0; flips++) {
                for (int i = 0, j = k; i < j; i++, j--) {
                    int t = work[i];
                    work[i] = work[j];
                    work[j] = t;
                }
            }
            if (flips > most) most = flips;
            checksum += (sign = -sign) * flips;
        }
        return checksum * 100L + most;
    }

    public static long life(int round) {
        int width = 96, height = 64, alive = 0;
        byte[] cells = new byte[width * height], next = new byte[width * height];
        int[] noise = Kernel.numbers(cells.length, round);
        for (int i = 0; i < cells.length; i++) cells[i] = (byte) (noise[i] >> 4 & 1);
        for (int generation = 0; generation < 30; generation++) {
            for (int y = 0; y < height; y++) {
                for (int x = 0; x < width; x++) {
                    int around = -cells[y * width + x];
                    for (int dy = -1; dy <= 1; dy++) {
                        for (int dx = -1; dx <= 1; dx++) around += cells[(y + dy + height) % height * width + (x + dx + width) % width];
                    }
                    next[y * width + x] = (byte) (around == 3 || around == 2 && cells[y * width + x] != 0 ? 1 : 0);
                }
            }
            byte[] old = cells;
            cells = next;
            next = old;
        }
        for (byte cell : cells) alive += cell;
        return alive;
    }

    public static long tables(int round) {
        int[] weights = Kernel.numbers(100, round), best = new int[8001];
        long[] ways = new long[8001];
        ways[0] = 1;
        for (int i = 0; i < weights.length; i++) {
            int weight = weights[i] % 90 + 1, value = weights[i] % 1000;
            for (int w = best.length - 1; w >= weight; w--) {
                if (best[w - weight] + value > best[w]) best[w] = best[w - weight] + value;
            }
            for (int w = weight; w < ways.length; w++) ways[w] = (ways[w] + ways[w - weight]) % 1_000_000_007L;
        }
        char[] a = Text.prose(150, round).toCharArray(), b = Text.prose(150, round + 1).toCharArray();
        int[] above = new int[b.length + 1], row = new int[b.length + 1];
        for (int i = 1; i <= a.length; i++) {
            row[0] = i;
            for (int j = 1; j <= b.length; j++) {
                int cost = a[i - 1] == b[j - 1] ? 0 : 1;
                row[j] = Math.min(Math.min(row[j - 1] + 1, above[j] + 1), above[j - 1] + cost);
            }
            int[] t = above;
            above = row;
            row = t;
        }
        return best[8000] + ways[8000] + above[b.length];
    }

    static int gcd(int a, int b) {
        while (b != 0) {
            int t = a % b;
            a = b;
            b = t;
        }
        return a;
    }

    public static long numbers(int round) {
        long total = 0, modulus = 998_244_353L + round;
        for (int n = 2; n < 60_000; n++) {
            boolean prime = true;
            for (int d = 2; d * d <= n && prime; d++) prime = n % d != 0;
            if (prime) total += n;
            int digits = 0, reversed = 0;
            for (int rest = n; rest > 0; rest /= 10) {
                digits += rest % 10;
                reversed = reversed * 10 + rest % 10;
            }
            long power = 1, base = n;
            for (int e = digits + 100; e > 0; e >>= 1) {
                if ((e & 1) == 1) power = power * base % modulus;
                base = base * base % modulus;
            }
            total += power + gcd(n, reversed);
        }
        return total;
    }

    public static long recurrences(int round) {
        int a = 1, b = round, x = 12345, count = 0, sum = 0;
        long seed = round, fnv = 0xcbf29ce484222325L, total = 0;
        for (int i = 0; i < 700_000; i++) {
            int c = a + b;
            a = b;
            b = c;
            sum += i * i - (i ^ sum) + (c >> 2);
            if (i % 3 == 0) sum ^= i << 1;
            else if (i % 5 == 0) sum -= i / 7;
            x ^= x << 13;
            x ^= x >>> 17;
            x ^= x << 5;
            if ((x & 1) != 0) count++;
            total += x;
        }
        for (long i = 0; i < 700_000L; i++) {
            seed = seed * 6364136223846793005L + 1442695040888963407L;
            fnv = (fnv ^ (seed >>> 33 & 0xff)) * 0x100000001b3L;
            long z = (seed ^ seed >>> 30) * 0xbf58476d1ce4e5b9L;
            total = total * 31 + (z ^ z >> 27) - i;
            total += i * i % 7 + (i & 3) + (fnv | 1) / 3;
            if (z < 0) total ^= i << 2;
        }
        return total + sum + count + a;
    }
}
