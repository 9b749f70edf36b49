import java.util.List;
import java.util.Random;

/** The position in which you are to move. */
public final class Turn {
    static long deadline;

    public int me;
    public int opponent;
    public List<Json> legal;
    /** Every move so far. */
    public List<Json> moves;
    public Json view;
    public Json options;
    public Random random;

    /** Returns the seconds until you lose on time, counting a clock or a bank. */
    public double totalTimeLeft() {
        return (deadline - System.nanoTime()) / 1e9;
    }
}
