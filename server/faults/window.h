/* A window is how long an action lasts: for some calls, for some time, until an event, or for ever.
 */
#pragma once

#include "core/stale_window.h"
#include "faults/matcher.h"

#define WINDOW_KEYS "calls", "for", "until", "limit"

/* In wall time, so that nothing hangs for ever. */
enum {
    WINDOW_DEFAULT_LIMIT_MS = 5 * 60 * 1000,
    WINDOW_NO_LIMIT = -1,
};

enum window_type {
    WINDOW_NONE,
    WINDOW_CALLS,
    WINDOW_FOR,
    WINDOW_UNTIL_CALL,
    WINDOW_UNTIL_SIGNAL,
    WINDOW_FOREVER,
};

/* A window as its rule describes it, and the ones now open. Each rule has one. */
struct window_plan {
    enum window_type type;
    int64_t calls, duration_ms;
    int64_t limit_ms; /* 0 if none is given; WINDOW_NO_LIMIT for `forever` */
    struct matcher until;
    bool until_answered;
    bool counts_past; /* `past: true` */
    char *signal;

    struct list open;
    struct map open_by_object; /* to lists of struct window_entry, for `object: same` */
    struct map happened;       /* calls that met `until`: by object key for `object: same`, or "" */
    uint64_t limits_expired;
    bool expired_in_vain; /* a limit ran out on a window whose event had already happened */
};

/* Embedded in what it times. */
struct window {
    struct link link;
    struct window_plan *plan;
    struct world *world;
    /* Runs once, in a step of its own, after the window has let go of everything. */
    void (*on_close)(struct window *window);
    bool started, closing;
    bool already_happened; /* a call met `until` before the window started */
    uint64_t opener;
    int64_t calls_left;
    uint64_t last_counted;
    struct timer timer;
    struct stale_window counter;
    struct window_entry *entries;
};

/* Whether the node is the word `forever`. */
bool window_is_forever(const struct node *node);

/* Whether the node is text that means a window, as in `hold: 2s` and `hold: forever`. */
bool window_is_short_form(const struct node *node);

/* Reads the window keys of a mapping whose keys the caller has checked. */
void window_plan_read(struct window_plan *plan, const struct node *node,
                      struct rule_reader *reader);

/* The same where a window is required. */
void window_plan_require(struct window_plan *plan, const struct node *node,
                         struct rule_reader *reader);

/* Whether a window that this call opened now would be over at once, because of `past: true`. */
bool window_plan_is_past(const struct window_plan *plan, const struct call *opener);

/* Appends what its windows wait for, as in "the signal go". `object` is the name that
 * `object: same` stands for, or NULL. */
void window_plan_describe(const struct window_plan *plan, const char *object, struct buffer *out);

/* Its windows must have closed. */
void window_plan_free(struct window_plan *plan);

/* Readies a zeroed window on behalf of `opener`. It is open from now, but only window_close can end
 * it until it is started. */
void window_open(struct window *window, struct window_plan *plan, const struct call *opener,
                 void (*on_close)(struct window *));

/* Starts its clock or count. `current` is the call now running, which cannot end it. */
void window_start(struct window *window, const struct call *current);

/* Opens and starts a window that counts the calls that consult the opener's objects. */
void window_begin(struct window *window, struct window_plan *plan, const struct call *opener,
                  void (*on_close)(struct window *));

/* Counts a call, once however often it asks. False if the window no longer includes it. */
bool window_count(struct window *window, const struct call *call);

/* Closes it as soon as the current step is over. */
void window_close(struct window *window);

/* Events that may close a plan's open windows. window_plan_signal returns how many it closed. */
void window_plan_see_call(struct window_plan *plan, const struct call *call,
                          enum repetition repetition, bool answered);
size_t window_plan_signal(struct window_plan *plan, const char *name);
void window_plan_close_all(struct window_plan *plan);
