/* The two time formats of Kubernetes objects: RFC 3339 to the second, and to the microsecond. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"

struct instant {
    int64_t seconds; /* since 1970 */
    int micros;
};

/* If the text is no such time, appends the real server's reason to `error` unless that is NULL. */
bool instant_parse(const char *text, bool micro, struct instant *instant, struct buffer *error);

/* A new string in UTC; JSON null for the start of year 1, which means unset; NULL outside the years
 * 0 to 9999. */
json_t *instant_to_json(struct instant instant, bool micro);
