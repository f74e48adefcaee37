#include "apis/osb/judge/exchange.h"

#include "apis/osb/resource.h"
#include "base/hash.h"

/* An empty value means the same as none. */
static uint64_t hash_present(uint64_t hash, json_t *value)
{
    bool is_empty = value == NULL || json_is_null(value) || text_is(json_string_value(value), "") ||
                    (json_is_object(value) && json_object_size(value) == 0);
    return is_empty ? hash : hash_json(hash, value);
}

struct broker_exchange exchange_of_request(const struct call *call)
{
    const struct osb_request *request = osb_request_of(call);
    struct broker_exchange exchange = {
        .route = request->route,
        .version = request->version,
        .call = call->number,
        .sent_ms = clock_elapsed_ms(&call->world->clock),
        .request = hash_json(request->route->action, call->params),
        .attributes = hash_present(1, json_object_get(call->params, "parameters")),
    };
    if (request->route->target == TARGET_INSTANCE)
        for (const char *const *key = WORDS("service_id", "plan_id"); *key != NULL; key++)
            exchange.attributes =
                hash_present(exchange.attributes, json_object_get(call->params, *key));
    if (request->route->action == ACTION_POLL)
        exchange.operation = hash_present(0, json_object_get(call->params, "operation"));
    return exchange;
}

enum refusal_kind exchange_refusal(int status, json_t *body, int version)
{
    static const int unrelated[] = {401, 403, 408, 412, 413, 429, 503};
    const char *code = value_text(body, "error");
    if (status < 300)
        return REFUSAL_NONE;
    for (size_t i = 0; i < COUNT(unrelated); i++)
        if (status == unrelated[i])
            return REFUSAL_UNRELATED;
    if (status != 422)
        return REFUSAL_OTHER;
    for (enum osb_error error = 0; error <= OSB_MAINTENANCE_INFO_CONFLICT; error++)
        if (error != OSB_CONCURRENCY_ERROR && text_is(code, osb_error_code(error)))
            return REFUSAL_UNRELATED;
    bool is_busy = version >= SINCE_CONCURRENCY_ERROR
                       ? text_is(code, osb_error_code(OSB_CONCURRENCY_ERROR))
                       : *value_text_or(body, "description", "") != '\0';
    return is_busy ? REFUSAL_BUSY : REFUSAL_OTHER;
}

enum poll_result exchange_poll_result(int status, json_t *body)
{
    const char *state = status == 200 ? value_text(body, "state") : NULL;
    return status == 410                     ? POLL_GONE
           : text_is(state, OSB_IN_PROGRESS) ? POLL_IN_PROGRESS
           : text_is(state, OSB_SUCCEEDED)   ? POLL_SUCCEEDED
           : text_is(state, OSB_FAILED)      ? POLL_FAILED
                                             : POLL_UNCLEAR;
}

static const char *find_flaw(const struct broker_exchange *exchange, bool is_empty, json_t *body)
{
    const struct osb_route *route = exchange->route;
    bool is_write = osb_route_effect(route) != EFFECT_READ;
    if (exchange->status < 200 || exchange->status >= 300)
        return NULL;
    if (exchange->status != 200 && (exchange->status != 202 || !is_write) &&
        (exchange->status != 201 || route->action != ACTION_CREATE))
        return "is not a status that this request can get";
    if (body == NULL && (!is_empty || !is_write || exchange->version < SINCE_OPTIONAL_BODIES))
        return "had a body that is not a JSON object";
    if (route->action == ACTION_POLL && exchange->poll == POLL_UNCLEAR)
        return "had no valid state";
    if (route->target == TARGET_CATALOG && !json_is_array(json_object_get(body, "services")))
        return "had no list of services";
    return NULL;
}

void exchange_add_answer(struct broker_exchange *exchange, const struct http_response *answer,
                         json_t *body)
{
    exchange->status = answer->status;
    exchange->refusal = exchange_refusal(answer->status, body, exchange->version);
    if (exchange->route->action == ACTION_POLL)
        exchange->poll = exchange_poll_result(answer->status, body);
    else if (answer->status == 202)
        exchange->operation = hash_present(0, json_object_get(body, "operation"));
    else if (exchange_is_accepted(exchange))
        exchange->credentials = hash_present(0, json_object_get(body, "credentials"));
    exchange->flaw = find_flaw(exchange, answer->body.length == 0, body);
}
