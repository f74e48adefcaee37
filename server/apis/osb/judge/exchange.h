/* A request to a broker and its answer, cut down to what a judgement needs. Parameters, operations
 * and credentials are kept as hashes only, which are 0 for none. */
#pragma once

#include "apis/osb/request.h"

enum refusal_kind {
    REFUSAL_NONE,
    REFUSAL_BUSY,      /* in the words that the version asks for */
    REFUSAL_UNRELATED, /* for credentials, a missing input or overload, which any request may meet
                        */
    REFUSAL_OTHER,
};

enum poll_result {
    POLL_UNCLEAR,
    POLL_IN_PROGRESS,
    POLL_SUCCEEDED,
    POLL_FAILED,
    POLL_GONE,
};

struct broker_exchange {
    const struct osb_route *route;
    int version;
    uint64_t call;
    int64_t sent_ms;
    uint64_t request, attributes; /* all of it, and the part that surely makes a conflict */
    uint64_t operation;           /* that a poll names, or a 202 gives */

    int status; /* 0 if no answer came */
    enum refusal_kind refusal;
    enum poll_result poll;
    uint64_t credentials;
    const char *flaw; /* of a successful answer, or NULL; static */
};

struct broker_exchange exchange_of_request(const struct call *call);

/* `body` is the answer's, or NULL if that is no JSON object. */
void exchange_add_answer(struct broker_exchange *exchange, const struct http_response *answer,
                         json_t *body);

static inline bool exchange_is_accepted(const struct broker_exchange *exchange)
{
    return exchange->status >= 200 && exchange->status <= 202;
}

/* The same two readings for whoever plays the platform. */
enum refusal_kind exchange_refusal(int status, json_t *body, int version);
enum poll_result exchange_poll_result(int status, json_t *body);
