/* Your bot. Change choose_move, and leave protocol.c and protocol.h as they are. */
#include <stdio.h>
#include <stdlib.h>

#include "protocol.h"

/*
 * Returns the move to play, as in (Move){row, col}.
 *
 * board->cells[row][col]    0 if empty, else board->me or board->opponent; row 0 is the top
 * board->rows, board->cols  the size of the board
 * board->connect            how many in a row win
 * board->exact              whether a longer line does not win
 * board->players            2, 3 or 4; the opponent is then the next in order
 * board->gravity            whether stones fall to the last row
 * board->legal              the board->legal_count moves that you may play
 * time_left()               the seconds left for this move; stop with a fifth to spare
 * board->total_time_left()  all the time left, with any clock or bank
 */
static Move choose_move(Board *board, double (*time_left)(void)) {
    printf("%d moves to choose from, %.2f s left\n", board->legal_count, time_left());
    return board->legal[rand() % board->legal_count];
}

int main(void) {
    return run(choose_move);
}
