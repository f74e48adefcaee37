/* ${...} in what a scenario sends or answers: ${object.name}, ${object.namespace},
 * ${request.PATH}, and the variables that clients get. Other ${...} text stays as it is, since a
 * ConfigMap may well hold a shell script. */
#pragma once

#include "core/services.h"

/* The owner zeroes it and sets the first three fields, which are borrowed. */
struct placeholders {
    const struct services *services;
    const struct call *call; /* the client's; NULL in `given` */
    const char *object_name; /* that the rule matched; "" in `given` */

    json_t *object, *variables; /* each made when it is first needed */
    char *missing;              /* the first path at which the request has nothing, or NULL */
};

/* Refuses a misspelt ${object...} anywhere in the node, and any at all unless `has_object`. */
void placeholders_check(const struct node *node, bool has_object, struct problem *problem);

/* A new value with each string filled in. A placeholder that stands alone keeps its type. */
json_t *placeholders_fill(struct placeholders *placeholders, json_t *value);

/* Appends a value to the text around it, as buffer_add and the functions of base/escape.h do. */
typedef void placeholder_writer(struct buffer *out, const char *value);

void placeholders_fill_text(struct placeholders *placeholders, const char *text,
                            placeholder_writer *write, struct buffer *out);

void placeholders_free(struct placeholders *placeholders);
