/* What the referee tells your bot. You need not change this file. */
#ifndef PROTOCOL_H
#define PROTOCOL_H

#include <stdbool.h>

#define MAX_SIDE 64

typedef struct {
    int row, col;
} Move;

typedef struct {
    int rows, cols, connect;
    bool gravity;
    int me, opponent;
    int cells[MAX_SIDE][MAX_SIDE];
    Move legal[MAX_SIDE * MAX_SIDE];
    int legal_count;
    Move moves[MAX_SIDE * MAX_SIDE]; /* every move so far */
    int move_count;
    bool exact;
    int players;
    double (*total_time_left)(void); /* the seconds until you lose on time, counting a clock or a bank */
} Board;

/* Answers the referee until it has no more to ask. */
int run(Move (*choose_move)(Board *board, double (*time_left)(void)));

#endif
