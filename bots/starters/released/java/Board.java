import java.util.List;
import java.util.Random;

/** The position in which you are to move. */
public final class Board {
    public int rows;
    public int cols;
    public int connect;
    public boolean gravity;
    public int me;
    public int opponent;
    public int[][] cells;
    public List<Move> legal;
    /** Every move so far. */
    public List<Move> moves;
    public Random random;
}
