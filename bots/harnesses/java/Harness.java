/**
 * Joins a student's code to the referee. Change start to fit your skeleton.
 *
 * <p>As it stands, each student hands in a Player.java such as this:
 *
 * <pre>{@code
 * public class Player {
 *     public int[] chooseMove(int[][] board, int me) {
 *         for (int row = board.length - 1; row >= 0; row--) {
 *             for (int col = 0; col < board[row].length; col++) {
 *                 if (board[row][col] == 0) {
 *                     return new int[] {row, col};
 *                 }
 *             }
 *         }
 *         return null;
 *     }
 * }
 * }</pre>
 */
public final class Harness {
    private Harness() {}

    /**
     * Makes the student's player for a new game, and returns what plays each turn.
     *
     * <pre>{@code
     * game.me, game.opponent   from 1 to game.players; player 1 moves first
     * game.rows, game.cols, game.connect, game.gravity, game.exact, game.seconds
     * turn.board[row][col]     0 if empty, else the player; row 0 is the top
     * turn.legal, turn.moves   lists of {row, col}; any other kind of move is only in turn.message
     * turn.timeLeft()          the seconds left for this move
     * turn.totalTimeLeft()     all the time left, with any clock or bank
     * turn.message             the referee's whole message, as chess needs
     * game.options             in a course's own game, the options that were set
     *
     * A move is new int[] {row, col}, a column under gravity, or a Map that is sent as JSON.
     * In a course's own game, the view's fields are in turn.message, and its "board" is turn.board.
     * For moves of another kind, write as in:
     *     return turn -> java.util.Map.of("take", HarnessSupport.call(player, "take", turn.message.get("stones")));
     *
     * For a class of any name that extends or implements your type, other than your samples:
     *     Strategy player = HarnessSupport.make(HarnessSupport.findClass(Strategy.class, "Sample"), game.me);
     * For a search that keeps its best move in an AtomicInteger until the time is up:
     *     return turn -> turn.bestSoFar(() -> player.think(turn.board, best), best::get);
     * }</pre>
     */
    static HarnessSupport.Play start(HarnessSupport.Game game) throws Exception {
        Object player = HarnessSupport.make(HarnessSupport.load("Player"));
        return turn -> HarnessSupport.call(player, "chooseMove", turn.board, game.me);
    }

    public static void main(String[] args) {
        HarnessSupport.run(Harness::start);
    }
}
