package outside;

public class User {
    static Object seen = inside.Inside.class;
}
