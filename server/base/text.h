/* Small operations on NUL-terminated text. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"

/* False if either is NULL. */
static inline bool text_is(const char *text, const char *other)
{
    return text != NULL && other != NULL && strcmp(text, other) == 0;
}

/* What follows `prefix` in `text`, or NULL if `text` is NULL or starts otherwise. */
static inline const char *text_after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return text != NULL && strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

bool text_ends_with(const char *text, const char *suffix);

/* Whether `text` is one of `words`, which end in NULL. */
bool text_is_among(const char *text, const char *const *words);

/* The length of UTF-8 text in code points. */
size_t text_characters(const char *text);

/* The length in bytes of as many whole UTF-8 characters as fit in `limit` bytes. */
size_t text_length_within(const char *text, size_t limit);

/* A copy in lower case, for the caller to free. */
char *text_lower(const char *text);

/* True if all of `text` is a decimal integer that fits. */
bool text_to_integer(const char *text, int64_t *number);

/* Reads "500ms", "1.5 s", "1h30m", "2 minutes" or "0". A bare number is ambiguous, so false. */
bool text_to_duration(const char *text, int64_t *milliseconds);

/* How many single-character edits lie between the two, letter case aside. */
size_t text_distance(const char *text, const char *other);

/* The closest of an array of strings, borrowed from it; NULL if it is empty. */
const char *text_nearest(const char *text, json_t *candidates);

/* The same, but NULL unless it is so close that the user may have meant it. */
const char *text_suggest(const char *text, json_t *candidates);

/* Appends text for a terminal: control characters become \xNN, except line feeds if `lines`, and
 * those that turn the direction of writing \uNNNN. */
void text_add_printable(struct buffer *out, const char *text, bool lines);

/* Appends text as one word for a shell. */
void text_add_quoted(struct buffer *out, const char *text);

void base64_encode(struct buffer *out, const void *data, size_t length);

/* False, with `out` as it was, unless `text` is padded standard base64. */
bool base64_decode(struct buffer *out, const char *text);

enum { TIME_TEXT_SIZE = 48 };

/* Writes RFC 3339 in UTC, with 0 to 6 `digits` of the second's fraction, and returns `out`. */
char *text_from_time(int64_t microseconds, int digits, char out[TIME_TEXT_SIZE]);
