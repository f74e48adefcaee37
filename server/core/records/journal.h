/* The most recent calls, in the order they were answered. No body ever reaches it. */
#pragma once

#include "base/fifo.h"
#include "core/call.h"

enum {
    JOURNAL_MAX_LINES = 100000,
    JOURNAL_MAX_BYTES = 64 << 20, /* of text, which only very long lines come to */
    JOURNAL_MAX_TEXT = 512,       /* longer names are cut short */
};

/* The owner zeroes it and sets `apis`. */
struct journal {
    const struct api *const *apis; /* whose calls it holds; borrowed */
    struct fifo lines;
    struct journal_line **ring;
    uint64_t *seq_by_number; /* a ring too */
    uint64_t last_seq, dropped;
    size_t bytes;
    /* By rule, the line of the first call that it changed. These are never dropped. */
    json_t *first_by_rule;
};

/* Each text is a glob, or NULL for anything. */
struct journal_filter {
    const char *call, *object, *caller, *fault, *status;
    uint64_t after_seq;
};

/* Takes over `extra`, an object of further fields, or NULL. Returns the line's `seq`. A
 * "duplicate_of" in it is a call's number, and readers get that call's `seq` in its place. */
uint64_t journal_add(struct journal *journal, const struct call *call, json_t *extra);

/* The `seq` of the call with this number; 0 if it has no line yet, or no longer. */
uint64_t journal_seq_of(const struct journal *journal, uint64_t number);

/* Makes a line a rule's first, unless it has one. journal_add does so for the rules it names. */
void journal_mark_first(struct journal *journal, const char *rule_name, uint64_t seq);

/* A new object of a line's fields, or NULL if there is no such line, or no longer. */
json_t *journal_get(const struct journal *journal, uint64_t seq);

/* Parts of a line that cost nothing to get. Its `extra` is borrowed, and may be NULL. */
uint64_t journal_number(const struct journal *journal, uint64_t seq);
int journal_status(const struct journal *journal, uint64_t seq);
json_t *journal_extra(const struct journal *journal, uint64_t seq);

/* Of a line's `actions` or `stale`, the first that is this rule's, or NULL. */
json_t *journal_record_of(json_t *records, const char *rule_name);

/* A new object of the fields that journal_add would give the call now, with no `seq`. */
json_t *journal_preview(const struct journal *journal, const struct call *call, json_t *extra);

uint64_t journal_dropped(const struct journal *journal);

/* Roughly the length of what journal_write would append. */
size_t journal_size(const struct journal *journal, const struct journal_filter *filter);

/* Appends JSON Lines, starting with {"dropped": N} if lines that were asked for are gone. */
void journal_write(const struct journal *journal, const struct journal_filter *filter,
                   struct buffer *out);

void journal_free(struct journal *journal);

/* A new string fit to publish: UTF-8, and no longer than JOURNAL_MAX_TEXT. */
json_t *journal_text(const char *text);
