/* What the answers to writes show of a broker. */
#include "apis/osb/judge/resource.h"

/* After longer than this, a repeat may have started a new operation after the first had ended, and
 * polls that ignore `operation` would not tell the two apart. */
enum { SAME_OPERATION_MS = 1000 };

struct judged_write {
    struct broker_judge *judge;
    struct broker_resource *resource;
    const struct broker_exchange *write;
    bool overlapped; /* with the write that was judged before it */
};

static enum osb_action action_of(const struct broker_exchange *exchange)
{
    return exchange->route != NULL ? exchange->route->action : ACTION_NONE;
}

static enum osb_action running_action(const struct broker_resource *resource)
{
    return resource != NULL && resource->state == BROKER_STATE_RUNNING ? action_of(&resource->last)
                                                                       : ACTION_NONE;
}

static void report(struct broker_judge *judge, const struct suspicion *wrong, uint64_t first_call)
{
    const struct broker_exchange *write = &wrong->write;
    struct broker_finding finding = judge_finding(wrong->duty, wrong->resource, first_call, write);
    const char *what = "", *right = "";
    switch (wrong->duty) {
    case BROKER_REPEAT_FINISHED:
        what = "was sent again unchanged", right = "not 200";
        break;
    case BROKER_REPEAT_RUNNING:
        what = "was sent again unchanged while the first was in progress";
        right = write->status == 202 ? "with another operation" : "not 202";
        break;
    case BROKER_GONE:
        what = "was sent for what does not exist", right = "not 410";
        break;
    case BROKER_BUSY:
        what = "came during another write";
        right = write->version >= SINCE_CONCURRENCY_ERROR ? "not 422 with ConcurrencyError"
                                                          : "not 422 with a description";
        break;
    case BROKER_HALT_CREATION:
        what = write->status == 410 ? "came during the creation"
                                    : "was sent again after it was accepted during the creation";
        right = "so the creation went on";
        break;
    case BROKER_CREDENTIALS:
        what = "was sent again unchanged";
        right = "with a second set of credentials; one unbind must revoke both, or one leaks";
        finding.section = "Unbinding";
        finding.is_unproven = write->status != 201;
        break;
    default:
        what = "was sent with a used id and other attributes", right = "not 409";
    }
    broker_findings_add(&judge->findings, &finding, "osb.%s %s, and got %d, %s",
                        write->route->operation, what, write->status, right);
}

static void convict(const struct judged_write *judged, enum broker_duty duty, uint64_t first_call)
{
    report(judged->judge, &(struct suspicion){duty, judged->resource, *judged->write}, first_call);
}

static void suspect(const struct judged_write *judged, struct broker_resource *running,
                    enum broker_duty duty)
{
    if (running->suspicion_count < JUDGE_MAX_SUSPICIONS)
        running->suspicions[running->suspicion_count++] =
            (struct suspicion){duty, judged->resource, *judged->write};
}

void judge_suspicions(struct broker_judge *judge, struct broker_resource *resource)
{
    for (size_t i = 0; i < resource->suspicion_count; i++) {
        const struct suspicion *suspicion = &resource->suspicions[i];
        if (suspicion->duty == BROKER_BUSY && suspicion->write.request != resource->last.request) {
            suspicion->resource->refused = suspicion->write;
            suspicion->resource->refused_during = resource->last.call;
        } else {
            report(judge, suspicion, resource->last.call);
        }
    }
    resource->suspicion_count = 0;
}

/* The same write as the one in progress. A broker may also turn it away as busy. */
static void judge_running_repeat(const struct judged_write *judged)
{
    const struct broker_exchange *write = judged->write, *first = &judged->resource->last;
    if (write->status == 202) {
        if (write->version >= SINCE_SAME_OPERATION && first->operation != 0 &&
            write->operation != first->operation &&
            write->sent_ms - judged->resource->seen_running_ms < SAME_OPERATION_MS)
            suspect(judged, judged->resource, BROKER_REPEAT_RUNNING);
    } else if (write->status == 422 && write->refusal == REFUSAL_OTHER) {
        suspect(judged, judged->resource, BROKER_BUSY);
    } else if (write->refusal == REFUSAL_NONE || write->refusal == REFUSAL_OTHER) {
        suspect(judged, judged->resource, BROKER_REPEAT_RUNNING);
    }
}

