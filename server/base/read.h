/* Typed reading of what users write in a scenario. Keys and fixed words ignore letter case.
 * A NULL or null node gives the default; a wrong one gives the default and a located problem. */
#pragma once

#include <stdint.h>

#include "base/node.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The member of a mapping, or NULL. */
const struct node *node_get(const struct node *mapping, const char *key);

/* Checks for a mapping with no keys but these. */
bool read_keys(const struct node *node, const char *const *keys, struct problem *problem);

/* The node if it is a list, else NULL; made for NODE_EACH. */
const struct node *read_list(const struct node *node, struct problem *problem);

/* The member, which must be there. */
const struct node *read_required(const struct node *mapping, const char *key,
                                 struct problem *problem);

/* Borrowed from the node; the default is NULL. */
const char *read_text(const struct node *node, struct problem *problem);

/* A new array of strings from one text or a list of them; the default is NULL. */
json_t *read_texts(const struct node *node, struct problem *problem);

bool read_bool(const struct node *node, bool absent, struct problem *problem);
int64_t read_integer(const struct node *node, int64_t min, int64_t max, int64_t absent,
                     struct problem *problem);

/* In milliseconds. */
int64_t read_duration(const struct node *node, int64_t absent, struct problem *problem);

/* The index of the node's text among `words`. */
int read_word(const struct node *node, const char *const *words, int absent,
              struct problem *problem);

/* Reports `name` as an unknown `what`, and suggests a `known` string if one is close.
 * Returns false. */
bool problem_unknown(struct problem *problem, const struct node *node, const char *what,
                     const char *name, json_t *known);
