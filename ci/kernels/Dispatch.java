class Dispatch {
    abstract static class Shape {
        abstract int area();
    }

    static class Square extends Shape {
        final int side;
        Square(int side) { this.side = side; }
        int area() { return side * side; }
    }

    static class Oblong extends Square {
        Oblong(int side) { super(side); }
        int area() { return super.area() + side; }
    }

    static class Dot extends Shape {
        int area() { return 1; }
    }

    public static long virtual(int round) {
        Shape[] shapes = new Shape[300];
        for (int i = 0; i < shapes.length; i++) shapes[i] = i % 3 == 0 ? new Square(i) : i % 3 == 1 ? new Oblong(i + round) : new Dot();
        long total = 0;
        for (int pass = 0; pass < 8000; pass++) {
            for (Shape shape : shapes) total += shape.area();
        }
        return total;
    }

    interface Expression {
        int value(int[] variables);
    }

    interface Atom {}

    record Literal(int number) implements Expression, Atom {
        public int value(int[] variables) { return number; }
    }

    record Variable(int index) implements Expression, Atom {
        public int value(int[] variables) { return variables[index]; }
    }

    record Sum(Expression left, Expression right) implements Expression {
        public int value(int[] variables) { return left.value(variables) + right.value(variables); }
    }

    record Product(Expression left, Expression right) implements Expression {
        public int value(int[] variables) { return left.value(variables) * right.value(variables); }
    }

    static Expression tree(int depth, int seed) {
        if (depth == 0) return (seed & 256) == 0 ? new Literal(seed % 7) : new Variable(seed & 3);
        Expression left = tree(depth - 1, Kernel.next(seed)), right = tree(depth - 1, Kernel.next(seed + 1));
        return (seed & 512) == 0 ? new Sum(left, right) : new Product(left, right);
    }

    public static long interfaces(int round) {
        Expression tree = tree(7, round);
        long total = 0;
        for (int i = 0; i < 8000; i++) total += tree.value(new int[] {i, i + 1, -i, 3});
        return total;
    }

    static int atoms(Expression expression) {
        if (expression instanceof Atom) return 1;
        if (expression instanceof Sum sum) return atoms(sum.left()) + atoms(sum.right());
        return atoms(((Product) expression).left()) + atoms(((Product) expression).right());
    }

    public static long typeTests(int round) {
        Expression tree = tree(7, round);
        long total = 0;
        for (int i = 0; i < 6000; i++) total += atoms(tree);
        return total;
    }

    enum Operation { PUSH, ADD, MULTIPLY, DUPLICATE, DROP }

    public static long switches(int round) {
        Operation[] program = {Operation.PUSH, Operation.DUPLICATE, Operation.MULTIPLY, Operation.ADD, Operation.PUSH, Operation.DROP};
        int[] stack = new int[8];
        int top = 0;
        for (int i = 0; i < 250_000; i++) {
            for (Operation operation : program) {
                switch (operation) {
                    case PUSH -> stack[++top] = i + round;
                    case ADD -> stack[--top] += stack[top + 1];
                    case MULTIPLY -> stack[--top] *= stack[top + 1];
                    case DUPLICATE -> stack[top + 1] = stack[top++];
                    case DROP -> top--;
                }
            }
        }
        return stack[0];
    }
}
