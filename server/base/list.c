#include "base/list.h"

void list_append(struct list *list, struct link *link)
{
    *link = (struct link){.previous = list->last};
    *(list->last != NULL ? &list->last->next : &list->first) = link;
    list->last = link;
    list->count++;
}

void list_remove(struct list *list, struct link *link)
{
    *(link->previous != NULL ? &link->previous->next : &list->first) = link->next;
    *(link->next != NULL ? &link->next->previous : &list->last) = link->previous;
    list->count--;
}
