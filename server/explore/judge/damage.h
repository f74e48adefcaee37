/* The harm that a run has done. A difference counts only where all clean runs agree. */
#pragma once

#include "explore/judge/baseline.h"

enum damage_type {
    DAMAGE_LEAK,
    DAMAGE_GAP,
    DAMAGE_DIFFERS,
    DAMAGE_UNMET,
    DAMAGE_REPEAT,
    DAMAGE_BREACH,
    DAMAGE_ORPHAN,
    DAMAGE_TYPES,
};

/* One word for each. */
extern const char *const damage_type_names[DAMAGE_TYPES];

struct damage {
    struct link link;
    enum damage_type type;
    char *symbol;        /* of the object that it concerns, or "" */
    char *text;          /* a sentence */
    json_t *expectation; /* one that this run fails and a clean run meets, or NULL */
};

/* Each appends to `damage`.
 *
 * A client may rightly answer a fault by starting over, or by going on under another name. That
 * excuses some damage only if the fault was `alone` in the run. Otherwise it could hide the damage
 * of another fault. */

/* The command has passed, so the run should end as a clean one does. */
void damage_after_success(const struct baseline *baseline, const struct evidence *run, bool alone,
                          struct list *damage);

/* The command may have stopped halfway, so only what no clean run has at any time is damage. */
void damage_after_failure(const struct baseline *baseline, const struct evidence *run, bool alone,
                          struct list *damage);

/* The command has failed, and its second run has passed. */
void damage_after_second_run(const struct baseline *baseline, const struct evidence *run,
                             struct list *damage);

void damage_free_all(struct list *damage);
