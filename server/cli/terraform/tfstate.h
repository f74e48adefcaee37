/* Recognises Terraform state by its content, and tells real resources from Raceway's own. */
#pragma once

#include <stdbool.h>

struct tfstate {
    char *lineage; /* NULL if it has none */
    /* The address of the first resource that may be real, or NULL. In state that cannot be read,
     * anything may be. */
    char *foreign;
};

/* False, with a zeroed result, if the file is absent or holds no state. */
bool tfstate_read(const char *path, struct tfstate *state);
void tfstate_free(struct tfstate *state);

/* Some resources, such as a Helm release, do not show where they were made. A receipt beside their
 * state says that exactly this content was written in a run of Raceway's. */
void tfstate_write_receipt(const char *path);
void tfstate_remove_receipt(const char *path);
bool tfstate_has_receipt(const char *path);

/* Whether it is state with a resource that may be real, and has no receipt. */
bool tfstate_is_real(const char *path);