static void judge_finished_repeat(const struct judged_write *judged)
{
    const struct broker_exchange *write = judged->write;
    struct broker_exchange *creation = &judged->resource->creation;
    bool may_be_first = judged->resource->state == BROKER_STATE_UNANSWERED;
    /* An unanswered create may then still be running, and another duty would apply. */
    bool may_be_running = judged->judge->creates_in_background[write->route->target];
    bool has_no_rule = (creation->status == 202 && write->version >= SINCE_SYNCHRONOUS_200) ||
                       (judged->overlapped && write->status == 202);
    if (creation->credentials != 0 && write->credentials != 0 &&
        creation->credentials != write->credentials)
        convict(judged, BROKER_CREDENTIALS, creation->call);
    else if (write->status == 422 && write->refusal == REFUSAL_OTHER &&
             (judged->overlapped || may_be_first))
        convict(judged, BROKER_BUSY, creation->call);
    else if (may_be_first ? write->status == 409 && !may_be_running
                          : write->status != 200 && !has_no_rule &&
                                (write->refusal == REFUSAL_NONE || write->refusal == REFUSAL_OTHER))
        convict(judged, BROKER_REPEAT_FINISHED, creation->call);
    if (creation->credentials == 0)
        creation->credentials = write->credentials;
}

/* A 4xx may be about the other attributes themselves. */
static void judge_conflict(const struct judged_write *judged)
{
    const struct broker_exchange *write = judged->write;
    struct broker_resource *resource = judged->resource;
    enum broker_duty duty =
        resource->instance != NULL ? BROKER_BINDING_CONFLICT : BROKER_INSTANCE_CONFLICT;
    bool is_settled = resource->state == BROKER_STATE_READY && !judged->overlapped;
    if (!exchange_is_accepted(write) && (write->status != 500 || !is_settled))
        return;
    if (is_settled ||
        (resource->state != BROKER_STATE_UNANSWERED && write->version >= SINCE_EARLY_CONFLICTS))
        convict(judged, duty, resource->creation.call);
}

static void judge_needless_delete(const struct judged_write *judged)
{
    const struct broker_exchange *write = judged->write;
    const struct broker_resource *resource = judged->resource;
    if (write->status == 410 || write->status == 400 ||
        (write->refusal != REFUSAL_NONE && write->refusal != REFUSAL_OTHER))
        return;
    /* A broker that says 410 where it should has found something here. */
    bool survived = resource->halted_creation != 0 && exchange_is_accepted(write);
    if (survived && judged->judge->knows_gone[write->route->target])
        convict(judged, BROKER_HALT_CREATION, resource->last.call);
    else if (!survived)
        convict(judged, BROKER_GONE, resource->last.call);
}

/* Until its creation has ended, a broker may well say that it has no such resource. */
static void judge_refusal_during(const struct judged_write *judged, struct broker_resource *running)
{
    const struct broker_exchange *write = judged->write;
    bool is_creating = running_action(running) == ACTION_CREATE;
    bool may_be_right = action_of(write) == ACTION_CREATE
                            ? write->status == 409
                            : write->status == 410 && running != judged->resource &&
                                  judged->resource->state != BROKER_STATE_READY;
    if (write->refusal != REFUSAL_OTHER || may_be_right || running_action(running) == ACTION_NONE)
        return;
    if (is_creating && write->status == 410 && action_of(write) == ACTION_DELETE &&
        running == judged->resource)
        suspect(judged, running, BROKER_HALT_CREATION);
    else if (!is_creating || (write->status != 400 && write->status != 404 && write->status != 410))
        suspect(judged, running, BROKER_BUSY);
}

static void learn_accepted(const struct judged_write *judged)
{
    const struct broker_exchange *write = judged->write;
    struct broker_resource *resource = judged->resource;
    enum osb_action action = action_of(write), running = running_action(resource);
    bool is_first = resource->creation.route == NULL || resource->state == BROKER_STATE_UNANSWERED;
    resource->halted_creation =
        action == ACTION_DELETE && running == ACTION_CREATE ? resource->last.call : 0;
    if (action == ACTION_CREATE && is_first && resource->state != BROKER_STATE_READY &&
        running == ACTION_NONE)
        resource->creation = *write;
    else if (write->request != resource->creation.request)
        resource->creation = (struct broker_exchange){0};
    resource->last = *write;
    resource->seen_running_ms = write->sent_ms;
    if (write->status == 202)
        judge_enter_state(resource, BROKER_STATE_RUNNING);
    else if (action == ACTION_DELETE)
        judge_enter_state(resource, BROKER_STATE_ABSENT);
    else
        judge_enter_state(resource,
                          running == ACTION_NONE ? BROKER_STATE_READY : BROKER_STATE_UNKNOWN);
}

