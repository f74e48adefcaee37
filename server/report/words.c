#include "report/words.h"

#include <inttypes.h>

void words_add_count(struct buffer *out, int64_t count, const char *noun)
{
    buffer_printf(out, "%" PRId64 " %s%s", count, noun, count == 1 ? "" : "s");
}

static void add_two_units(struct buffer *out, int64_t amount, const char *large, const char *small)
{
    buffer_printf(out, "%" PRId64 " %s", amount / 60, large);
    if (amount % 60 != 0)
        buffer_printf(out, " %" PRId64 " %s", amount % 60, small);
}

void words_add_duration(struct buffer *out, int64_t milliseconds)
{
    int64_t tenths = (milliseconds + 50) / 100, seconds = (milliseconds + 500) / 1000;
    if (milliseconds < 1000)
        buffer_printf(out, "%" PRId64 " ms", milliseconds);
    else if (tenths < 600)
        buffer_printf(out, "%g s", (double)tenths / 10);
    else if (seconds < 3600)
        add_two_units(out, seconds, "min", "s");
    else
        add_two_units(out, (seconds + 30) / 60, "h", "min");
}

void words_add_command(struct buffer *out, json_t *command)
{
    for (size_t i = 0; i < json_array_size(command); i++)
        buffer_printf(out, "%s%s", i > 0 ? " " : "", json_string_value(json_array_get(command, i)));
}
