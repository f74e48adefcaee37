/* Values, and the run that owns their memory and counts their cost. Values are immutable. Those
 * that come from JSON borrow it, and convert their parts only when these are used. */
#pragma once

#include <stdint.h>

#include "cel/type.h"

struct cel_value {
    enum cel_kind kind;
    const struct cel_type *type; /* of an opaque value, or of a container that came from JSON */
    json_t *json;                /* of the latter, unless it has `items` */
    union {
        bool boolean;
        int64_t integer; /* also a duration's nanoseconds, and a timestamp's seconds since 1970 */
        uint64_t natural;
        double real;
        /* With a NUL after it. Also a type's name, an error's message, and an opaque value's bytes,
         * of which the first `size` decide its equality. */
        const char *text;
        /* A map has a key and a value for each entry, and an optional has one item or none. */
        struct cel_value *items;
    };
    union {
        size_t size; /* in bytes, items or entries */
        struct {
            int32_t nanoseconds, zone_seconds; /* of a timestamp */
        };
    };
};

/* Work is counted in ticks, so that memory and comparisons, which are free in Go's units, have a
 * small price too. A byte of memory is one tick. */
enum { CEL_TICKS_PER_COST = 100 };

/* One evaluation. Start with the limit alone, and end with cel_pool_free. */
struct cel_run {
    uint64_t cost_limit;
    uint64_t ticks;
    /* What the evaluation met and Raceway lacks. If the result is an error, it is then unknown. */
    const char *unsupported;
    struct cel_pool pool;
    size_t depth;
};

static inline bool cel_is_exhausted(const struct cel_run *run)
{
    return run->ticks > run->cost_limit * CEL_TICKS_PER_COST;
}

/* False once the run is exhausted. From then on, results mean nothing and are thrown away. */
static inline bool cel_spend(struct cel_run *run, uint64_t ticks)
{
    run->ticks += ticks;
    return !cel_is_exhausted(run);
}

/* Goes a level down in a value, unless that exhausts the run. The caller then lowers `depth`. */
bool cel_descend(struct cel_run *run);

#define CEL_VALUE(kind, member, value) ((struct cel_value){kind, .member = (value)})
#define cel_bool(value) CEL_VALUE(CEL_BOOL, boolean, value)
#define cel_int(value) CEL_VALUE(CEL_INT, integer, value)
#define cel_uint(value) CEL_VALUE(CEL_UINT, natural, value)
#define cel_double(value) CEL_VALUE(CEL_DOUBLE, real, value)
#define cel_duration(value) CEL_VALUE(CEL_DURATION, integer, value)
#define cel_empty(kind) ((struct cel_value){kind})
#define cel_no_overload() CEL_VALUE(CEL_ERROR, text, "no such overload")

/* A string, bytes or an opaque value: a copy of the data. */
struct cel_value cel_text(struct cel_run *run, enum cel_kind kind, const void *data, size_t length);
struct cel_value cel_opaque(struct cel_run *run, const struct cel_type *type, const void *data,
                            size_t length);

/* Builds a text in a buffer, which cel_finish_text frees. */
void cel_append(struct cel_run *run, struct buffer *out, const void *data, size_t length);
struct cel_value cel_finish_text(struct cel_run *run, enum cel_kind kind, struct buffer *out);

/* Each builds on cel_empty. cel_put does not look for the key. */
void cel_push(struct cel_run *run, struct cel_value *list, struct cel_value item);
void cel_put(struct cel_run *run, struct cel_value *map, struct cel_value key,
             struct cel_value value);

/* An optional that holds the value. An error stays an error. */
struct cel_value cel_some(struct cel_run *run, struct cel_value value);

struct cel_value cel_error(struct cel_run *run, const char *format, ...) PRINTF_LIKE(2, 3);

/* The error for something that Raceway lacks. `what` must outlive the run. */
struct cel_value cel_unsupported(struct cel_run *run, const char *what);

/* `json` may be NULL, which is null or an empty optional. */
struct cel_value cel_from_json(struct cel_run *run, json_t *json, const struct cel_type *type);

/* The index must be in the list. */
struct cel_value cel_item(struct cel_run *run, const struct cel_value *list, size_t index);

/* Whether the map has the key. If so, sets `*value`. A field counts as absent if it is null, or
 * if its object's type does not declare it. */
bool cel_find(struct cel_run *run, const struct cel_value *map, const struct cel_value *key,
              struct cel_value *value);

/* Goes through a map, or through a list, whose keys are its indexes. Start with `of` alone. */
struct cel_cursor {
    const struct cel_value *of;
    struct cel_value key, value;
    size_t count;
    void *member;
};

bool cel_next(struct cel_run *run, struct cel_cursor *cursor);

bool cel_equal(struct cel_run *run, const struct cel_value *value, const struct cel_value *other);
bool cel_contains(struct cel_run *run, const struct cel_value *list, const struct cel_value *item);

/* The int -1, 0 or 1, or an error for values that have no order. */
struct cel_value cel_compare(struct cel_run *run, const struct cel_value *value,
                             const struct cel_value *other);

/* What type() calls it. */
const char *cel_type_name(const struct cel_value *value);
