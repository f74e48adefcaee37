/* Terminal escape sequences (ECMA-48), such as colours and links, in what a program prints. */
#pragma once

#include "base/buffer.h"

/* Where a stream stands. It starts zeroed. */
enum terminal_code_state {
    ESCAPE_NONE,
    ESCAPE_STARTED,
    ESCAPE_CONTROL_SEQUENCE,
    ESCAPE_STRING,
};

/* Takes the next byte of a stream. False if it is text, and true if it belongs to a sequence. */
bool terminal_codes_skip(enum terminal_code_state *state, char byte);

/* A copy of the text without its sequences, for the caller to free. */
char *terminal_codes_strip(const char *text);
