/* A bench whose bundle files are in memory, and whose certificates are real. */
#pragma once

#include "net/authority.h"
#include "support/bench.h"

struct folder {
    struct custodian custodian;
    struct authority *authority;
    struct bench *bench;
    json_t *files; /* bundle names to their text */
    int writes, drops;
    bool read_only;
};

/* Freed when the test ends. */
struct folder *folder_start(const char *scenario);

/* Adds roots to a file, as a user would from outside. */
void folder_append(struct folder *folder, const char *name, unsigned roots);
