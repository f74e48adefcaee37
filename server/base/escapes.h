/* Terminal escape sequences (ECMA-48), such as colours and links, in what a program prints. */
#pragma once

#include "base/buffer.h"

/* Where a stream stands. It starts zeroed. */
enum escape_state {
    ESCAPE_NONE,
    ESCAPE_STARTED,
    ESCAPE_CONTROL_SEQUENCE,
    ESCAPE_STRING,
};

/* Takes the next byte of a stream. False if it is text, and true if it belongs to a sequence. */
bool escapes_skip(enum escape_state *state, char byte);

/* A copy of the text without its sequences, for the caller to free. */
char *escapes_strip(const char *text);
