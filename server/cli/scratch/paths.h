/* The paths that decide what a scratch copy holds. Results are for the caller to free. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* The way from a folder to a path, such as "../data". Both are absolute and free of links. */
char *scratch_relative_path(const char *folder, const char *path);

/* Where a link leads, as an absolute path, even if nothing is there. NULL if it cannot be read. */
char *scratch_link_target(const char *link);

/* Whether one of the globs of --exclude covers the absolute path. */
bool scratch_is_excluded(json_t *globs, const char *origin, const char *path);

/* Whether the paths with ".." in a file of this name are followed. */
bool scratch_is_configuration(const char *name);

/* Appends to `paths` each path with ".." in the text, put after `folder`. They need not exist. */
void scratch_find_references(const char *folder, const char *text, json_t *paths);
