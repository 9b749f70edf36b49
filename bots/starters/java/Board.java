import java.util.List;
import java.util.Random;

/** The position in which you are to move. */
public final class Board {
    static long deadline;

    public int rows;
    public int cols;
    public int connect;
    public boolean gravity;
    public boolean exact;
    public int players;
    public int me;
    public int opponent;
    public int[][] cells;
    public List<Move> legal;
    /** Every move so far. */
    public List<Move> moves;
    public Random random;

    /** Returns the seconds until you lose on time, counting a clock or a bank. */
    public double totalTimeLeft() {
        return (deadline - System.nanoTime()) / 1e9;
    }
}
