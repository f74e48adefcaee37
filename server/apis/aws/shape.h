/* An operation's parameters, described as a table, and the checks that follow from it. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

struct aws_kind;

enum {
    /* For a text whose field sets no maximum. */
    FIELD_MAX_LENGTH = 2048
};

enum field_type {
    FIELD_TEXT,
    FIELD_ARN, /* text, for which a scenario may write the resource's name */
    FIELD_INTEGER,
    FIELD_BOOLEAN,
    FIELD_STRUCTURE,
};

struct pattern {
    const char *expression; /* as AWS quotes it */
    bool (*fits)(const char *text);
};

/* A table of fields ends in one without a name. */
struct field {
    const char *name;
    enum field_type type;
    bool required;
    size_t list;      /* if not 0, the field is a list of at most this many values of its type */
    bool filled;      /* the list may not be empty */
    int64_t min, max; /* of an integer, or of a text's length in characters */
    const char *const *choices;
    const struct pattern *pattern;
    const struct field *members;
    const struct aws_kind *kind; /* of the resource that the text names */
    bool literal;                /* the id of an EC2 resource that was not made here will do */
    bool unsupported; /* of EC2: a call that has it is refused, since ignoring it would mislead */
    /* Of an EC2 resource that the text is the id of, but that the call does not concern. */
    const struct aws_kind *refers;
};

/* Gives numbers, booleans and empty lists their types, and drops the members that `fields` lacks,
 * as AWS ignores them. Returns NULL, or AWS's words for the first violation, to be freed. */
char *aws_shape_check(const struct field *fields, json_t *params);

/* Passes `visit` each text in checked parameters that names a resource, until it returns false.
 * `nested` is true below the top level. Returns false if it was stopped. */
typedef bool aws_shape_visitor(void *context, const struct field *field, const char *text,
                               bool nested);
bool aws_shape_each_resource(const struct field *fields, json_t *params, aws_shape_visitor *visit,
                             void *context);

/* The position of the first item of a list that has `text` under `key`, or the list's size. */
size_t aws_find_item(json_t *items, const char *key, const char *text);
