/* Finding a scenario's text, and reporting what is wrong with it. */
#pragma once

#include "scenario/scenario.h"

/* For loading a scenario into a world that nothing can reach. */
extern const struct setup unreachable_setup;

/* Appends the file of that name or, failing that, the built-in scenario. NULL gives an empty one.
 * Complains and returns false if there is neither. */
bool scenario_source_read(const char *name, struct buffer *text);

/* The built-in scenario's text; complains and returns NULL if there is none. */
const char *scenario_source_builtin(const char *name, const char *what);

/* The description in a scenario's text, or "", for the caller to free. */
char *scenario_source_description(const char *text);

/* Complains as FILE:LINE: MESSAGE, and frees the message. */
void scenario_source_report(const char *name, struct problem *problem);
