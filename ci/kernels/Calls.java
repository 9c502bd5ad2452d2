class Calls {
    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static int takeuchi(int x, int y, int z) {
        return y >= x ? z : takeuchi(takeuchi(x - 1, y, z), takeuchi(y - 1, z, x), takeuchi(z - 1, x, y));
    }

    public static long recursion(int round) {
        return fibonacci(29) + takeuchi(24, 16, 8) + round;
    }

    static final class Account {
        private long balance;
        private int moves;

        long getBalance() { return balance; }
        void setBalance(long balance) { this.balance = balance; }
        int getMoves() { return moves; }
        boolean covers(long amount) { return getBalance() >= amount; }

        void add(long amount) {
            setBalance(getBalance() + amount);
            moves++;
        }
    }

    public static long accessors(int round) {
        Account from = new Account(), to = new Account();
        for (int i = 0; i < 500_000; i++) {
            long amount = (i + round) & 63;
            if (!from.covers(amount)) from.add(1000);
            from.add(-amount);
            to.add(amount);
        }
        return to.getBalance() + from.getMoves();
    }
}
