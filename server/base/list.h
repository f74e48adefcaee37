/* An intrusive doubly linked list. A zeroed list is empty; it never owns its items. */
#pragma once

#include <stddef.h>

struct link {
    struct link *previous, *next;
};

struct list {
    struct link *first, *last;
    size_t count;
};

#define CONTAINER(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

static inline void *list_item(struct link *link, size_t offset)
{
    return link != NULL ? (char *)link - offset : NULL;
}

/* The item that holds a link in its member named `link`, or NULL for no link. */
#define LIST_ITEM(pointer, type) ((type *)list_item(pointer, offsetof(type, link)))

/* Declares `item` and visits each in order. The body may remove that item, and no other. */
#define LIST_EACH(type, item, list)                                                                \
    for (__typeof__(type) *(item) = LIST_ITEM((list)->first, type), *item##_next;                  \
         (item) != NULL && (item##_next = LIST_ITEM((item)->link.next, type), 1);                  \
         (item) = item##_next)

void list_append(struct list *list, struct link *link);
void list_remove(struct list *list, struct link *link);
