/* moto, the AWS emulator that Raceway can start as its upstream. */
#pragma once

#include "core/upstream.h"

enum { MOTO_RESET_STEPS = 2 };

extern const struct upstream_program moto_program;

/* Where to post, for each step, so that moto starts empty and draws its ids from the seed. The
 * caller frees it. */
char *moto_reset_target(size_t step, uint64_t seed);
