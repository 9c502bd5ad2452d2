class Allocation {
    static final class Node {
        Node left, right;

        Node(Node left, Node right) {
            this.left = left;
            this.right = right;
        }

        int count() { return left == null ? 1 : 1 + left.count() + right.count(); }
    }

    static Node tree(int depth) {
        return depth == 0 ? new Node(null, null) : new Node(tree(depth - 1), tree(depth - 1));
    }

    private static final Node[] LIVE = new Node[512];

    /** About 60 MB of trees stay alive, and are replaced one by one. */
    public static long trees(int round) {
        long total = 0;
        for (int i = 0; i < 128; i++) {
            LIVE[(round * 128 + i) % LIVE.length] = tree(11);
            total += tree(10).count();
        }
        return total;
    }

    record Point(double x, double y) {
        Point plus(Point other) { return new Point(x + other.x, y + other.y); }
    }

    private static final Object[] RING = new Object[200_000];

    public static long churn(int round) {
        Point sum = new Point(0, round);
        long bytes = 0;
        for (int i = 0; i < 400_000; i++) {
            sum = sum.plus(new Point(i, 1));
            byte[] buffer = new byte[16 + (i & 127)];
            bytes += buffer.length;
            RING[i * 7 % RING.length] = (i & 1) == 0 ? buffer : sum;
        }
        return bytes + (long) sum.x();
    }
}
