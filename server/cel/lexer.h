/* Cutting an expression into tokens. */
#pragma once

#include "cel/tree.h"

enum cel_token_type {
    TOKEN_END, /* also once there is an error */
    TOKEN_SYMBOL,
    TOKEN_WORD,
    TOKEN_LITERAL,
};

struct cel_token {
    enum cel_token_type type;
    size_t offset, length;
    /* An int is in `natural`, since whether it fits depends on a sign before it. */
    struct cel_value value;
};

/* The first token at or after this offset of the program's source. */
struct cel_token cel_scan(struct cel_program *program, size_t offset);
