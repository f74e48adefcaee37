/* A YAML (or JSON) document as a tree that remembers where each value stood. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "base/alloc.h"

/* Text copied from a web page often has these in place of spaces. */
#define NO_BREAK_SPACE "\xc2\xa0"

enum node_type {
    NODE_SCALAR,
    NODE_SEQUENCE,
    NODE_MAPPING,
};

struct node {
    enum node_type type;
    int line;   /* from 1; in a mapping, the line of the key */
    char *key;  /* in a mapping */
    char *text; /* of a scalar */
    bool plain; /* an unquoted scalar, which may be a number, a boolean or null */
    struct node *first, *last, *next;
};

/* The first thing found wrong with a document. Later ones are dropped, so readers can carry on
 * with a default and check once at the end. A zeroed problem is none. */
struct problem {
    char *message;    /* freed by the problem's owner */
    int line;         /* 0 if no line is to blame */
    const char *file; /* borrowed; NULL unless the line is in a further file, such as a manifest */
};

/* Declares `child` and visits each member or item of `parent`, which may be NULL. */
#define NODE_EACH(child, parent)                                                                   \
    for (const struct node *(child) = (parent) != NULL ? (parent)->first : NULL; (child) != NULL;  \
         (child) = (child)->next)

/* Blames `node`, which may be NULL. Always returns false. */
bool problem_at(struct problem *problem, const struct node *node, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Reads one document, with aliases and merge keys expanded; an empty one is a null scalar.
 * Returns NULL and a problem for bad syntax, repeated keys, or too much nesting or expansion. */
struct node *node_parse(const char *text, size_t length, struct problem *problem);

/* The same for any number of documents: a list of those that are not empty. */
struct node *node_parse_all(const char *text, size_t length, struct problem *problem);

/* Makes `child` the last member or item of `parent`, which takes it over. */
void node_append(struct node *parent, struct node *child);

void node_free(struct node *node);

/* True for NULL too. */
bool node_is_null(const struct node *node);

/* A new value, with plain scalars typed as YAML 1.2 does. NULL gives NULL. */
json_t *node_to_json(const struct node *node);
