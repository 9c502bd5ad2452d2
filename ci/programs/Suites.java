import static org.hamcrest.CoreMatchers.is;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.junit.Assert.assertEquals;
import static org.junit.Assume.assumeTrue;

import java.math.BigInteger;
import java.util.stream.IntStream;
import org.junit.Ignore;
import org.junit.Rule;
import org.junit.Test;
import org.junit.experimental.theories.DataPoints;
import org.junit.experimental.theories.Theories;
import org.junit.experimental.theories.Theory;
import org.junit.rules.TestName;
import org.junit.runner.JUnitCore;
import org.junit.runner.Result;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** JUnit 4 finds and runs these by reflection. Some fail on purpose, so that its reports are compared too. */
public class Suites {
    static int size;

    public static class Outcomes {
        @Rule public TestName name = new TestName();

        @Test public void knowsItsName() { assertThat(name.getMethodName(), is("knowsItsName")); }
        @Test public void failsAComparison() { assertEquals("a long text", "a short text"); }
        @Test public void failsOnNull() { System.getProperty("absent").length(); }
        @Test(expected = ArithmeticException.class) public void dividesByZero() { size /= size - size; }
        @Test(timeout = 50) public void runsOutOfTime() throws InterruptedException { Thread.sleep(600_000); }
        @Test public void assumesWrongly() { assumeTrue(false); }
        @Ignore @Test public void isIgnored() {}
    }

    @RunWith(Parameterized.class)
    public static class Squares {
        @Parameterized.Parameter public int root;

        @Parameterized.Parameters(name = "{0}")
        public static Object[] roots() { return IntStream.range(0, 3 * size).boxed().toArray(); }

        @Test public void haveRoots() { assertEquals(root, BigInteger.valueOf(root).pow(2).sqrt().intValue()); }
    }

    @RunWith(Theories.class)
    public static class Division {
        @DataPoints public static int[] values = {Integer.MIN_VALUE, -7, -1, 0, 1, 2, 9, Integer.MAX_VALUE};

        @Theory
        public void leavesARemainder(int a, int b) {
            assumeTrue(b != 0);
            assertEquals(a, a / b * b + a % b);
        }
    }

    public static void main(String[] arguments) {
        size = Integer.parseInt(arguments[0]);
        Result result = JUnitCore.runClasses(Outcomes.class, Squares.class, Division.class);
        System.out.println(result.getRunCount() + " run, " + result.getIgnoreCount() + " ignored");
        result.getFailures().forEach(failure -> System.out.println(failure + "\n" + failure.getTrimmedTrace().lines()
            .filter(line -> line.contains("Suites") && !line.contains("runsOutOfTime")).toList()));
    }
}
