/* Talks to the referee. You need not change this file. */
#include "protocol.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static double deadline, total_deadline;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static double time_left(void) {
    return deadline - now();
}

static double total_time_left(void) {
    return total_deadline - now();
}

/* The number after a key, which is given with its quotes. */
static int number(const char *json, const char *key) {
    return atoi(strstr(json, key) + strlen(key) + 1);
}

static int read_moves(const char *json, const char *key, Move *moves) {
    const char *at = strstr(json, key);
    int count = 0;
    while (*(at = strpbrk(at + 1, "{]")) == '{') {
        moves[count++] = (Move){number(at, "\"row\""), number(at, "\"col\"")};
    }
    return count;
}

static void read_board(const char *turn, Board *board) {
    board->rows = number(turn, "\"rows\"");
    board->cols = number(turn, "\"cols\"");
    board->connect = number(turn, "\"connect\"");
    board->gravity = strstr(turn, "\"gravity\":true") != NULL;
    board->exact = strstr(turn, "\"exact\":true") != NULL;
    board->players = strstr(turn, "\"players\"") ? number(turn, "\"players\"") : 2;
    board->total_time_left = total_time_left;
    board->me = number(turn, "\"you\"");
    board->opponent = board->me % board->players + 1;
    board->legal_count = read_moves(turn, "\"legal\"", board->legal);
    board->move_count = read_moves(turn, "\"moves\"", board->moves);
    memset(board->cells, 0, sizeof board->cells);
    const char *at = strstr(turn, "\"board\"");
    for (int cell = 0; cell < board->rows * board->cols; cell++) {
        at = strpbrk(at + 1, "01234");
        board->cells[cell / board->cols][cell % board->cols] = *at - '0';
    }
}

int run(Move (*choose_move)(Board *board, double (*time_left)(void))) {
    static char line[1 << 18];
    static Board board;
    /* Answers keep the real output to themselves, so that printf cannot disturb them. */
    FILE *answers = fdopen(dup(1), "w");
    dup2(2, 1);
    setvbuf(stdout, NULL, _IONBF, 0);
    while (fgets(line, sizeof line, stdin)) {
        if (strstr(line, "\"type\":\"start\"")) {
            if (!strstr(line, "\"game\":\"connect-n\"")) {
                fputs("This bot plays Connect-N. For chess: referee new --game chess\n", stderr);
                return 1;
            }
            srand(number(line, "\"seed\""));
            fputs("{\"ready\":true}\n", answers);
        } else if (strstr(line, "\"type\":\"turn\"")) {
            deadline = now() + number(line, "\"time_ms\"") / 1e3;
            const char *total = strstr(line, "\"time_left_ms\"") ? "\"time_left_ms\"" : "\"time_ms\"";
            total_deadline = now() + number(line, total) / 1e3;
            read_board(line, &board);
            Move move = choose_move(&board, time_left);
            fprintf(answers, "{\"row\":%d,\"col\":%d,\"ply\":%d}\n", move.row, move.col,
                    number(line, "\"ply\""));
        }
        fflush(answers);
    }
    return 0;
}
