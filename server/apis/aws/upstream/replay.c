#include "apis/aws/upstream/replay.h"

#include <inttypes.h>

#include "apis/aws/upstream/answer.h"
#include "base/hash.h"

enum { READ_KEY_SIZE = sizeof("0123456789abcdef") };

struct remembered_read {
    struct link link;
    const char *key;
    char *object_key;
    struct http_request request;
};

/* No read comes or goes while a write is alone, so the pointer holds. */
struct probe {
    const struct remembered_read *read;
    uint64_t before, after; /* checksums of the answers */
    bool is_dropped;
};

/* The query is part of it since `params` has only the first value of a repeated key. */
static void key_of(const struct call *call, char key[READ_KEY_SIZE])
{
    const struct proxy_call *detail = proxy_detail(call);
    uint64_t hash = hash_text(hash_text(detail->request.protocol, call->operation), call->caller);
    hash = hash_text(hash_text(hash, detail->service->region), call->request.query);
    snprintf(key, READ_KEY_SIZE, "%016" PRIx64, hash_json(hash, call->params));
}

static void free_read(void *value)
{
    struct remembered_read *read = value;
    http_request_free(&read->request);
    free(read->object_key);
    free(read);
}

static void forget_oldest(struct proxy_service *service)
{
    struct remembered_read *read = LIST_ITEM(service->reads_by_age.first, struct remembered_read);
    list_remove(&service->reads_by_age, &read->link);
    map_remove(&service->reads, read->key);
    free_read(read);
}

void replay_remember(const struct call *call)
{
    struct proxy_service *service = proxy_detail(call)->service;
    if (call->response.body.length > REPLAY_MAX_ANSWER || call->request.body.length > HTTP_MAX_HEAD)
        return;
    char key[READ_KEY_SIZE];
    key_of(call, key);
    struct slot *slot = map_slot(&service->reads, key);
    struct remembered_read *read = slot->value;
    if (read != NULL) {
        list_remove(&service->reads_by_age, &read->link);
    } else {
        read = slot->value = NEW(struct remembered_read);
        read->key = slot->key;
        read->object_key = xstrdup(call->objects[0].key);
        http_copy_request(&read->request, &call->request);
    }
    list_append(&service->reads_by_age, &read->link);
    if (service->reads_by_age.count > REPLAY_MAX_READS)
        forget_oldest(service);
}

bool replay_knows(const struct call *call)
{
    char key[READ_KEY_SIZE];
    key_of(call, key);
    return store_get(proxy_of(call)->answers, key) != NULL;
}

static void add_stored(struct buffer *out, json_t *answer, const char *key)
{
    json_t *bytes = json_object_get(answer, key);
    buffer_append(out, json_string_value(bytes), json_string_length(bytes));
}

bool replay_answer(struct call *call)
{
    const struct collection *answers = proxy_of(call)->answers;
    if (answers->stale_windows == 0)
        return false;
    char key[READ_KEY_SIZE];
    key_of(call, key);
    const struct record *seen = view_get(&call->view, answers, key);
    if (seen == store_get(answers, key))
        return false;
    call->response.status = (int)value_integer(seen->value, "status");
    add_stored(&call->response.headers, seen->value, "headers");
    add_stored(&call->response.body, seen->value, "body");
    return true;
}

static bool is_about(const struct call *call, const struct remembered_read *read)
{
    for (size_t i = 0; i < call->object_count; i++)
        if (text_is(call->objects[i].key, read->object_key))
            return true;
    return false;
}

static void choose_probes(struct call *call)
{
    struct proxy_call *detail = proxy_detail(call);
    detail->probes = xcalloc(REPLAY_MAX_PROBES, sizeof(struct probe));
    for (int related = 1; related >= 0; related--) {
        for (struct link *link = detail->service->reads_by_age.last;
             link != NULL && detail->probe_count < REPLAY_MAX_PROBES; link = link->previous) {
            const struct remembered_read *read = LIST_ITEM(link, struct remembered_read);
            if (is_about(call, read) == related)
                detail->probes[detail->probe_count++].read = read;
        }
    }
}

void replay_begin_round(struct call *call, enum probe_round round)
{
    if (round == PROBE_BEFORE)
        choose_probes(call);
    proxy_detail(call)->probe_round = round;
    proxy_detail(call)->next_probe = 0;
}

const struct http_request *replay_next_probe(struct call *call)
{
    struct proxy_call *detail = proxy_detail(call);
    while (detail->next_probe < detail->probe_count &&
           detail->probes[detail->next_probe].is_dropped)
        detail->next_probe++;
    return detail->next_probe < detail->probe_count
               ? &detail->probes[detail->next_probe].read->request
               : NULL;
}

static json_t *from_bytes(const struct buffer *bytes)
{
    return json_stringn_nocheck(buffer_text(bytes), bytes->length);
}

void replay_take_answer(struct call *call, const struct http_response *answer)
{
    struct proxy_call *detail = proxy_detail(call);
    struct probe *probe = &detail->probes[detail->next_probe++];
    if (answer == NULL) {
        probe->is_dropped = true;
    } else if (detail->probe_round == PROBE_BEFORE) {
        /* This step is not the write's last, so no lag hides what it stores. */
        probe->before = answer_checksum(answer);
        store_put(proxy_of(call)->answers, probe->read->key,
                  json_pack("{si so so}", "status", answer->status, "headers",
                            from_bytes(&answer->headers), "body", from_bytes(&answer->body)));
    } else if (detail->probe_round == PROBE_AFTER) {
        probe->after = answer_checksum(answer);
        probe->is_dropped = probe->after == probe->before;
    } else {
        probe->is_dropped = answer_checksum(answer) != probe->after;
    }
}

void replay_commit(struct call *call)
{
    const struct proxy_call *detail = proxy_detail(call);
    /* A stale view gets the version before this one, so this one needs no answer. */
    for (size_t i = 0; i < detail->probe_count; i++)
        if (!detail->probes[i].is_dropped)
            store_put(proxy_of(call)->answers, detail->probes[i].read->key, json_object());
}

void replay_free_reads(struct proxy_service *service)
{
    map_clear(&service->reads, free_read);
}
