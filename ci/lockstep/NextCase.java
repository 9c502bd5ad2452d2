/** Shows in the VM's trace where one case ends and the next begins. */
final class NextCase {
    private NextCase() {}

    static void begins() {}
}
