/** The compiler picks an overload by the argument's static type. The JVM picks an override by the receiver's class. */
public class Main {
    static class Animal {
        String meet(Animal other) { return "animal meets animal"; }
        String meet(Dog other) { return "animal meets dog"; }
    }

    static class Dog extends Animal {
        @Override String meet(Animal other) { return "dog meets animal"; }
    }

    public static void main(String[] args) {
        Dog dog = new Dog();
        Animal pet = dog;
        System.out.println(pet.meet(pet));
        System.out.println(pet.meet(dog));
        System.out.println(dog.meet(dog));
    }
}