static void learn(const struct judged_write *judged)
{
    const struct broker_exchange *write = judged->write;
    struct broker_resource *resource = judged->resource;
    bool is_running = resource->state == BROKER_STATE_RUNNING;
    bool is_gone = action_of(write) == ACTION_DELETE && write->status == 410;
    judged->judge->knows_gone[write->route->target] |= is_gone;
    judged->judge->creates_in_background[write->route->target] |=
        action_of(write) == ACTION_CREATE && write->status == 202;
    if (exchange_is_accepted(write)) {
        learn_accepted(judged);
    } else if (write->status == 0 && action_of(write) == ACTION_CREATE &&
               resource->state == BROKER_STATE_ABSENT) {
        judge_enter_state(resource, BROKER_STATE_UNANSWERED);
        resource->creation = resource->last = *write;
    } else if (write->status < 400 || (write->status >= 500 && !is_running) ||
               (is_gone && !is_running && resource->state != BROKER_STATE_ABSENT)) {
        judge_enter_state(resource, BROKER_STATE_UNKNOWN);
    } else if (write->status >= 500) {
        resource->creation = (struct broker_exchange){0};
    }
}

static void judge_write(const struct judged_write *judged)
{
    const struct broker_exchange *write = judged->write;
    struct broker_resource *resource = judged->resource;
    const struct broker_exchange *creation = &resource->creation;
    if (resource->state == BROKER_STATE_RUNNING && write->request == resource->last.request) {
        if (write->status != 0)
            judge_running_repeat(judged);
        return;
    }
    if (write->status == 0) {
        /* Nothing to judge. */
    } else if (action_of(write) == ACTION_CREATE && creation->route != NULL) {
        if (write->request == creation->request)
            judge_finished_repeat(judged);
        else if (write->attributes != creation->attributes)
            judge_conflict(judged);
    } else if (action_of(write) == ACTION_DELETE && resource->state == BROKER_STATE_ABSENT) {
        if (!judged->overlapped)
            judge_needless_delete(judged);
    } else {
        judge_refusal_during(judged, resource);
        judge_refusal_during(judged, resource->instance);
    }
    learn(judged);
}

/* The broker's acceptance shows that nothing else was wrong with the request. */
static void judge_earlier_refusal(struct broker_judge *judge, struct broker_resource *resource,
                                  const struct broker_exchange *write)
{
    if (resource->refused.route == NULL || resource->refused.request != write->request ||
        !exchange_is_accepted(write))
        return;
    report(judge, &(struct suspicion){BROKER_BUSY, resource, resource->refused},
           resource->refused_during);
    resource->refused = (struct broker_exchange){0};
}

/* Writes of different kinds have overlapped, so their order decides what exists now. */
static void judge_mixed_writes(struct broker_resource *resource)
{
    const struct broker_exchange *first = resource->answered;
    for (size_t i = 1; i < resource->answered_count && i < JUDGE_MAX_OVERLAP; i++) {
        if (resource->state == BROKER_STATE_READY && action_of(first) == ACTION_UPDATE &&
            exchange_is_accepted(first) && resource->answered[i].refusal == REFUSAL_OTHER) {
            resource->refused = resource->answered[i];
            resource->refused_during = first->call;
        }
    }
    judge_enter_state(resource, BROKER_STATE_UNKNOWN);
}

/* The write that did the work came first. */
static int compare_writes(const void *one, const void *other)
{
    int ranks[2];
    const struct broker_exchange *writes[] = {one, other};
    for (size_t i = 0; i < COUNT(writes); i++)
        ranks[i] = writes[i]->status == 200 ? 1 : exchange_is_accepted(writes[i]) ? 0 : 2;
    return ranks[0] != ranks[1] ? ranks[0] - ranks[1] : writes[0]->call < writes[1]->call ? -1 : 1;
}

void judge_writes(struct broker_judge *judge, struct broker_resource *resource)
{
    struct broker_exchange *writes = resource->answered;
    bool is_mixed = resource->answered_count > JUDGE_MAX_OVERLAP;
    size_t count = is_mixed ? JUDGE_MAX_OVERLAP : resource->answered_count;
    qsort(writes, count, sizeof(*writes), compare_writes);
    for (size_t i = 0; i < count; i++) {
        is_mixed |= writes[i].route != writes->route || (count > 1 && writes[i].status == 0);
        judge_earlier_refusal(judge, resource, &writes[i]);
    }
    if (is_mixed)
        judge_mixed_writes(resource);
    for (size_t i = 0; !is_mixed && i < count; i++)
        judge_write(&(struct judged_write){judge, resource, &writes[i], i > 0});
    resource->answered_count = 0;
}
