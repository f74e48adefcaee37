/* Names that a client makes up anew for each run stand for one another. An object's symbol is its
 * key with the name as a glob: the name itself if every clean run used it, else the part that stays
 * the same, as in "k8s.roles test-*". */
#pragma once

#include "core/traits.h"
#include "explore/evidence.h"

/* The owner zeroes it and sets `apis`. */
struct symbols {
    const struct api *const *apis; /* borrowed */
    json_t *known;                 /* key to symbol */
    json_t *patterns;              /* the symbols of made-up names */
};

/* Starts afresh from the evidence of two or more clean runs. */
void symbols_learn(struct symbols *symbols, struct evidence *const *runs, size_t count);

/* Borrowed until the symbols are learnt again. */
const char *symbols_of(const struct symbols *symbols, const char *key);

bool symbol_is_made_up(const char *symbol);

/* Appends its name as a reader wants it, with no escapes. */
void symbol_add_name(struct buffer *out, const char *symbol);

/* A sentence that starts with a symbol or a kind in words, as "Target group web", and goes on with
 * a space and `rest`. The caller frees it. */
char *symbol_sentence(const struct symbols *symbols, const char *symbol, const char *rest);

/* A new value for the `object` key of a matcher. */
json_t *symbol_as_object(const char *symbol);

void symbols_free(struct symbols *symbols);
