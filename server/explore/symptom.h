/* What a command printed about its failure. It may hold secrets, so it is shown and never stored.
 */
#pragma once

/* The first line of `output` that speaks of an error and is unlike any in `clean_output`, else the
 * last such line whatever it says, else "". The caller frees it. */
char *symptom_find(const char *output, const char *clean_output);

/* The line without what differs from object to object: paths, quotations, numbers, and the resource
 * that a generic `operation` is about. The caller frees it. */
char *symptom_blur(const char *line, const char *operation);
