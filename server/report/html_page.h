/* The frame that Raceway's pages share. A page is one file, and loads nothing. */
#pragma once

#include "base/buffer.h"

struct html_page {
    const char *title;          /* text */
    const char *style;          /* added to the common one */
    const char *const *scripts; /* ends in NULL; they share one scope */
    bool polls;                 /* it may send requests to where it came from */
};

/* Appends the page, around a body that is markup already. */
void html_page_write(const struct html_page *page, const char *body, struct buffer *out);
