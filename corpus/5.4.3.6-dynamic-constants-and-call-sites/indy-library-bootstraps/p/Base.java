package p;

public class Base {
    protected int guarded() { return 1; }
}
