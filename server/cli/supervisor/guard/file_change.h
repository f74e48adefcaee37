/* What a guarded process is about to do to a plain file. */
#pragma once

enum file_change_kind {
    FILE_EDIT,  /* open it for reading and writing, with what it holds */
    FILE_WRITE, /* open it for writing in any other way, or truncate it */
    FILE_REMOVE,
    FILE_RENAME, /* put `source` in its place */
};

/* Both paths are absolute and free of links. The files need not exist. */
struct file_change {
    enum file_change_kind kind;
    char *path;
    char *source; /* NULL unless a plain file is being renamed */
};
