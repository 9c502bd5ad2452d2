class Numerics {
    static double[] signal(int n, int seed) {
        double[] values = new double[n];
        int[] numbers = Kernel.numbers(n, seed);
        for (int i = 0; i < n; i++) values[i] = numbers[i] / 16777216.0 - 0.5;
        return values;
    }

    public static long fourier(int round) {
        int n = 1 << 15;
        double[] re = signal(n, round), im = new double[n];
        for (int pass = 0; pass < 2; pass++) {
            for (int half = n / 2; half >= 1; half /= 2) {
                double stepRe = StrictMath.cos(Math.PI / half), stepIm = -StrictMath.sin(Math.PI / half);
                for (int start = 0; start < n; start += 2 * half) {
                    double wr = 1, wi = 0;
                    for (int k = start; k < start + half; k++) {
                        double dr = re[k] - re[k + half], di = im[k] - im[k + half];
                        re[k] += re[k + half];
                        im[k] += im[k + half];
                        re[k + half] = dr * wr - di * wi;
                        im[k + half] = dr * wi + di * wr;
                        double t = wr * stepRe - wi * stepIm;
                        wi = wr * stepIm + wi * stepRe;
                        wr = t;
                    }
                }
            }
        }
        return Double.doubleToLongBits(re[1] + im[2]);
    }

    public static long algebra(int round) {
        int n = 90;
        double[][] a = new double[n][], c = new double[n][n];
        for (int i = 0; i < n; i++) a[i] = signal(n, i * 31 + round);
        double[] flat = signal(n * n, round), product = new double[n * n];
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                double sum = 0;
                for (int k = 0; k < n; k++) sum += flat[i * n + k] * flat[k * n + j];
                product[i * n + j] = sum;
                for (int k = 0; k < n; k++) c[i][j] += a[i][k] * a[k][j];
            }
        }
        for (int k = 0; k < n; k++) {
            int pivot = k;
            for (int i = k + 1; i < n; i++) if (Math.abs(c[i][k]) > Math.abs(c[pivot][k])) pivot = i;
            double[] top = c[pivot];
            c[pivot] = c[k];
            c[k] = top;
            for (int i = k + 1; i < n; i++) {
                double[] row = c[i];
                double factor = row[k] / top[k];
                for (int j = k; j < n; j++) row[j] -= factor * top[j];
            }
        }
        return Double.doubleToLongBits(c[n - 1][n - 1] + product[n]);
    }

    static double entry(int i, int j) {
        return 1.0 / ((i + j) * (i + j + 1) / 2 + i + 1);
    }

    public static long norms(int round) {
        int n = 300;
        double[] u = signal(n, round), v = new double[n];
        int[] columns = Kernel.numbers(n * 8, round);
        double norm = 0;
        for (int pass = 0; pass < 12; pass++) {
            for (int i = 0; i < n; i++) {
                double sum = 0;
                for (int j = 0; j < n; j++) sum += entry(i, j) * u[j];
                for (int k = i * 8; k < i * 8 + 8; k++) sum += u[columns[k] % n] * 0.01;
                v[i] = sum;
            }
            norm = 0;
            for (double x : v) norm += x * x;
            for (int i = 0; i < n; i++) u[i] = v[i] / Math.sqrt(norm);
        }
        return Double.doubleToLongBits(norm);
    }

    public static long simulation(int round) {
        long seed = round + 1;
        int inside = 0;
        double x = 1, y = 1, z = 1, dt = 0.001, logistic = 0.3, mean = 0, spread = 0, root = 1;
        float position = 1, speed = 0;
        for (int i = 1; i <= 400_000; i++) {
            seed = (seed * 0x5deece66dL + 11) & ((1L << 48) - 1);
            double u = (seed >>> 24) / (double) (1 << 24), w = (seed & 0xffffff) * 0x1p-24;
            if (u * u + w * w < 1) inside++;
            double dx = 10 * (y - x), dy = x * (28 - z) - y, dz = x * y - 8.0 / 3 * z;
            x += dx * dt;
            y += dy * dt;
            z += dz * dt;
            logistic = 3.9 * logistic * (1 - logistic);
            double delta = u - mean;
            mean += delta / i;
            spread += delta * (u - mean) + ((0.5 * w - 1.5) * w + 2.0) * w + 1.0 / i;
            root = 0.5 * (root + i / root);
            speed -= position * 0.01f;
            position += speed * 0.01f;
            if (position > 0.9f) speed = -speed * 0.99f + (float) w / 100;
        }
        return inside + (long) (x + y + z + logistic + spread + root) + (int) (position * 1000);
    }
}
