import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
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
                if (!line.contains("\"game\":\"connect-n\"")) {
                    System.err.println("This bot plays Connect-N. For chess: referee new --game chess");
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
                answers.println("{\"row\":" + move.row + ",\"col\":" + move.col + ",\"ply\":" + ply + "}");
            }
            answers.flush();
        }
    }

    private static Board board(String turn, Random random) {
        Board board = new Board();
        board.rows = number(turn, "rows");
        board.cols = number(turn, "cols");
        board.connect = number(turn, "connect");
        board.gravity = turn.contains("\"gravity\":true");
        board.exact = turn.contains("\"exact\":true");
        board.players = turn.contains("\"players\":") ? number(turn, "players") : 2;
        board.me = number(turn, "you");
        board.opponent = board.me % board.players + 1;
        board.legal = moves(turn, "legal");
        board.moves = moves(turn, "moves");
        board.random = random;
        board.cells = new int[board.rows][board.cols];
        for (int at = after(turn, "board"), cell = 0; cell < board.rows * board.cols; at++) {
            if (Character.isDigit(turn.charAt(at))) {
                board.cells[cell / board.cols][cell % board.cols] = turn.charAt(at) - '0';
                cell++;
            }
        }
        return board;
    }

    private static List<Move> moves(String turn, String key) {
        int start = after(turn, key);
        List<Move> moves = new ArrayList<>();
        for (String entry : turn.substring(start, turn.indexOf(']', start)).split("}")) {
            if (entry.contains("{")) {
                moves.add(new Move(number(entry, "row"), number(entry, "col")));
            }
        }
        return moves;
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
