/* Plays the first legal move. */
#include <stdio.h>
#include <string.h>

int main(void) {
    static char line[1 << 18];
    while (fgets(line, sizeof line, stdin)) {
        const char *legal = strstr(line, "\"legal\":[");
        if (strstr(line, "\"start\"")) {
            puts("{\"ready\":true}");
        } else if (legal) {
            printf("%.*s}\n", (int)strcspn(legal + 9, "}"), legal + 9);
        }
        fflush(stdout);
    }
    return 0;
}
