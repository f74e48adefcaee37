/* Numbers and commands as a reader wants them. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"

/* "1 run", "2 runs". */
void words_add_count(struct buffer *out, int64_t count, const char *noun);

/* "3 ms", "1.5 s", "2 min 5 s". */
void words_add_duration(struct buffer *out, int64_t milliseconds);

/* An array of strings, with spaces between. */
void words_add_command(struct buffer *out, json_t *command);
