/* Field errors at the place that a walk has reached. */
#pragma once

#include "apis/k8s/status.h"
#include "jsonschema/place.h"

enum cause_type {
    CAUSE_INVALID,
    CAUSE_TYPE_INVALID,
    CAUSE_DUPLICATE,
    CAUSE_UNSUPPORTED,
    CAUSE_TOO_MANY,
    /* These show no value. */
    CAUSE_TOO_LONG,
    CAUSE_REQUIRED,
    CAUSE_FORBIDDEN,
};

/* Appends a cause, unless it is there already. `value` is borrowed, and NULL is null. The detail
 * may be empty. */
void report_at(json_t *causes, const struct json_place *place, enum cause_type type,
               const json_t *value, const char *detail, ...) PRINTF_LIKE(5, 6);

#define report_required(causes, place, ...)                                                        \
    report_at(causes, place, CAUSE_REQUIRED, NULL, __VA_ARGS__)
#define report_forbidden(causes, place, ...)                                                       \
    report_at(causes, place, CAUSE_FORBIDDEN, NULL, __VA_ARGS__)
#define report_invalid(causes, place, ...) report_at(causes, place, CAUSE_INVALID, __VA_ARGS__)

/* The same for a value that is text. */
void report_text_at(json_t *causes, const struct json_place *place, enum cause_type type,
                    const char *value, const char *detail);

/* Reports a value that is there and is none of the choices, which end in NULL. */
void report_unless_among(json_t *causes, const struct json_place *place, const json_t *value,
                         const char *const *choices);

/* Reports a text that is there and is no DNS label. A kind may have capitals. */
void report_bad_label(json_t *causes, const struct json_place *place, const json_t *value,
                      bool is_kind);

void report_too_many(json_t *causes, const struct json_place *place, size_t count, json_int_t most);

/* Whether the causes hold one that keeps the real server from evaluating CEL rules. */
bool causes_block_rules(json_t *causes);
