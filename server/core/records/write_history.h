/* What clients have done to each object. Unlike the journal it forgets no object, so duplicates,
 * leftovers and the fingerprint stay exact however long a run is. */
#pragma once

#include "core/call.h"
#include "core/work.h"

/* A write is compared with this many earlier, different writes on its object. */
enum { WRITE_HISTORY_MAX_WRITES = 64 };

enum repetition {
    REPEATS_NOTHING,
    REPEATS_FINISHED,
    REPEATS_UNFINISHED,
};

/* A zeroed write history is empty. */
struct write_history {
    struct map objects; /* by object key */
};

/* A write between its arrival and its effect. */
struct pending_write {
    struct remembered_write *write; /* NULL for a read */
    enum repetition repetition;
    uint64_t repeated_call;          /* the number of the call that it repeats, or 0 */
    struct work_range repeated_work; /* once closed: that of the unfinished write that it repeats */
};

/* Where the world stood just before a handler ran. */
struct checkpoint {
    uint64_t revision, last_work;
};

/* What write_history_open_write would find. */
enum repetition write_history_repetition(const struct write_history *history,
                                         const struct call *call);

struct pending_write write_history_open_write(struct write_history *history,
                                              const struct call *call);

/* `before` is NULL if the handler never ran. */
void write_history_close_write(struct write_history *history, const struct call *call,
                               struct pending_write *pending, const struct checkpoint *before);

void write_history_add_outcome(struct write_history *history, const struct call *call, bool cut);

/* The result stays valid as long as the write history. */
struct object_history *write_history_object(struct write_history *history,
                                            const struct object *object);
const char *object_history_name(const struct object_history *object_history);
void object_history_add_fault(struct object_history *object_history, const char *rule_name);

/* For each object that a fault fired on: its kind, those faults and the set of its outcomes. */
uint64_t write_history_fingerprint(const struct write_history *history);

/* The number of the client's call that last created the object with this key, or 0. */
uint64_t write_history_creator(const struct write_history *history, const char *key);

/* A new array of {"kind", "object"}: what clients created and did not delete. */
json_t *write_history_leftovers(const struct write_history *history);

void write_history_free(struct write_history *history);
