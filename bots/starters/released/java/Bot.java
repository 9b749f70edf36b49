import java.util.function.DoubleSupplier;

/** Your bot. Change chooseMove, and leave the other files as they are. */
public class Bot {
    /**
     * Returns the move to play, as in new Move(row, col).
     *
     * <pre>
     * board.cells[row][col]   0 if empty, else board.me or board.opponent; row 0 is the top
     * board.rows, board.cols  the size of the board
     * board.connect           how many in a row win
     * board.gravity           whether stones fall to the last row
     * board.legal             every move that you may play
     * board.random            random numbers that are the same when a game is repeated
     * timeLeft.getAsDouble()  the seconds that you have left; stop with a fifth to spare
     * </pre>
     */
    static Move chooseMove(Board board, DoubleSupplier timeLeft) {
        return board.legal.get(board.random.nextInt(board.legal.size()));
    }

    public static void main(String[] args) throws Exception {
        Protocol.run(Bot::chooseMove);
    }
}
