/* TokenReview and SelfSubjectReview. */
#include "apis/k8s/auth/reviews.h"
#include "apis/k8s/auth/tokens.h"
#include "apis/k8s/object.h"
#include "apis/k8s/request.h"

/* A new array of those `wanted` that the token is for. */
static json_t *common_audiences(const json_t *wanted, const json_t *held)
{
    json_t *known = json_object(), *common = json_array(), *audience;
    size_t index;
    json_array_foreach (held, index, audience)
        json_object_set(known, json_string_value(audience), audience);
    json_array_foreach (wanted, index, audience)
        if (json_object_get(known, json_string_value(audience)) != NULL)
            json_array_append(common, audience);
    json_decref(known);
    return common;
}

static json_t *rejection(const struct token_verdict *verdict, const json_t *wanted,
                         bool misdirected)
{
    struct buffer error = {0};
    if (verdict->audiences == NULL) {
        buffer_add(&error, "invalid bearer token");
    } else if (misdirected) {
        buffer_add(&error, "[invalid bearer token, token audiences ");
        quote_texts(&error, verdict->audiences);
        buffer_add(&error, " is invalid for the target audiences ");
        quote_texts(&error, wanted);
        buffer_add(&error, "]");
    } else {
        buffer_printf(&error, "[invalid bearer token, %s]", verdict->problem);
    }
    json_t *status = json_pack("{s{}ss}", "user", "error", error.data);
    buffer_free(&error);
    return status;
}

static json_t *answer_token_review(struct call *call, json_t *review)
{
    const char *token = value_text_at(review, "spec.token");
    if (token == NULL || token[0] == '\0')
        return status_bad_request("token is required for TokenReview in authentication");
    json_t *own = json_pack("[s]", TOKEN_ISSUER), *wanted = value_at(review, "spec.audiences");
    if (json_array_size(wanted) == 0)
        wanted = own;
    struct token_verdict verdict = token_verify(cluster_of(call), token);
    json_t *common = common_audiences(wanted, verdict.audiences != NULL ? verdict.audiences : own);
    bool misdirected = json_array_size(common) == 0;
    json_object_set_new(review, "status",
                        verdict.user == NULL || misdirected
                            ? rejection(&verdict, wanted, misdirected)
                            : json_pack("{sbsOsO}", "authenticated", true, "user", verdict.user,
                                        "audiences", common));
    free(verdict.problem);
    json_decref(common);
    json_decref(own);
    return NULL;
}

static json_t *answer_self_review(struct call *call, json_t *review)
{
    json_t *now = timestamp_new(clock_now_ms(&call->world->clock));
    json_object_set_new(review, "metadata", json_pack("{so}", "creationTimestamp", now));
    json_object_set_new(review, "status",
                        json_pack("{sO}", "userInfo", request_of(call)->user.info));
    return NULL;
}

const struct kind token_review_kind = {
    .group = AUTHENTICATION_GROUP,
    .version = "v1",
    .name = "TokenReview",
    .plural = "tokenreviews",
    .answer = answer_token_review,
};

const struct kind self_review_kind = {
    .group = AUTHENTICATION_GROUP,
    .version = "v1",
    .name = "SelfSubjectReview",
    .plural = "selfsubjectreviews",
    .answer = answer_self_review,
};
