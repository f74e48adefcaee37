/* The most recent calls, in the order they were answered. No body ever reaches it. */
#pragma once

#include "core/call.h"

enum {
    JOURNAL_MAX_LINES = 100000,
    JOURNAL_MAX_TEXT = 512, /* longer names are cut short */
};

/* A zeroed journal is empty. */
struct journal {
    struct journal_line **ring;
    uint64_t last_seq;
};

/* Each text is a glob, or NULL for anything. */
struct journal_filter {
    const char *call, *object, *caller, *fault, *status;
    uint64_t after_seq;
};

/* Takes over `extra`, an object of further fields, or NULL. Returns the line's `seq`. */
uint64_t journal_add(struct journal *journal, const struct call *call, json_t *extra);

uint64_t journal_dropped(const struct journal *journal);

/* Appends JSON Lines, starting with {"dropped": N} if lines that were asked for are gone. */
void journal_write(const struct journal *journal, const struct journal_filter *filter,
                   struct buffer *out);

void journal_free(struct journal *journal);

/* A new string fit to publish: UTF-8, and no longer than JOURNAL_MAX_TEXT. */
json_t *journal_text(const char *text);
