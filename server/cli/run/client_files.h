/* The files that lead clients to a server, such as env and kubeconfig. With --dir they go into a
 * folder of the user's. Both functions complain and return false on failure. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* Whether each key of `names` is absent from the folder, or is a file that Raceway wrote. Those
 * that are keys of `written` are: this process wrote them. */
bool client_files_may_replace(const char *folder, json_t *names, json_t *written);

/* `files` holds texts by name. A name may have folders, and a script becomes executable. */
bool client_files_write(const char *folder, json_t *files);
