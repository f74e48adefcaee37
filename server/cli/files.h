/* Files and folders. Failures return false or NULL, with errno set. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "base/buffer.h"

/* Appends the file, which may be a pipe. EFBIG if it has more than `limit` bytes. */
bool file_read(const char *path, size_t limit, struct buffer *out);

/* Replaces FOLDER/NAME in one step, so that no reader sees half of it. */
bool file_write(const char *folder, const char *name, const char *data, size_t length, mode_t mode);

/* Whether it is a plain file, and no link, that holds this text. Raceway knows the files that it
 * wrote by such marks, and removes or replaces no others. */
bool file_has_mark(const char *path, const char *mark);

/* Whether nothing is there, or a file with the mark. */
bool file_is_replaceable(const char *path, const char *mark);

/* The file's SHA-256 in hexadecimal, for the caller to free. */
char *file_checksum(const char *path);

/* With any missing parents. */
bool folder_make(const char *path);

/* The absolute path of a new, private folder, for the caller to free. */
char *folder_make_temporary(void);

/* Whether the absolute path is the folder or lies below it. Both must be free of links. */
bool folder_contains(const char *folder, const char *path);

/* With all it holds, read-only parts included. Follows no link. */
void folder_remove(const char *path);

/* A new array of the paths in `folder` that fit a glob, in which braces work too. */
json_t *folder_find(const char *folder, const char *pattern);

/* As realpath for an absolute path, but its last part may be absent, and is kept if it is a link.
 */
char *path_locate(const char *path);
