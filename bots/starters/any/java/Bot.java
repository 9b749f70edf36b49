import java.util.function.DoubleSupplier;

/** Your bot. Change chooseMove, and leave the other files as they are. */
public class Bot {
    /**
     * Returns one of turn.legal. Read a move or the view as in move.get("row").asInt() or
     * turn.view.get("board").get(0).size(). Json.java lists the other methods.
     *
     * <pre>
     * turn.legal              every move that you may play
     * turn.moves              every move so far; a player may have moved twice in a row
     * turn.me, turn.opponent  1 or 2
     * turn.view               what the game tells you; System.out.println(turn.view) shows it
     * turn.options            the game's options that were set for this run
     * turn.random             random numbers that are the same when a game is repeated
     * timeLeft.getAsDouble()  the seconds left for this move; stop with a fifth to spare
     * turn.totalTimeLeft()    all the time left, with any clock or bank
     * </pre>
     */
    static Json chooseMove(Turn turn, DoubleSupplier timeLeft) {
        return turn.legal.get(turn.random.nextInt(turn.legal.size()));
    }

    public static void main(String[] args) throws Exception {
        Protocol.run(Bot::chooseMove);
    }
}
