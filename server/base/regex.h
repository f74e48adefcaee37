/* Regular expressions on UTF-8 text, with a limit on the work that a search may take. */
#pragma once

#include "base/buffer.h"

enum regex_syntax {
    REGEX_ECMASCRIPT, /* as in JSON Schema */
    REGEX_GO,         /* as in Kubernetes: no lookaround and no back references */
};

enum regex_result { REGEX_NO_MATCH, REGEX_MATCH, REGEX_TOO_COSTLY };

/* A search and, after a match, where that lies. */
struct regex_search {
    const char *text;
    size_t length;
    size_t from; /* 0, or a character's start in a text that has been searched from 0 */
    size_t start, end;
    size_t steps; /* grows by the work done */
};

/* For regex_free. NULL for a malformed pattern, with the reason added to `error` unless that is
 * NULL. For REGEX_GO the reason is in Go's words. */
struct regex *regex_compile(const char *pattern, enum regex_syntax syntax, struct buffer *error);

/* Accepts NULL. */
void regex_free(struct regex *regex);

enum regex_result regex_search(struct regex *regex, struct regex_search *search);

/* For a pattern of our own, in Go's syntax, which is compiled into `*cache` on first use. */
bool regex_matches_fixed(struct regex **cache, const char *pattern, const char *text);
