/* Validating a typed object by tables of rules. A site is a place in the object, and a rule says
 * what must hold for one field below a site.
 *
 * Each `path` is dotted and starts at the site; "" is the site itself. Nothing here owns a value.
 */
#pragma once

#include "apis/k8s/kind.h"
#include "base/read.h"
#include "base/text.h"
#include "base/value.h"

struct site {
    const struct site *parent; /* NULL for the object itself */
    const char *name;          /* NULL for an item of a list */
    size_t index;
    bool is_entry; /* of a map, so that its name stands in brackets */
    json_t *value; /* NULL if it is unset */
    const struct write *write;
    json_t *causes;
};

enum field_rule_flag {
    RULE_REQUIRED = 1 << 0, /* may be neither unset nor empty */
    RULE_IF_UNSET = 1 << 1, /* the rest holds for an unset field too, as for an empty one */
    RULE_IMMUTABLE = 1 << 2,
    RULE_FORBIDDEN = 1 << 3,
};

/* Every part that is set must hold. Tables of these end in a zeroed row. */
struct field_rule {
    const char *path; /* with "[]" at its end, the rule is for each item of the list */
    unsigned flags;
    void (*check)(const struct site *at);
    const struct field_rule *members;
    const char *const *values; /* those that are supported, ending in NULL */
    int64_t least, most;       /* of a number, unless both are 0 */
    size_t max_size;           /* of a text, a list or a map */
    const char *unique;        /* the path in each item at which no value may be repeated */
    const char *detail;        /* for a required or forbidden field */
    const char *shown_as;      /* where the real server's errors use another name than `path` */
    const char *rival_name;    /* the same for a second member of a union */
};

#define RULES(...) ((const struct field_rule[]){__VA_ARGS__, {0}})
#define MEMBERS(...) .members = RULES(__VA_ARGS__)
#define ONE_OF(...) .values = WORDS(__VA_ARGS__)
#define BETWEEN(low, high) .least = (low), .most = (high)

/* Appends to `causes` what the write's object does against the rules. */
void site_validate(const struct write *write, const struct field_rule *rules, json_t *causes);

void site_check(const struct site *at, const struct field_rule *rules);

/* Exactly one of the rules' fields must be set, and only that one is checked. `noun` is for the
 * errors: "volume type". */
void site_check_union(const struct site *at, const struct field_rule *rules, const char *noun);

json_t *site_value(const struct site *at, const char *path);

/* A site that lasts as long as the enclosing block: with a value of the caller's choice, at a path,
 * for an item of a list or for an entry of a map. */
#define SITE_AS(at, name, value)                                                                   \
    (&(const struct site){at, name, 0, false, value, (at)->write, (at)->causes})
#define SITE_AT(at, path) SITE_AS(at, path, site_value(at, path))
#define SITE_ITEM(at, index, value)                                                                \
    (&(const struct site){at, NULL, index, false, value, (at)->write, (at)->causes})
#define SITE_ENTRY(at, key, value)                                                                 \
    (&(const struct site){at, key, 0, true, value, (at)->write, (at)->causes})

/* Declares the site `item`, and visits each item of the list at the path. */
#define SITE_EACH(item, at, path)                                                                  \
    for (struct site item##_list = *SITE_AT(at, path),                                             \
                     item##_site = {&item##_list, .write = (at)->write, .causes = (at)->causes},   \
                     *(item) = &item##_site;                                                       \
         (item##_site.value = json_array_get(item##_list.value, item##_site.index)) != NULL;       \
         item##_site.index++)

/* The same for each entry of a map, whose key is the site's name. */
#define SITE_EACH_ENTRY(entry, at, path)                                                           \
    for (struct site entry##_map = *SITE_AT(at, path),                                             \
                     entry##_site = *SITE_ENTRY(&entry##_map, NULL, NULL),                         \
                     *(entry) = &entry##_site;                                                     \
         site_next_entry(&entry##_site);)
bool site_next_entry(struct site *entry);

bool site_has(const struct site *at, const char *path);

/* "" if it is unset. */
NEVER_NULL const char *site_text(const struct site *at, const char *path);

bool site_is(const struct site *at, const char *path, const char *text);

json_int_t site_integer(const struct site *at, const char *path);

bool site_is_true(const struct site *at, const char *path);

/* Of a text, a list or a map. */
size_t site_size(const struct site *at, const char *path);

/* How many of the paths, which end in NULL, are set. */
size_t site_count_set(const struct site *at, const char *const *paths);

/* The nearest site at or above this one that has the name. */
NEVER_NULL const struct site *site_above(const struct site *at, const char *name);

/* What an update finds at the path; NULL for a create. */
json_t *site_old_value(const struct site *at, const char *path);

/* Whether the write is an update that changes the value. */
bool site_is_changed(const struct site *at, const char *path);

/* Counts a value in `seen`, an object that the caller owns. True unless this is the first time. */
bool site_is_repeated(json_t *seen, const json_t *value);

/* Each adds a cause for the field at the path. A `detail` is a format, or NULL. */
void site_invalid(const struct site *at, const char *path, const char *detail, ...)
    PRINTF_LIKE(3, 4);
void site_required(const struct site *at, const char *path, const char *detail, ...)
    PRINTF_LIKE(3, 4);
void site_forbidden(const struct site *at, const char *path, const char *detail, ...)
    PRINTF_LIKE(3, 4);
void site_too_long(const struct site *at, size_t max_bytes);
void site_not_found(const struct site *at, const char *path);
void site_duplicate(const struct site *at, const char *path);
void site_unsupported(const struct site *at, const char *path, const char *const *values);

/* The field's whole path, for the caller to free. */
char *site_path(const struct site *at, const char *path);
