/* The mistakes that make clients fail. A cause is one mistake with one kind of consequence, so that
 * it makes one bug report. */
#pragma once

#include "explore/fault.h"
#include "explore/judge/judge.h"

struct mistake {
    const char *name;
    const char *title; /* a sentence */
};

/* Mistakes lie in one array, in the order of how ordinary their faults are. */
const struct mistake *mistake_of(enum family family, const struct judgement *judgement);

/* The caller frees it. */
char *mistake_cause_name(const struct mistake *mistake, enum outcome outcome);

/* The other way round; NULL if there is no such cause. */
const struct mistake *mistake_of_cause(const char *name, enum outcome outcome);
