/* The part of JSON Schema that has no references and no conditions, compiled for quick checks. */
#pragma once

#include "base/node.h"
#include "base/regex.h"

/* Bits of `types`. */
enum {
    JSONSCHEMA_OBJECT = 1 << 0,
    JSONSCHEMA_ARRAY = 1 << 1,
    JSONSCHEMA_STRING = 1 << 2,
    JSONSCHEMA_INTEGER = 1 << 3,
    JSONSCHEMA_NUMBER = 1 << 4,
    JSONSCHEMA_BOOLEAN = 1 << 5,
    JSONSCHEMA_NULL = 1 << 6,
};

/* The keywords whose rules a check reads as they are. */
enum jsonschema_keyword {
    KEYWORD_TYPE,
    KEYWORD_CONST,
    KEYWORD_ENUM,
    KEYWORD_MINIMUM,
    KEYWORD_MAXIMUM,
    KEYWORD_EXCLUSIVE_MINIMUM,
    KEYWORD_EXCLUSIVE_MAXIMUM,
    KEYWORD_MULTIPLE_OF,
    KEYWORD_MIN_LENGTH,
    KEYWORD_MAX_LENGTH,
    KEYWORD_MIN_ITEMS,
    KEYWORD_MAX_ITEMS,
    KEYWORD_MIN_PROPERTIES,
    KEYWORD_MAX_PROPERTIES,
    KEYWORD_PATTERN,
    KEYWORD_FORMAT,
    KEYWORD_UNIQUE_ITEMS,
    KEYWORD_REQUIRED,
    KEYWORD_PROPERTIES,
    KEYWORD_ADDITIONAL_PROPERTIES,
    KEYWORD_ITEMS,
    KEYWORD_NOT,
    KEYWORD_ALL_OF,
    KEYWORD_ANY_OF,
    KEYWORD_ONE_OF,
    KEYWORD_COUNT,
};

/* Subschemas: those of `properties` in the order of their names, others as they were written. */
struct jsonschema_list {
    struct jsonschema *schemas;
    size_t count;
};

/* Borrows from `source`. A malformed keyword constrains nothing. */
struct jsonschema {
    json_t *source;
    const char *name; /* of a property */
    const struct jsonschema_dialect *dialect;
    json_t *rules[KEYWORD_COUNT];
    unsigned types; /* 0 allows all */
    struct regex *pattern;
    struct jsonschema_list properties, all_of, any_of, one_of;
    struct jsonschema *additional, *items, *negated;

    /* These are left to a dialect. */
    bool is_nullable;
    bool (*has_format)(const char *text);
    json_t *item_keys; /* the names of the members that pair a list's old and new items */
    void *extension;
};

struct jsonschema_dialect {
    enum regex_syntax syntax;
    /* A real is never an integer, an integer is held to bounds and factors without their
     * fractions, no enum allows null, and combinations ignore it. */
    bool is_kubernetes;
    /* Both are optional. The first sees each schema after its subschemas. */
    void (*extend)(struct jsonschema *schema);
    void (*release)(void *extension);
};

extern const struct jsonschema_dialect jsonschema_standard;

/* For jsonschema_free. `source` must outlive the result; NULL gives NULL. */
struct jsonschema *jsonschema_compile(json_t *source, const struct jsonschema_dialect *dialect);
void jsonschema_free(struct jsonschema *schema);

/* The named property's schema, or NULL. */
const struct jsonschema *jsonschema_property(const struct jsonschema *schema, const char *name);

/* The same, or else the schema of additional properties. */
const struct jsonschema *jsonschema_member(const struct jsonschema *schema, const char *name);

/* As a schema spells it. */
const char *jsonschema_keyword_name(enum jsonschema_keyword keyword);

/* Reports a keyword that is malformed, or that would constrain values but is not implemented. The
 * message for the latter ends in `advice`. */
void jsonschema_vet(const struct node *schema, const char *advice, struct problem *problem);
