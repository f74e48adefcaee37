/* Creates one binding for each namespace, however often the list names it. */
#include <stdbool.h>
#include <string.h>

#include "release.h"

static bool is_listed_earlier(size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (strcmp(release_watched_namespaces[i], release_watched_namespaces[index]) == 0)
            return true;
    return false;
}

int main(void)
{
    release_create_operator();
    for (size_t i = 0; release_watched_namespaces[i] != NULL; i++)
        if (!is_listed_earlier(i))
            release_create_binding(release_watched_namespaces[i]);
    return 0;
}
