import java.math.BigInteger;
import java.util.*;
import java.util.stream.*;

class Containers {
    public static long hashMaps(int round) {
        Map<Integer, Integer> counts = new HashMap<>();
        Set<String> names = new HashSet<>();
        for (int number : Kernel.numbers(80_000, round)) {
            counts.merge(number % 20_000, 1, Integer::sum);
            if (number % 4 == 0) names.add(Integer.toString(number % 5000));
        }
        long total = names.size();
        for (Map.Entry<Integer, Integer> entry : counts.entrySet()) total += entry.getKey() * counts.get(entry.getKey());
        return total;
    }

    public static long ordered(int round) {
        List<Integer> list = new ArrayList<>();
        TreeMap<Integer, Integer> map = new TreeMap<>();
        PriorityQueue<Integer> queue = new PriorityQueue<>(Comparator.reverseOrder());
        Deque<Integer> window = new ArrayDeque<>();
        for (int number : Kernel.numbers(12_000, round)) {
            list.add(number);
            map.put(number, list.size());
            queue.add(number);
            window.addLast(number);
            if (window.size() > 100) map.remove(window.removeFirst() + 1);
        }
        Collections.sort(list);
        long total = map.firstKey();
        for (int number : list) total += number ^ queue.poll();
        return total;
    }

    record Order(int customer, String item, long cents) {}

    public static long streams(int round) {
        String[] items = {"tea", "milk", "bread", "jam"};
        List<Order> orders = IntStream.range(0, 25_000).mapToObj(i -> new Order(i % 97, items[(i + round) % 4], i * 37L % 1000)).toList();
        Map<String, Long> totals = orders.stream().filter(order -> order.cents() > 100)
                .collect(Collectors.groupingBy(Order::item, TreeMap::new, Collectors.summingLong(Order::cents)));
        long customers = orders.stream().map(Order::customer).distinct().sorted().mapToLong(Integer::longValue).sum();
        return totals.hashCode() + customers + IntStream.range(0, 100_000).filter(i -> i % 3 == 0).mapToLong(i -> (long) i * i).sum();
    }

    public static long bigNumbers(int round) {
        BigInteger product = BigInteger.valueOf(round + 1);
        for (int i = 2; i < 2500; i++) product = product.multiply(BigInteger.valueOf(i));
        return product.toString().hashCode() + product.modPow(BigInteger.valueOf(65537), BigInteger.ONE.shiftLeft(2203).subtract(BigInteger.ONE)).longValue();
    }
}
