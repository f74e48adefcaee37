/* Finding a scenario's text, and reporting what is wrong with it. */
#pragma once

#include "base/buffer.h"
#include "base/node.h"

/* Appends the file of that name or, failing that, the built-in scenario. NULL gives an empty one.
 * Complains and returns false if there is neither. */
bool source_read(const char *name, struct buffer *text);

/* The built-in scenario's text; complains and returns NULL if there is none. */
const char *source_builtin(const char *name, const char *what);

/* Complains as FILE:LINE: MESSAGE, and frees the message. */
void source_report(const char *name, struct problem *problem);
