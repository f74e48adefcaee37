/* The formats that the strings of a custom resource can be held to. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef bool format_test(const char *text);

/* NULL for a format that the real server does not check. Dashes in the name do not count. */
format_test *format_named(const char *name);

/* Reads the format "duration": Go's "1h30m", or counts with units such as "2 days". */
bool format_read_duration(const char *text, int64_t *nanoseconds);
