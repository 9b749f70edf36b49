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
     * board.exact             whether a longer line does not win
     * board.players           2, 3 or 4; the opponent is then the next in order
     * board.gravity           whether stones fall to the last row
     * board.legal             every move that you may play
     * board.random            random numbers that are the same when a game is repeated
     * timeLeft.getAsDouble()  the seconds left for this move; stop with a fifth to spare
     * board.totalTimeLeft()   all the time left, with any clock or bank
     * </pre>
     */
    static Move chooseMove(Board board, DoubleSupplier timeLeft) {
        return board.legal.get(board.random.nextInt(board.legal.size()));
    }

    public static void main(String[] args) throws Exception {
        Protocol.run(Bot::chooseMove);
    }
}
