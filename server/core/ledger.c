#include "core/ledger.h"

#include "base/hash.h"
#include "core/journal.h"
#include "core/work.h"

struct hash_set {
    uint64_t *hashes;
    size_t count;
};

struct remembered_write {
    struct link link;
    uint64_t hash;
    unsigned in_flight;
    uint64_t born; /* of the object that it took effect on, or 0 */
    uint64_t work_after, work_last;
};

struct account {
    const struct collection *collection;
    const char *name;
    struct hash_set outcomes, faults;
    struct list writes; /* least recent first */
    uint64_t born_by_client;
};

/* An object has few distinct outcomes, so a scan beats anything cleverer. */
static void set_add(struct hash_set *set, uint64_t hash)
{
    for (size_t i = 0; i < set->count; i++)
        if (set->hashes[i] == hash)
            return;
    set->hashes = xrealloc(set->hashes, (set->count + 1) * sizeof(uint64_t));
    set->hashes[set->count++] = hash;
}

static uint64_t set_hash(uint64_t hash, const struct hash_set *set)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < set->count; i++)
        sum += set->hashes[i];
    return hash_number(hash, sum);
}

struct account *ledger_account(struct ledger *ledger, const struct object *object)
{
    struct slot *slot = map_slot(&ledger->accounts, object->key);
    if (slot->value == NULL) {
        struct account *account = slot->value = NEW(struct account);
        account->collection = object->collection;
        account->name = slot->key + (object->name - object->key);
    }
    return slot->value;
}

static uint64_t born_now(const struct account *account)
{
    const struct record *record = store_get(account->collection, account->name);
    return record != NULL ? record->born : 0;
}

static enum repetition repetition_of(const struct remembered_write *write, const struct call *call,
                                     uint64_t born)
{
    if (write->in_flight > 0)
        return REPEATS_UNFINISHED;
    if (born == 0 || write->born != born)
        return REPEATS_NOTHING;
    for (uint64_t id = write->work_after + 1; id <= write->work_last; id++)
        if (work_is_pending(call->world, id))
            return REPEATS_UNFINISHED;
    return REPEATS_FINISHED;
}

/* Finds the write or adds it, as the most recent, and drops what can no longer be repeated. */
static struct remembered_write *remember(struct account *account, uint64_t hash, uint64_t born)
{
    struct remembered_write *found = NULL;
    LIST_EACH (struct remembered_write, write, &account->writes) {
        bool obsolete = write->born != born || account->writes.count > LEDGER_WRITES_REMEMBERED;
        if (write->hash == hash) {
            list_remove(&account->writes, &write->link);
            found = write;
        } else if (obsolete && write->in_flight == 0) {
            list_remove(&account->writes, &write->link);
            free(write);
        }
    }
    if (found == NULL)
        found = NEW(struct remembered_write);
    found->hash = hash;
    list_append(&account->writes, &found->link);
    return found;
}

struct pending_write ledger_open_write(struct ledger *ledger, const struct call *call)
{
    if (call->effect == EFFECT_READ)
        return (struct pending_write){0};
    struct account *account = ledger_account(ledger, &call->objects[0]);
    uint64_t born = born_now(account);
    struct remembered_write *write =
        remember(account, hash_json(hash_text(0, call->operation), call->params), born);
    struct pending_write pending = {write, repetition_of(write, call, born)};
    write->in_flight++;
    return pending;
}

void ledger_close_write(struct ledger *ledger, const struct call *call,
                        struct pending_write *pending, const struct checkpoint *before)
{
    struct remembered_write *write = pending->write;
    if (write == NULL)
        return;
    pending->write = NULL;
    write->in_flight--;
    if (before == NULL || call->response.status >= 400)
        return;
    struct account *account = ledger_account(ledger, &call->objects[0]);
    write->born = born_now(account);
    if (write->born > before->revision)
        account->born_by_client = write->born;
    if (call->world->last_work > before->last_work) {
        write->work_after = before->last_work;
        write->work_last = call->world->last_work;
    }
}

void ledger_add_outcome(struct ledger *ledger, const struct call *call, bool cut)
{
    uint64_t outcome = hash_text((uint64_t)call->response.status * 2 + cut, call->operation);
    if (call->error != NULL)
        outcome = hash_text(outcome, call->error);
    for (size_t i = 0; i < call->object_count; i++)
        set_add(&ledger_account(ledger, &call->objects[i])->outcomes, outcome);
}

const char *account_name(const struct account *account)
{
    return account->name;
}

void account_add_fault(struct account *account, const char *rule_name)
{
    set_add(&account->faults, hash_text(0, rule_name));
}

/* Names stay out, since nothing tells a generated one from a chosen one. A sum has no order. */
uint64_t ledger_fingerprint(const struct ledger *ledger)
{
    uint64_t sum = 0;
    for (struct slot *slot = ledger->accounts.heads[0]; slot != NULL; slot = slot->next[0]) {
        const struct account *account = slot->value;
        if (account->faults.count > 0)
            sum += set_hash(set_hash(hash_text(0, account->collection->kind), &account->faults),
                            &account->outcomes);
    }
    return sum;
}

json_t *ledger_leftovers(const struct ledger *ledger)
{
    json_t *leftovers = json_array();
    for (struct slot *slot = ledger->accounts.heads[0]; slot != NULL; slot = slot->next[0]) {
        const struct account *account = slot->value;
        if (account->born_by_client != 0 && account->born_by_client == born_now(account))
            json_array_append_new(leftovers, json_pack("{ss so}", "kind", account->collection->kind,
                                                       "object", journal_text(account->name)));
    }
    return leftovers;
}

static void free_account(void *value)
{
    struct account *account = value;
    LIST_EACH (struct remembered_write, write, &account->writes)
        free(write);
    free(account->outcomes.hashes);
    free(account->faults.hashes);
    free(account);
}

void ledger_free(struct ledger *ledger)
{
    map_clear(&ledger->accounts, free_account);
}
