public class Main {
    static int add() {
        int a = 1, b = 2;
        return a + b;
    }

    static int scale() {
        int a = 2, b = 3;
        int c = (a + b) * 5;
        return c;
    }

    public static void main(String[] args) {
        System.out.println(add());
        System.out.println(scale());
    }
}
