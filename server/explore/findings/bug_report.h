/* The report on one cause, in Markdown, for the client's bug tracker. */
#pragma once

#include "base/buffer.h"

/* Appends the report on a cause of the summary. `scenario` is the text of the cause's first
 * finding. The outputs are what the command printed in that finding's run and in the second run
 * after it, or "". */
void bug_report_write(json_t *summary, json_t *cause, const char *scenario, const char *output,
                      const char *second_output, struct buffer *out);
