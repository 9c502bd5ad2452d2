class Reals {
    public static long mandelbrot(int round) {
        int size = 280;
        long total = round;
        for (int row = 0; row < size; row++) {
            for (int column = 0; column < size; column++) {
                double cx = 3.0 * column / size - 2, cy = 2.0 * row / size - 1, x = 0, y = 0;
                int i = 0;
                for (; i < 100 && x * x + y * y <= 4.0; i++) {
                    double t = x * x - y * y + cx;
                    y = 2 * x * y + cy;
                    x = t;
                }
                total += i;
            }
        }
        return total;
    }

    static final class Body {
        double x, y, z, vx, vy, vz, mass;
    }

    public static long bodies(int round) {
        Body[] bodies = new Body[8];
        for (int i = 0; i < bodies.length; i++) {
            Body body = bodies[i] = new Body();
            body.x = i * 3.5;
            body.y = i * i % 7 + round;
            body.z = i % 3;
            body.mass = 1 + i / 4.0;
        }
        for (int step = 0; step < 20_000; step++) {
            for (int i = 0; i < bodies.length; i++) {
                Body a = bodies[i];
                for (int j = i + 1; j < bodies.length; j++) {
                    Body b = bodies[j];
                    double dx = a.x - b.x, dy = a.y - b.y, dz = a.z - b.z;
                    double square = dx * dx + dy * dy + dz * dz + 0.01, pull = 0.001 / (square * Math.sqrt(square));
                    a.vx -= dx * b.mass * pull;
                    a.vy -= dy * b.mass * pull;
                    a.vz -= dz * b.mass * pull;
                    b.vx += dx * a.mass * pull;
                    b.vy += dy * a.mass * pull;
                    b.vz += dz * a.mass * pull;
                }
            }
            for (Body body : bodies) {
                body.x += 0.001 * body.vx;
                body.y += 0.001 * body.vy;
                body.z += 0.001 * body.vz;
            }
        }
        return Double.doubleToLongBits(bodies[0].x);
    }

    public static long relaxation(int round) {
        int n = 100;
        double[][] grid = new double[n][n];
        for (int i = 0; i < n; i++) grid[i][0] = i + round;
        for (int pass = 0; pass < 200; pass++) {
            for (int i = 1; i < n - 1; i++) {
                double[] above = grid[i - 1], row = grid[i], below = grid[i + 1];
                for (int j = 1; j < n - 1; j++) row[j] = 0.3125 * (above[j] + below[j] + row[j - 1] + row[j + 1]) - 0.25 * row[j];
            }
        }
        return Double.doubleToLongBits(grid[n / 2][n / 2]);
    }

    public static long series(int round) {
        double pi = 0, area = 0, width = 1.0 / 1_000_000;
        for (int i = 0; i < 1_000_000; i++) {
            pi += (i % 2 == 0 ? 4.0 : -4.0) / (2 * i + 1);
            double x = (i + 0.5) * width;
            area += 4.0 / (1.0 + x * x) * width;
        }
        float[] xs = new float[1000], ys = new float[1000];
        for (int i = 0; i < xs.length; i++) xs[i] = (i + round) * 0.5f;
        float dot = 0;
        for (int pass = 0; pass < 1000; pass++) {
            for (int i = 0; i < xs.length; i++) {
                ys[i] = 0.25f * xs[i] + ys[i] * 0.5f;
                dot += xs[i] * ys[i];
            }
        }
        return (long) (pi * 1e9 + area * 1e6 + dot);
    }

    public static long functions(int round) {
        double sum = round;
        for (int i = 1; i <= 400_000; i++) {
            double x = i * 0.001;
            sum += Math.sin(x) * Math.cos(x) + Math.log(x) + Math.exp(-x) + Math.pow(x, 1.5) / 1000;
            sum += Math.abs(Math.floor(x) - x) + Math.min(x, 1.0);
        }
        return Math.round(sum);
    }
}
