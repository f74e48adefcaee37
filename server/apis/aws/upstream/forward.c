#include "apis/aws/upstream/forward.h"

#include "apis/aws/reply.h"
#include "apis/aws/upstream/answer.h"
#include "apis/aws/upstream/moto.h"
#include "apis/aws/upstream/objects.h"
#include "apis/aws/upstream/replay.h"
#include "apis/aws/upstream/turns.h"
#include "apis/aws/upstream/twin.h"
#include "core/notes.h"

enum {
    MAX_LONG_POLL_S = 20,
    SLOWEST_BYTES_PER_MS = 5000,
};

/* No SDK retries this status, so the client stops at once and shows the message. */
static const struct aws_error upstream_failure = {"RacewayUpstreamFailure", 424};

static int64_t long_poll_ms(const struct call *call)
{
    json_t *wait = json_object_get(call->params, "WaitTimeSeconds");
    int64_t seconds = json_integer_value(wait);
    if (json_is_string(wait))
        text_to_integer(json_string_value(wait), &seconds);
    return seconds > 0 ? (int64_t)MAX_LONG_POLL_S * 1000 : 0;
}

static void ask(struct call *call, const struct http_request *request, call_continuation *next)
{
    proxy_detail(call)->asked_ms = clock_elapsed_ms(&call->world->clock);
    int64_t extra_ms = long_poll_ms(call) + (int64_t)(request->body.length / SLOWEST_BYTES_PER_MS);
    call_ask(call,
             &(struct outbound_request){.origin = call->api->upstream->origin,
                                        .request = request,
                                        .timeout_ms = FORWARD_TIMEOUT_MS + extra_ms,
                                        .max_body = HTTP_MAX_FORWARDED_BODY},
             next);
}

static void fail(struct call *call, bool voids_run, const char *format, ...) PRINTF_LIKE(3, 4);

static void fail(struct call *call, bool voids_run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *problem = xvasprintf(format, arguments);
    va_end(arguments);
    char *message = xasprintf("the AWS upstream at %s %s", call->api->upstream->origin, problem);
    if (voids_run)
        world_fail(call->world, "%s", message);
    http_response_free(&call->response);
    aws_reply_error(call, &upstream_failure, message);
    free(message);
    free(problem);
    turn_end(call);
}

/* If there is no answer, this ends the call. */
static bool has_answered(struct call *call, const struct outbound_answer *answer)
{
    if (answer->failure == OUTBOUND_ANSWERED)
        return true;
    const struct proxy_call *detail = proxy_detail(call);
    int64_t waited_ms = clock_elapsed_ms(&call->world->clock) - detail->asked_ms;
    if (answer->failure != OUTBOUND_NOT_SENT)
        fail(call, true, "did not answer %s: %s", call->operation, answer->reason);
    else
        fail(call, waited_ms >= FORWARD_SLOW_MS + long_poll_ms(call),
             "had not answered %s after %lld s, when the run ended", call->operation,
             (long long)waited_ms / 1000);
    return false;
}

static bool is_usable(const struct call *call, const struct outbound_answer *answer)
{
    return answer_is_well_formed(&answer->response, proxy_detail(call)->request.protocol);
}

/* Makes the answer the call's response, or else ends the call. */
static bool take_answer(struct call *call, struct outbound_answer *answer)
{
    if (!has_answered(call, answer))
        return false;
    if (!is_usable(call, answer)) {
        fail(call, true,
             "answered %s with status %d and a body that AWS would not send; perhaps it does not "
             "implement this call",
             call->operation, answer->response.status);
        return false;
    }
    call->response = answer->response;
    answer->response = (struct http_response){0};
    return true;
}

static void finish(struct call *call)
{
    char *code = answer_error_code(&call->response);
    call->error = proxy_keep_error_code(proxy_of(call), code);
    free(code);
    turn_end(call);
}

static void commit_write(struct call *call)
{
    objects_commit(call);
    replay_commit(call);
    twin_log_write(call);
    finish(call);
}

static void probe_next(struct call *call);

static void on_probe(struct call *call, struct outbound_answer *answer)
{
    if (!has_answered(call, answer))
        return;
    bool usable = is_usable(call, answer) && answer->response.body.length <= REPLAY_MAX_ANSWER;
    replay_take_answer(call, usable ? &answer->response : NULL);
    probe_next(call);
}

static void probe(struct call *call, enum probe_round round)
{
    replay_begin_round(call, round);
    probe_next(call);
}

static void on_write(struct call *call, struct outbound_answer *answer)
{
    if (!take_answer(call, answer))
        return;
    if (call->response.status >= 300)
        finish(call);
    else
        probe(call, PROBE_AFTER);
}

