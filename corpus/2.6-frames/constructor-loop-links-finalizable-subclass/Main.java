/** The first subclass with a finalizer is linked while its superclass's constructor is in a loop. */
public class Main {
    static void load() throws ClassNotFoundException {
        Class.forName("Finalizable");
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Class.forName("Base").getConstructor(int.class).newInstance(3);
        System.out.println("constructed");
    }
}
