/* The versioned store: collections of named JSON values, and the truth about them.
 *
 * A stored value is immutable and shared by reference: to change one, copy the parts that differ
 * and put the result. Writes always land on the truth. Reading that may be stale goes through a
 * view (view.h), and following changes goes through a feed (feed.h).
 *
 * Records, values and names borrowed from the store stay valid until the next store_publish, which
 * happens only between handlers, timers and pieces of work. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"
#include "base/list.h"
#include "base/map.h"

/* One version of one object. */
struct record {
    json_t *value;
    uint64_t revision; /* of the write that made this version */
    uint64_t born;     /* the revision that created the object */
    struct buffer text;
    int text_form;
    unsigned references;
    size_t size; /* 0 until record_size is asked */
};

struct collection {
    struct store *store;
    const char *kind;
    /* How many past changes to keep for feeds and for views of the past; its API sets this. */
    size_t history_limit;
    /* The weights of those changes together. Fewer are kept while this is past 32 MiB. */
    size_t history_bytes;
    /* Changes up to this revision are no longer kept. */
    uint64_t forgotten;
    /* The last write here: a cheap way to tell whether something derived from it still holds. */
    uint64_t revision;
    /* Open stale windows here. With none, every view sees the truth. */
    size_t stale_windows;

    struct map entries;
    json_t *deletions; /* name to count */
    json_t *sizes;     /* "" and each "NAMESPACE/" to count; NULL until store_size is asked */
    struct list history, feeds;
    struct collection *next_unpublished;
    bool unpublished;
};

/* A zeroed store is empty. */
struct store {
    uint64_t revision; /* of the last write; the next one gets this plus 1 */
    struct map collections;
    struct change *fresh; /* the writes since the last store_publish, newest first */
    struct collection *unpublished;
};

/* Every stale window must have been lifted and every feed closed. */
void store_free(struct store *store);

/* Made on first use, and as long-lived as the store. Kinds start with their API's operation prefix,
 * as in "k8s.secrets": users meet them in `leftover` expectations and in the control API. */
struct collection *store_collection(struct store *store, const char *kind);

/* A kind may end in a scope, such as a region: "KIND@SCOPE". KIND alone stands for all scopes. */
#define KIND_SCOPE_MARK "@"

static inline size_t store_unscoped_length(const char *kind)
{
    return strcspn(kind, KIND_SCOPE_MARK);
}

/* The truth, or NULL. */
const struct record *store_get(const struct collection *collection, const char *name);

/* Creates or replaces an object. Takes over the reference to `value`. */
const struct record *store_put(struct collection *collection, const char *name, json_t *value);

/* Does nothing if there is no such object. */
void store_delete(struct collection *collection, const char *name);

/* How many objects there are: all of them for "", or those of a "NAMESPACE/". */
int64_t store_size(const struct collection *collection, const char *prefix);

/* How many objects of this name have been deleted: what tells a new one from its namesakes. */
uint64_t store_generation(const struct collection *collection, const char *name);

/* Says how much memory the last write has added to the history of its collection. */
void store_weigh_last_change(struct collection *collection, size_t bytes);

/* Ends a step: feeds get the changes they may see, and versions nobody needs are dropped. */
void store_publish(struct store *store);

/* A new object of kinds, each an object of names and values: the whole truth. */
json_t *store_dump(const struct store *store);

/* Roughly the length of the JSON of all objects, and of one value. */
size_t store_dump_size(const struct store *store);
size_t record_size(const struct record *record);

/* The value as compact JSON, made once and kept until a newer version is published. */
const struct buffer *record_text(const struct record *record);

/* Room for an API's own rendering of the value, under a number other than 0. It is empty unless
 * that form was the last to be asked for. */
struct buffer *record_rendering(const struct record *record, int form);

static inline json_t *record_value(const struct record *record)
{
    return record != NULL ? record->value : NULL;
}
