#include "apis/osb/platform/session.h"
#include "apis/osb/resource.h"
#include "base/hash.h"
#include "core/notes.h"

enum {
    FIRST_PAUSE_MS = 5,
    LONGEST_PAUSE_MS = 1000,
    MAX_UNCLEAR_POLLS = 10,
};

struct platform_answer {
    int status;
    enum refusal_kind refusal;
    const char *code; /* static; NULL for none */
};

/* Paces the polls or retries for one operation. */
struct patience {
    int64_t deadline_ms, pause_ms;
};

static struct world *world_of(const struct platform_session *session)
{
    return session->proxy->broker.world;
}

static bool stop_check(struct platform_session *session, const char *format, ...) PRINTF_LIKE(2, 3);

/* Always returns false. What goes wrong while cleaning up shows as what was not removed. */
static bool stop_check(struct platform_session *session, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *reason = xvasprintf(format, arguments);
    va_end(arguments);
    if (!session->cleans_up && world_of(session)->error == NULL)
        json_array_append_new(session->result->errors,
                              json_sprintf("the check %s of %s could not go on: %s",
                                           session->check_name, session->plan_name, reason));
    free(reason);
    return false;
}

static bool must_stop(const struct platform_session *session)
{
    return session->cleans_up ? session->io->interrupts > 1
                              : session->io->interrupts > 0 || world_of(session)->error != NULL;
}

static struct patience start_waiting(const struct platform_session *session)
{
    /* A broker that has failed once gets only one more try. */
    bool has_failed = world_of(session)->error != NULL || session->gives_up_on_plan;
    return (struct patience){clock_elapsed_ms(&world_of(session)->clock) +
                             (has_failed ? LONGEST_PAUSE_MS : session->timeout_ms)};
}

static bool wait_longer(struct platform_session *session, struct patience *patience)
{
    if (must_stop(session))
        return false;
    if (clock_elapsed_ms(&world_of(session)->clock) >= patience->deadline_ms) {
        session->gives_up_on_plan = true;
        return stop_check(session,
                          "an operation had not ended after %g s; --timeout gives it longer",
                          (double)session->timeout_ms / 1000);
    }
    session->io->pause(session->io, patience->pause_ms);
    patience->pause_ms = patience->pause_ms * 2 + FIRST_PAUSE_MS;
    if (patience->pause_ms > LONGEST_PAUSE_MS)
        patience->pause_ms = LONGEST_PAUSE_MS;
    return true;
}

/* A delete is polled first, since a creation that it has stopped may have no state of its own. */
static void add_operation(struct platform_resource *resource, bool deletes, json_t *name)
{
    name = json_string_length(name) > 0 ? name : NULL;
    for (size_t i = 0; i < resource->operation_count; i++)
        if (resource->operations[i].deletes == deletes &&
            (resource->operations[i].name == name ||
             json_equal(resource->operations[i].name, name)))
            return;
    if (resource->operation_count == SESSION_MAX_OPERATIONS)
        return;
    size_t at = resource->operation_count++;
    for (; deletes && at > 0 && !resource->operations[at - 1].deletes; at--)
        resource->operations[at] = resource->operations[at - 1];
    resource->operations[at].deletes = deletes;
    resource->operations[at].name = json_incref(name);
}

static void drop_operations(struct platform_resource *resource)
{
    while (resource->operation_count > 0)
        json_decref(resource->operations[--resource->operation_count].name);
}

static struct platform_answer take_answer(struct platform_session *session,
                                          enum platform_request kind,
                                          struct http_response *response)
{
    const struct osb_route *route = platform_route(kind);
    struct platform_resource *resource = &session->resources[route->target];
    json_t *body = osb_parse_body(&response->body);
    int status = response->status;
    struct platform_answer answer = {status, exchange_refusal(status, body, session->version),
                                     osb_error_code_of(status, value_text(body, "error"))};
    bool deletes = route->action == ACTION_DELETE;
    if (status == 202 && route->action != ACTION_FETCH) {
        session->is_asynchronous[kind] = true;
        add_operation(resource, deletes, json_object_get(body, "operation"));
    }
    if (route->action == ACTION_CREATE) {
        resource->may_exist |= status < 400 || status >= 500;
        resource->was_created |= answer.refusal == REFUSAL_NONE;
        if (answer.refusal != REFUSAL_NONE && answer.refusal != REFUSAL_BUSY)
            resource->refusal = status;
    } else if (deletes && (status == 200 || status == 410) && resource->operation_count == 0) {
        resource->may_exist = false;
    }
    json_decref(body);
    http_response_free(response);
    return answer;
}

