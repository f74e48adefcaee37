/* The report on a real broker. It follows the requests that reach the broker and the broker's own
 * answers, and reports only what is wrong in whichever order the broker took them. */
#pragma once

#include "apis/osb/judge/exchange.h"
#include "apis/osb/judge/findings.h"

/* A zeroed one knows nothing. */
struct broker_judge {
    struct map resources[TARGET_CATALOG]; /* by object name */
    struct broker_findings findings;
    bool ids_are_new;                           /* so nothing exists until it is created */
    bool knows_gone[TARGET_CATALOG];            /* the broker has been seen to answer 410 */
    bool creates_in_background[TARGET_CATALOG]; /* it has been seen to answer a create with 202 */
};

/* A request between its sending and its answer. */
struct judged_request {
    struct broker_exchange exchange;
    struct broker_resource *resource;
    uint64_t writes_before;
};

/* Each call that has a route and no flaw gets both. `answer` is NULL if none came. */
void judge_request(struct broker_judge *judge, const struct call *call,
                   struct judged_request *request);
void judge_answer(struct broker_judge *judge, struct judged_request *request,
                  const struct http_response *answer, json_t *body);

void judge_free(struct broker_judge *judge);
