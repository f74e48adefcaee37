/* Reads the files and folders that --apply names. */
#pragma once

#include <jansson.h>

/* A new object of paths and texts. Complains and returns NULL if something cannot be read. */
json_t *manifest_files_read(json_t *paths);