static struct platform_answer send_one(struct platform_session *session, enum platform_request kind)
{
    struct checker_call call = {0};
    platform_build(session, kind, &call.request);
    session->io->exchange(session->io, &call, 1);
    return take_answer(session, kind, &call.response);
}

/* The first is taken last: if it is a creation, it may have been the later of the two. */
static void send_together(struct platform_session *session, const struct platform_step *step)
{
    struct checker_call calls[2] = {0};
    platform_build(session, step->first, &calls[0].request);
    platform_build(session, step->second, &calls[1].request);
    session->io->exchange(session->io, calls, COUNT(calls));
    take_answer(session, step->second, &calls[1].response);
    take_answer(session, step->first, &calls[0].response);
}

/* POLL_UNCLEAR if the check cannot go on. */
static enum poll_result await_operation(struct platform_session *session, enum osb_target target,
                                        json_t *name, bool may_be_absent)
{
    struct patience patience = start_waiting(session);
    for (int unclear = 0;;) {
        struct checker_call call = {0};
        platform_build_poll(session, target, name, &call.request);
        session->io->exchange(session->io, &call, 1);
        int status = call.response.status;
        json_t *body = osb_parse_body(&call.response.body);
        enum poll_result result = exchange_poll_result(status, body);
        json_decref(body);
        http_response_free(&call.response);
        if (may_be_absent && (status == 404 || status == 410))
            return POLL_GONE;
        if (result == POLL_SUCCEEDED || result == POLL_FAILED)
            return result;
        unclear = result == POLL_IN_PROGRESS ? 0 : unclear + 1;
        if (unclear == MAX_UNCLEAR_POLLS || (unclear > 0 && status == 200)) {
            session->gives_up_on_plan = true;
            stop_check(session, "a poll got %d with no valid state", status);
            return POLL_UNCLEAR;
        }
        if (!wait_longer(session, &patience))
            return POLL_UNCLEAR;
    }
}

/* Returns the result of the resource's first operation, or POLL_SUCCEEDED if it has none. */
static enum poll_result await_resource(struct platform_session *session, enum osb_target target)
{
    struct platform_resource *resource = &session->resources[target];
    enum poll_result first = POLL_SUCCEEDED;
    bool only_deletes = resource->operation_count > 0;
    for (size_t i = 0; i < resource->operation_count && first != POLL_UNCLEAR; i++) {
        bool may_be_absent = resource->operations[0].deletes || session->has_sent_delete[target];
        enum poll_result result =
            await_operation(session, target, resource->operations[i].name, may_be_absent);
        first = i == 0 || result == POLL_UNCLEAR ? result : first;
        only_deletes &= resource->operations[i].deletes;
    }
    if (only_deletes && (first == POLL_SUCCEEDED || first == POLL_GONE))
        resource->may_exist = false;
    if (first == POLL_FAILED && resource->operation_count == 1 &&
        !session->has_sent_delete[target]) {
        stop_check(session, "a poll said that an operation had failed");
        drop_operations(resource);
        return POLL_UNCLEAR;
    }
    /* Cleaning up has to know what may still be running. */
    if (first != POLL_UNCLEAR)
        drop_operations(resource);
    return first;
}

static bool await_all(struct platform_session *session)
{
    return await_resource(session, TARGET_INSTANCE) != POLL_UNCLEAR &&
           await_resource(session, TARGET_BINDING) != POLL_UNCLEAR;
}

