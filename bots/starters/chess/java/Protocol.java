import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.DoubleSupplier;

/** Talks to the referee. You need not change this file. */
public final class Protocol {
    private Protocol() {}

    /** Answers the referee until it has no more to ask. */
    public static void run(BiFunction<Board, DoubleSupplier, Move> chooseMove) throws IOException {
        // Answers keep the real output to themselves, so that printing cannot disturb them.
        PrintStream answers = System.out;
        System.setOut(System.err);
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        Random random = new Random();
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            long received = System.nanoTime();
            if (line.contains("\"type\":\"start\"")) {
                if (!line.contains("\"game\":\"chess\"")) {
                    System.err.println("This bot plays chess. Add --game chess to the command.");
                    System.exit(1);
                }
                random.setSeed(number(line, "seed"));
                answers.println("{\"ready\":true}");
            } else if (line.contains("\"type\":\"turn\"")) {
                double limit = number(line, "time_ms") / 1e3;
                String total = line.contains("\"time_left_ms\":") ? "time_left_ms" : "time_ms";
                Board.deadline = received + number(line, total) * 1_000_000L;
                DoubleSupplier timeLeft = () -> limit - (System.nanoTime() - received) / 1e9;
                Move move = chooseMove.apply(board(line, random), timeLeft);
                if (move == null) {
                    System.err.println("chooseMove returned null. Return a move even when all moves lose.");
                    System.exit(1);
                }
                int ply = number(line, "ply");
                answers.println("{\"from\":\"" + move.from + "\",\"to\":\"" + move.to + "\",\"ply\":" + ply + "}");
            }
            answers.flush();
        }
    }

    private static Board board(String turn, Random random) {
        char[][] cells = new char[8][8];
        int at = after(turn, "board");
        for (int square = 0; square < 64; square++) {
            at = turn.indexOf('"', at) + 3;
            cells[square / 8][square % 8] = turn.charAt(at - 2);
        }
        return new Board(cells, number(turn, "you") == 1, random);
    }

    private static int number(String json, String key) {
        int value = 0;
        for (int at = after(json, key); at < json.length() && Character.isDigit(json.charAt(at)); at++) {
            value = 10 * value + json.charAt(at) - '0';
        }
        return value;
    }

    private static int after(String json, String key) {
        return json.indexOf("\"" + key + "\":") + key.length() + 3;
    }
}
