import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.DoubleSupplier;

/** Talks to the referee. You need not change this file. */
public final class Protocol {
    private static final Set<String> NOT_IN_VIEW =
        Set.of("type", "rules", "you", "ply", "time_ms", "time_left_ms", "seed", "moves", "legal");

    private Protocol() {}

    /** Answers the referee until it has no more to ask. */
    public static void run(BiFunction<Turn, DoubleSupplier, Json> chooseMove) throws IOException {
        // Answers keep the real output to themselves, so that printing cannot disturb them.
        PrintStream answers = new PrintStream(System.out, false, StandardCharsets.UTF_8);
        System.setOut(System.err);
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        Random random = new Random();
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            long received = System.nanoTime();
            Json message = Json.parse(line);
            String type = message.get("type").asString();
            if (type.equals("start")) {
                random.setSeed(message.get("seed").asLong());
                answers.println("{\"ready\":true}");
            } else if (type.equals("turn")) {
                double limit = message.get("time_ms").asDouble() / 1e3;
                String total = message.has("time_left_ms") ? "time_left_ms" : "time_ms";
                Turn.deadline = received + message.get(total).asLong() * 1_000_000L;
                DoubleSupplier timeLeft = () -> limit - (System.nanoTime() - received) / 1e9;
                Json move = chooseMove.apply(turn(message, random), timeLeft);
                answers.println(reply(move, message.get("ply").asInt()));
            }
            answers.flush();
        }
    }

    private static Turn turn(Json message, Random random) {
        Turn turn = new Turn();
        Json rules = message.get("rules");
        turn.me = message.get("you").asInt();
        turn.opponent = 3 - turn.me;
        turn.legal = message.get("legal").asList();
        turn.moves = message.get("moves").asList();
        turn.view = message.without(NOT_IN_VIEW);
        turn.options = rules.has("options") ? rules.get("options") : Json.parse("{}");
        turn.random = random;
        return turn;
    }

    private static String reply(Json move, int ply) {
        if (move == null) {
            System.err.println("chooseMove returned null. Return a move even when all moves lose.");
            System.exit(1);
        }
        if (!move.isObject() || move.size() == 0) {
            System.err.println("chooseMove returned " + move + ". Return one of turn.legal.");
            System.exit(1);
        }
        // The first use of + on strings takes long enough to matter on a fast clock.
        String text = move.toString();
        return new StringBuilder("{\"ply\":").append(ply).append(',').append(text, 1, text.length()).toString();
    }
}
