/* The command line that repeats one run. */
#pragma once

#include "cli/cli.h"

/* Appends it, quoted for a shell, with the seed pinned. It leaves out --repeat and the options that
 * only write reports. */
void replay_write(const struct options *options, const char *scenario_name, uint64_t seed,
                  struct buffer *out);

/* Appends only the options that shape a run, each after a space. The seed is not among them. */
void replay_add_options(const struct options *options, struct buffer *out);

/* Appends one word, quoted for a shell if it needs that. */
void replay_add_word(const char *word, struct buffer *out);
