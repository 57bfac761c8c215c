/* A bot that speaks senet's line protocol. It plays the first move that it is offered. */
#include <stdio.h>
#include <string.h>

int main(void) {
    char line[1024];
    while (fgets(line, sizeof line, stdin)) {
        char *moves = strstr(line, " moves ");
        puts(moves ? strtok(moves + strlen(" moves "), " \n") : "ready");
        fflush(stdout);
    }
    return 0;
}
