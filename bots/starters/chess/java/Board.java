import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A position of king-capture chess, which has no castling, en passant, promotion or check. */
public final class Board {
    /** Four straight steps, four diagonal ones, and the knight's eight. */
    private static final int[][] STEPS = {
        {0, 1}, {1, 0}, {0, -1}, {-1, 0}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1},
        {1, 2}, {2, 1}, {-1, 2}, {-2, 1}, {1, -2}, {2, -1}, {-1, -2}, {-2, -1},
    };
    private static final String[] NAMES = new String[64];

    static {
        for (int square = 0; square < 64; square++) {
            NAMES[square] = new String(new char[] {(char) ('a' + square % 8), (char) ('8' - square / 8)});
        }
    }

    static long deadline;

    public final char[][] cells;
    public final boolean white;
    public final Random random;

    public Board(char[][] cells, boolean white, Random random) {
        this.cells = cells;
        this.white = white;
        this.random = random;
    }

    /** The seconds until you lose on time, counting a clock or a bank. */
    public double totalTimeLeft() {
        return (deadline - System.nanoTime()) / 1e9;
    }

    /** The letter on a square such as "e2", or '.' if it is empty. */
    public char at(String square) {
        return cells['8' - square.charAt(1)][square.charAt(0) - 'a'];
    }

    /** The board after a legal move. */
    public Board after(Move move) {
        char[][] next = new char[8][];
        for (int row = 0; row < 8; row++) {
            next[row] = cells[row].clone();
        }
        next['8' - move.to.charAt(1)][move.to.charAt(0) - 'a'] = at(move.from);
        next['8' - move.from.charAt(1)][move.from.charAt(0) - 'a'] = '.';
        return new Board(next, !white, random);
    }

    /** The moves of the side to move. It has none if its king has been captured. */
    public List<Move> legal() {
        List<Move> moves = new ArrayList<>();
        boolean hasKing = false;
        for (int row = 0; row < 8; row++) {
            for (int col = 0; col < 8; col++) {
                char kind = isEmpty(row, col) || isEnemy(row, col) ? '.' : Character.toLowerCase(cells[row][col]);
                hasKing |= kind == 'k';
                if (kind == 'p') {
                    addPawnMoves(row, col, moves);
                } else if (kind != '.') {
                    addMoves(kind, row, col, moves);
                }
            }
        }
        return hasKing ? moves : new ArrayList<>();
    }

    private void addMoves(char kind, int row, int col, List<Move> moves) {
        int first = kind == 'n' ? 8 : kind == 'b' ? 4 : 0;
        int end = kind == 'n' ? 16 : kind == 'r' ? 4 : 8;
        for (int step = first; step < end; step++) {
            int r = row;
            int c = col;
            do {
                r += STEPS[step][0];
                c += STEPS[step][1];
                if (isEmpty(r, c) || isEnemy(r, c)) {
                    moves.add(move(row, col, r, c));
                }
            } while (isEmpty(r, c) && kind != 'n' && kind != 'k');
        }
    }

    private void addPawnMoves(int row, int col, List<Move> moves) {
        int down = white ? -1 : 1;
        if (isEmpty(row + down, col)) {
            moves.add(move(row, col, row + down, col));
            if (row == (white ? 6 : 1) && isEmpty(row + 2 * down, col)) {
                moves.add(move(row, col, row + 2 * down, col));
            }
        }
        for (int side = col - 1; side <= col + 1; side += 2) {
            if (isEnemy(row + down, side)) {
                moves.add(move(row, col, row + down, side));
            }
        }
    }

    private static Move move(int row, int col, int toRow, int toCol) {
        return new Move(NAMES[8 * row + col], NAMES[8 * toRow + toCol]);
    }

    private static boolean isOnBoard(int row, int col) {
        return row >= 0 && row < 8 && col >= 0 && col < 8;
    }

    private boolean isEmpty(int row, int col) {
        return isOnBoard(row, col) && cells[row][col] == '.';
    }

    private boolean isEnemy(int row, int col) {
        return isOnBoard(row, col) && cells[row][col] != '.' && Character.isUpperCase(cells[row][col]) != white;
    }
}
