/* What a command printed about its failure. It may hold secrets. */
#pragma once

/* The first line of `output` that speaks of an error and is unlike any in `clean_output`, else the
 * last such line whatever it says, else "". The caller frees it. */
char *symptom_find(const char *output, const char *clean_output);

/* The output as plain text, from the first line that speaks of an error. If none does, its last
 * lines. The caller frees it. */
char *symptom_whole_error(const char *output);