static bool complete(struct platform_session *session, enum platform_request kind)
{
    const struct osb_route *route = platform_route(kind);
    /* The judge has its say on these answers. For the check, they mean that the work is done. */
    bool is_repeat = route->action == ACTION_CREATE && session->resources[route->target].may_exist;
    bool deletes = route->action == ACTION_DELETE;
    struct patience patience = start_waiting(session);
    struct platform_answer answer;
    while ((answer = send_one(session, kind)).status == 422 &&
           (answer.refusal == REFUSAL_BUSY || is_repeat) &&
           (session->version >= SINCE_CONCURRENCY_ERROR || is_repeat || deletes))
        if (!await_all(session) || !wait_longer(session, &patience))
            return false;
    if (answer.status == 0)
        return false;
    if (answer.status >= 300 && !(deletes && (answer.status == 410 || answer.status == 404)) &&
        !(is_repeat && answer.status == 409))
        return stop_check(session, "osb.%s got %d%s%s%s", route->operation, answer.status,
                          answer.code ? " " : "", answer.code ? answer.code : "",
                          answer.status == 400 && !deletes
                              ? "; if the plan needs parameters, give them with --parameters"
                              : "");
    struct platform_resource *resource = &session->resources[route->target];
    resource->was_created |= is_repeat;
    resource->may_exist &= !deletes || resource->operation_count > 0;
    enum poll_result result = await_resource(session, route->target);
    if (result == POLL_FAILED)
        return stop_check(session, "a poll said that osb.%s had failed", route->operation);
    return result != POLL_UNCLEAR;
}

static void send_step(struct platform_session *session, enum platform_request kind)
{
    struct platform_answer answer = send_one(session, kind);
    bool is_other = kind == REQUEST_OTHER_PROVISION || kind == REQUEST_OTHER_BIND;
    if (kind == REQUEST_UPDATE && session->check_name == platform_checks[0].name &&
        answer.status >= 300) {
        session->refuses_updates = true;
        world_note(
            world_of(session), NOTE_RUN,
            "Updates of %s were not checked, because the first got %d; --parameters may help",
            session->plan_name, answer.status);
    } else if (is_other && answer.status == 400) {
        world_note(world_of(session), NOTE_RUN,
                   "The check %s of %s shows nothing, because the broker refused the other "
                   "attributes with 400",
                   session->check_name, session->plan_name);
    }
}

static bool run_step(struct platform_session *session, const struct platform_step *step)
{
    if (step->kind == STEP_WAIT)
        return await_all(session);
    if (!platform_can_send(session, step->first))
        return true;
    if (step->kind == STEP_COMPLETE)
        return complete(session, step->first);
    session->proxy->hangs_up = step->kind == STEP_HANG_UP;
    if (step->second != REQUEST_NONE && platform_route(step->second)->action == ACTION_DELETE)
        session->has_sent_delete[platform_route(step->second)->target] = true;
    if (step->kind == STEP_TOGETHER ||
        (step->kind == STEP_DURING && !session->is_asynchronous[step->first])) {
        send_together(session, step);
        return true;
    }
    send_step(session, step->first);
    if (step->kind == STEP_DURING)
        send_step(session, step->second);
    return true;
}

static void clean_up(struct platform_session *session)
{
    static const enum platform_request deletes[] = {REQUEST_UNBIND, REQUEST_DEPROVISION};
    session->cleans_up = true;
    await_all(session);
    for (size_t i = 0; i < COUNT(deletes); i++) {
        enum osb_target target = platform_route(deletes[i])->target;
        struct platform_resource *resource = &session->resources[target];
        if (resource->may_exist && !must_stop(session))
            complete(session, deletes[i]);
        drop_operations(resource);
        if (resource->may_exist)
            json_array_append_new(session->result->not_removed,
                                  json_sprintf("the %s%s%sinstance %s of %s",
                                               target == TARGET_BINDING ? "binding " : "",
                                               target == TARGET_BINDING ? resource->id : "",
                                               target == TARGET_BINDING ? " to the " : "",
                                               session->resources[TARGET_INSTANCE].id,
                                               session->plan_name));
    }
    session->cleans_up = false;
}

bool platform_run_check(struct platform_session *session, const struct platform_check *check)
{
    session->check_name = check->name;
    for (size_t i = 0; i < COUNT(session->resources); i++) {
        session->resources[i] = (struct platform_resource){0};
        session->has_sent_delete[i] = false;
        id_uuid(hash_number(world_of(session)->seed, ++session->ids_made),
                session->resources[i].id);
    }
    bool goes_on = true;
    for (const struct platform_step *step = check->steps; goes_on && step->kind != STEP_END; step++)
        goes_on = !must_stop(session) && run_step(session, step);
    goes_on = goes_on && await_all(session) && !must_stop(session);
    for (size_t i = 0; goes_on && i < COUNT(session->resources); i++)
        if (!session->resources[i].was_created && session->resources[i].refusal != 0)
            goes_on = stop_check(session, "every create was refused, the last with %d",
                                 session->resources[i].refusal);
    clean_up(session);
    return goes_on;
}
