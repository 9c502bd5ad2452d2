class Structures {
    private final int[] heap = new int[40_001];
    private int size;

    void push(int value) {
        int at = size++;
        for (; at > 0 && heap[(at - 1) / 2] > value; at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
        heap[at] = value;
    }

    int pop() {
        int top = heap[0], value = heap[--size], at = 0;
        while (2 * at + 1 < size) {
            int child = 2 * at + 1;
            if (child + 1 < size && heap[child + 1] < heap[child]) child++;
            if (heap[child] >= value) break;
            heap[at] = heap[child];
            at = child;
        }
        heap[at] = value;
        return top;
    }

    static void mergeSort(int[] a, int[] spare, int from, int to) {
        if (to - from < 2) return;
        int middle = from + (to - from) / 2, i = from, j = middle, k = from;
        mergeSort(a, spare, from, middle);
        mergeSort(a, spare, middle, to);
        while (i < middle && j < to) spare[k++] = a[i] <= a[j] ? a[i++] : a[j++];
        while (i < middle) spare[k++] = a[i++];
        for (int m = from; m < k; m++) a[m] = spare[m];
    }

    public static long orders(int round) {
        int[] numbers = Kernel.numbers(40_000, round), few = Kernel.numbers(900, round);
        Structures queue = new Structures();
        for (int number : numbers) queue.push(number);
        mergeSort(numbers, new int[numbers.length], 0, numbers.length);
        long total = 0;
        while (queue.size > 0) {
            int key = queue.pop(), low = 0, high = numbers.length - 1;
            while (low <= high) {
                int middle = (low + high) / 2;
                if (numbers[middle] < key) low = middle + 1;
                else high = middle - 1;
            }
            total += low;
        }
        for (int i = 0; i < few.length; i++) {
            for (int j = 0; j < few.length - 1 - i; j++) {
                if (few[j] > few[j + 1]) {
                    int t = few[j];
                    few[j] = few[j + 1];
                    few[j + 1] = t;
                }
            }
        }
        return total + few[9];
    }

    static int[] parents;
    static long visits;

    static int root(int x) {
        while (parents[x] != x) {
            x = parents[x] = parents[parents[x]];
            visits++;
        }
        return x;
    }

    public static long graphs(int round) {
        int n = 110;
        int[][] distance = new int[n][];
        for (int i = 0; i < n; i++) distance[i] = Kernel.numbers(n, i + round);
        for (int k = 0; k < n; k++) {
            for (int i = 0; i < n; i++) {
                for (int j = 0; j < n; j++) {
                    if (distance[i][k] + distance[k][j] < distance[i][j]) distance[i][j] = distance[i][k] + distance[k][j];
                }
            }
        }
        int[] ends = Kernel.numbers(200_000, round), queue = new int[50_000], depth = new int[50_000];
        parents = new int[50_000];
        for (int i = 0; i < parents.length; i++) parents[i] = i;
        for (int i = 0; i + 1 < ends.length; i += 2) parents[root(ends[i] % parents.length)] = root(ends[i + 1] % parents.length);
        int head = 0, tail = 1;
        while (head < tail) {
            int from = queue[head++];
            for (int e = from * 4; e < from * 4 + 4; e++) {
                int to = ends[e] % depth.length;
                if (depth[to] == 0 && to != 0) {
                    depth[to] = depth[from] + 1;
                    queue[tail++] = to;
                }
            }
        }
        return distance[3][7] + visits + tail;
    }

    static final class Node {
        int key, count;
        Node left, right, next;
    }

    public static long links(int round) {
        Node root = new Node(), list = null;
        for (int key : Kernel.numbers(40_000, round)) {
            Node node = root;
            key &= 0x3fff;
            while (node.key != key) {
                Node child = key < node.key ? node.left : node.right;
                if (child == null) {
                    child = new Node();
                    child.key = key;
                    child.next = list;
                    list = child;
                    if (key < node.key) node.left = child;
                    else node.right = child;
                }
                node = child;
            }
            node.count++;
        }
        long total = 0;
        for (int pass = 0; pass < 50; pass++) {
            for (Node node = list; node != null; node = node.next) total += node.count * pass + node.key;
        }
        return total;
    }

    public static long sweeps(int round) {
        int n = 4096, most = 0;
        int[] a = Kernel.numbers(n, round), b = new int[n], histogram = new int[256];
        long[] sums = new long[n];
        short[] samples = new short[n];
        long total = 0;
        for (int pass = 0; pass < 60; pass++) {
            for (int i = 0; i < n; i++) b[i] = a[i] * 3 + i;
            for (int i = 0; i < a.length; i++) total += a[i];
            for (int i = 1; i < n; i++) a[i] += a[i - 1] ^ pass;
            for (int i = 0; i < n; i++) histogram[b[i] >>> 8 & 255]++;
            for (int i = 1; i < n; i++) sums[i] = sums[i - 1] + (long) a[i] * b[n - 1 - i];
            for (int i = 0; i < n; i++) samples[i] = (short) ((a[i] + b[i]) / 2 - samples[i]);
            for (int i = 0; i < n; i += 2) a[(i * 7 + pass) & (n - 1)] ^= b[i] - samples[i + 1];
            for (int value : b) most = value > most ? value : most;
            for (int i = n - 1; i >= 0; i--) total ^= sums[i] >>> 3;
        }
        return total + most + histogram[5];
    }
}
