/* A harness whose bundle files are in memory, and whose certificates are real. */
#pragma once

#include "net/authority.h"
#include "support/harness.h"

struct folder {
    struct tls_io tls_io;
    struct authority *authority;
    struct harness *harness;
    json_t *files; /* bundle names to their text */
    int writes, drops;
    bool read_only;
};

/* Freed when the test ends. */
struct folder *folder_start(const char *scenario);

/* Adds roots to a file, as a user would from outside. */
void folder_append(struct folder *folder, const char *name, unsigned roots);
