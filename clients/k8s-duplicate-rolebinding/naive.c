/* Creates one binding for each entry of the list, as Helm 3 does with the naive chart. */
#include <stddef.h>

#include "release.h"

int main(void)
{
    release_create_operator();
    for (size_t i = 0; release_watched_namespaces[i] != NULL; i++)
        release_create_binding(release_watched_namespaces[i]);
    return 0;
}
