import java.util.List;
import java.util.function.DoubleSupplier;

/** Your bot. Change chooseMove, and leave the other files as they are. */
public class Bot {
    /**
     * Returns the move to play, as in new Move("e2", "e4"). Capturing the king wins.
     *
     * <pre>
     * board.cells[row][col]   '.' or one of PNBRQK for White and pnbrqk for Black;
     *                         row 0 is rank 8, and col 0 is file a
     * board.at("e2")          the same, by the square's name
     * board.white             whether White is to move, which here means you
     * board.legal()           every move of the side to move, each with its from and to
     * board.after(move)       a new board, with the other side to move
     * board.random            random numbers that are the same when a game is repeated
     * timeLeft.getAsDouble()  the seconds left for this move; stop with a fifth to spare
     * board.totalTimeLeft()   all the time left, with any clock or bank
     * </pre>
     */
    static Move chooseMove(Board board, DoubleSupplier timeLeft) {
        List<Move> legal = board.legal();
        return legal.get(board.random.nextInt(legal.size()));
    }

    public static void main(String[] args) throws Exception {
        Protocol.run(Bot::chooseMove);
    }
}
