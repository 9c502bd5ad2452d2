package inside;

public class Inside {
    static Object seen = outside.User.class;
}
