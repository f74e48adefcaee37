/* Looks for a text in terminal output as a reader would: whatever its colours, its line wraps and
 * the bars that Terraform draws beside an error. Memory stays bounded however much is fed. */
#pragma once

#include <stdbool.h>

#include "base/terminal_codes.h"

/* A zeroed search, once it has been started. */
struct output_search {
    struct buffer wanted, recent;
    enum terminal_code_state escape;
    bool found;
};

/* False if the text holds nothing to look for. Free the search in any case. */
bool output_search_start(struct output_search *search, const char *text);
void output_search_feed(struct output_search *search, const char *data, size_t length);
void output_search_free(struct output_search *search);
