/* What lists, watches and deletions of a collection share: which objects they are about. */
#pragma once

#include "apis/k8s/request.h"

struct filter {
    const struct resource *resource;
    json_t *labels, *fields; /* requirements, or NULL */
    char *prefix;            /* of the addresses */
    char *only;              /* the one address that can match, or NULL */
};

/* Stored objects, in the order of their addresses. A zeroed one is empty. */
struct selection {
    const struct record **records;
    size_t count, capacity;
    size_t limit; /* set by the caller; 0 is none */
    bool is_cut;  /* the limit left something out */
};

/* Checks the call's list options too. The filter must be freed even after a refusal. */
json_t *filter_read(struct filter *filter, const struct call *call);
void filter_free(struct filter *filter);

bool filter_admits(const struct filter *filter, json_t *object);

/* Replaces the selection with what the view sees beyond the address `after`, which may be "". */
void filter_select(const struct filter *filter, struct view *view,
                   const struct collection *collection, const char *after,
                   struct selection *selection);

/* The same from the start, and of one moment: if a change is hidden, so are all later ones, as far
 * back as the collection keeps them. Returns the revision that the selection stands for. */
uint64_t filter_select_consistent(const struct filter *filter, struct view *view,
                                  const struct collection *collection, struct selection *selection);

/* Reads the resourceVersion parameter, and refuses one that is malformed or yet to come. */
json_t *read_version_option(const struct call *call, uint64_t *revision);
