#include "apis/aws/sts.h"

#include <inttypes.h>

#include "apis/aws/reply.h"
#include "base/hash.h"

/* Every access key is a user of the one account, named after the key. */
static void get_caller_identity(struct call *call)
{
    json_t *arn = json_sprintf("arn:%s:iam::" AWS_ACCOUNT ":user/%s",
                               aws_detail(call)->region->partition, call->caller);
    json_t *id = json_sprintf("AIDA0%016" PRIX64, hash_text(call->world->seed, call->caller));
    aws_reply(call, json_pack("{so so ss}", "Arn", arn, "UserId", id, "Account", AWS_ACCOUNT));
}

static const struct aws_operation operations[] = {
    {"GetCallerIdentity", EFFECT_READ, NULL, (const struct field[]){{0}}, get_caller_identity},
    {0},
};

const struct aws_service sts_service = {
    .prefix = "sts",
    .signing_name = "sts",
    .version = "2011-06-15",
    .xml_namespace = "https://sts.amazonaws.com/doc/2011-06-15/",
    .operations = (const struct aws_operation *const[]){operations, NULL},
};
