public class Main {
    int calc() {
        int a = 100, b = 200, c = 300;
        return (a + b) * c;
    }

    public static void main(String[] args) {
        System.out.println(new Main().calc());
    }
}
