#include "cli/supervisor/output_search.h"

#include <ctype.h>

#define BAR "\xe2\x94\x82" /* U+2502 */

static void add_visible(struct output_search *search, struct buffer *out, const char *data,
                        size_t length)
{
    const size_t bar = strlen(BAR);
    for (size_t i = 0; i < length; i++) {
        if (terminal_codes_skip(&search->escape, data[i]) || isspace((unsigned char)data[i]))
            continue;
        buffer_append(out, &data[i], 1);
        if (out->length >= bar && memcmp(out->data + out->length - bar, BAR, bar) == 0)
            buffer_truncate(out, out->length - bar);
    }
}

bool output_search_start(struct output_search *search, const char *text)
{
    *search = (struct output_search){0};
    add_visible(search, &search->wanted, text, strlen(text));
    search->escape = ESCAPE_NONE;
    return search->wanted.length > 0;
}

void output_search_feed(struct output_search *search, const char *data, size_t length)
{
    struct buffer *recent = &search->recent, *wanted = &search->wanted;
    if (search->found)
        return;
    add_visible(search, recent, data, length);
    search->found =
        memmem(buffer_text(recent), recent->length, wanted->data, wanted->length) != NULL;
    size_t kept = wanted->length + strlen(BAR);
    if (recent->length > kept)
        buffer_drop_front(recent, recent->length - kept);
}

void output_search_free(struct output_search *search)
{
    buffer_free(&search->wanted);
    buffer_free(&search->recent);
}
