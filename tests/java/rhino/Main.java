import org.mozilla.javascript.Context;

/** Gives Rhino's interpreter some arithmetic to do. */
public final class Main {
    public static void main(String[] arguments) {
        Context context = Context.enter();
        context.setOptimizationLevel(-1);
        String script = "[5 % 3, -3 >>> 1, (1e21 / 3).toPrecision(18), (-3 / 7).toFixed(9), 1e20 / 7, 0.1 * 3].join()";
        System.out.println(context.evaluateString(context.initStandardObjects(), script, "script", 1, null));
    }
}
