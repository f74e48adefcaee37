/* What clients have done to each object. Unlike the journal it forgets no object, so duplicates,
 * leftovers and the fingerprint stay exact however long a run is. */
#pragma once

#include "core/call.h"

/* A write is compared with this many earlier, different writes on its object. */
enum { LEDGER_WRITES_REMEMBERED = 64 };

enum repetition {
    REPEATS_NOTHING,
    REPEATS_FINISHED,
    REPEATS_UNFINISHED,
};

/* A zeroed ledger is empty. */
struct ledger {
    struct map accounts; /* by object key */
};

/* A write between its arrival and its effect. */
struct pending_write {
    struct remembered_write *write; /* NULL for a read */
    enum repetition repetition;
};

/* Where the world stood just before a handler ran. */
struct checkpoint {
    uint64_t revision, last_work;
};

struct pending_write ledger_open_write(struct ledger *ledger, const struct call *call);

/* `before` is NULL if the handler never ran. */
void ledger_close_write(struct ledger *ledger, const struct call *call,
                        struct pending_write *pending, const struct checkpoint *before);

void ledger_add_outcome(struct ledger *ledger, const struct call *call, bool cut);

/* The account stays valid as long as the ledger. */
struct account *ledger_account(struct ledger *ledger, const struct object *object);
const char *account_name(const struct account *account);
void account_add_fault(struct account *account, const char *rule_name);

/* For each object that a fault fired on: its kind, those faults and the set of its outcomes. */
uint64_t ledger_fingerprint(const struct ledger *ledger);

/* A new array of {"kind", "object"}: what clients created and did not delete. */
json_t *ledger_leftovers(const struct ledger *ledger);

void ledger_free(struct ledger *ledger);