static void probe_next(struct call *call)
{
    const struct http_request *request = replay_next_probe(call);
    enum probe_round round = proxy_detail(call)->probe_round;
    if (request != NULL)
        ask(call, request, on_probe);
    else if (round == PROBE_BEFORE)
        ask(call, &call->request, on_write);
    else if (round == PROBE_AFTER)
        probe(call, PROBE_AGAIN);
    else
        commit_write(call);
}

static void on_read(struct call *call, struct outbound_answer *answer)
{
    if (!take_answer(call, answer))
        return;
    /* A long poll has given up its turn, and would also take as long each time. */
    if (proxy_detail(call)->turn == TURN_TAKEN)
        replay_remember(call);
    finish(call);
}

/* Where a read was sent around the write, the truth is known to be the same as the past. */
static void note_if_lag_is_missed(struct call *call)
{
    for (size_t i = 0; i < call->object_count; i++) {
        const struct object *object = &call->objects[i];
        if (view_may_be_stale(&call->view, object->collection, object->name) &&
            !proxy_detail(call)->had_twin && !replay_knows(call)) {
            world_note(call->world, NOTE_FAULT_NOT_MADE,
                       "A lag did not fire on %s, which got the true answer: Raceway could not "
                       "tell what the upstream would have answered before the write",
                       call->operation);
            return;
        }
    }
}

static void forward_truly(struct call *call)
{
    note_if_lag_is_missed(call);
    if (long_poll_ms(call) > 0)
        turn_end(call);
    if (call->effect == EFFECT_READ)
        ask(call, &call->request, on_read);
    else if (call->may_lag && proxy_detail(call)->turn == TURN_TAKEN)
        probe(call, PROBE_BEFORE);
    else
        ask(call, &call->request, on_write);
}

static void try_next_twin(struct call *call);

static void answer_as_twin(struct call *call, struct outbound_answer *answer)
{
    if (!take_answer(call, answer))
        return;
    twin_restore(call, &call->response);
    finish(call);
}

/* A read does no harm, so the lag is asked only once there is a stale answer to give. */
static void on_twin_read(struct call *call, struct outbound_answer *answer)
{
    if (!has_answered(call, answer))
        return;
    if (!is_usable(call, answer))
        world_note(call->world, NOTE_FAULT_NOT_MADE,
                   "A lag did not fire on %s, which got the true answer: the upstream fails on "
                   "this call if the object does not exist",
                   call->operation);
    if (is_usable(call, answer) && twin_is_due(call))
        answer_as_twin(call, answer);
    else
        try_next_twin(call);
}

static void on_twin_write(struct call *call, struct outbound_answer *answer)
{
    if (answer->failure == OUTBOUND_ANSWERED && answer->response.status < 400)
        fail(call, true,
             "accepted %s for an object that a lag was hiding, so its state is now wrong; leave "
             "this call out of the lag with \"from\"",
             call->operation);
    else
        answer_as_twin(call, answer);
}

static void try_next_twin(struct call *call)
{
    bool is_read = call->effect == EFFECT_READ;
    for (struct http_request request = {0}; twin_next_request(call, &request);) {
        bool sends = is_read || twin_is_due(call);
        if (sends)
            ask(call, &request, is_read ? on_twin_read : on_twin_write);
        http_request_free(&request);
        request = (struct http_request){0};
        if (sends)
            return;
    }
    forward_truly(call);
}

static void begin(struct call *call);

static void on_reset(struct call *call, struct outbound_answer *answer)
{
    if (!has_answered(call, answer))
        return;
    if (answer->response.status != 200) {
        fail(call, true, "answered its reset with status %d", answer->response.status);
        return;
    }
    proxy_of(call)->resets_done++;
    begin(call);
}

static bool is_reset_due(const struct call *call)
{
    return call->api->upstream->is_own && proxy_of(call)->resets_done < MOTO_RESET_STEPS;
}

static void reset_upstream(struct call *call)
{
    struct http_request request = {.method = "POST"};
    char *target = moto_reset_target(proxy_of(call)->resets_done, call->world->seed);
    http_set_target(&request, target);
    ask(call, &request, on_reset);
    http_request_free(&request);
    free(target);
}

static void begin(struct call *call)
{
    if (is_reset_due(call)) {
        reset_upstream(call);
    } else if (call->effect == EFFECT_READ && replay_answer(call)) {
        finish(call);
    } else {
        twin_find_mentions(call);
        try_next_twin(call);
    }
}

static void on_turn(struct call *call, struct outbound_answer *answer)
{
    proxy_detail(call)->asked_ms = clock_elapsed_ms(&call->world->clock);
    if (has_answered(call, answer))
        begin(call);
}

void forward_call(struct call *call)
{
    /* Those that arrive during the reset wait for it, and need not be alone afterwards. */
    bool resets = is_reset_due(call) && proxy_of(call)->under_way == 0;
    turn_take(call, resets || (call->may_lag && call->effect != EFFECT_READ), on_turn);
}
