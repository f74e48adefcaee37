/* The scenario of a run or of a finding: the user's own, with faults and expectations added. */
#pragma once

#include "explore/fault.h"
#include "explore/judge/damage.h"

struct scenario_text {
    const struct buffer *base;    /* a valid scenario */
    const struct evidence *clean; /* for its seed and settings */
    struct fault *const *faults;
    size_t count;
    const struct list *damage; /* whose expectations to add, or NULL */
    const char *preface;       /* lines for a comment at the top, or NULL */
};

/* Returns text for the caller to free. Appends the name of each fault's rule to `rule_names` unless
 * that is NULL. */
char *scenario_text_write(const struct scenario_text *parts, json_t *rule_names);
