/* Lists that come in pages, in name order. A marker holds the last name sent, so a client that
 * pages while others write misses nothing that stayed, and sees nothing twice. */
#pragma once

#include "apis/aws/service.h"

#define PAGE_FIELDS                                                                                \
    {"Marker"},                                                                                    \
    {                                                                                              \
        "PageSize", FIELD_INTEGER, .min = 1, .max = AWS_MAX_PAGE_SIZE                              \
    }

struct aws_page {
    const char *after; /* only names above this belong on the page */
    json_t *items;
    struct buffer xml; /* in the place of `items`, for a caller that has them as XML */

    struct call *call;
    size_t size, count;
    const char *last;
    bool overflows;
    struct buffer marker;
};

/* Refuses a marker that this operation did not make. Unless it does, page_reply must follow. */
bool aws_page_open(struct aws_page *page, struct call *call);

/* Asks for room for the item of this name, which the caller then appends to `items`. The name is
 * borrowed until page_reply. */
bool aws_page_admit(struct aws_page *page, const char *name);

/* Answers with the items under `key`, and frees what the page holds. */
void aws_page_reply(struct aws_page *page, const char *key);
