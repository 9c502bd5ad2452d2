public class Main {
    public static void main(String[] arguments) {
        for (int call = 0; call < 3; call++) {
            try {
                T.run(0);
                System.out.println("caught inside");
            } catch (NullPointerException expected) {
                System.out.println("thrown");
            }
        }
    }
}
