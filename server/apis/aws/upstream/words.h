/* What AWS's naming habits tell of an operation and of its members, for any service. */
#pragma once

#include "apis/aws/models/models.h"
#include "core/call.h"

struct aws_verb {
    const char *word;
    enum effect effect;
};

/* Splits "DescribeLogGroups" into its verb and the noun "loggroup". An unusual verb has an empty
 * word and counts as an update, since only what is surely a read may be sent twice. */
const struct aws_verb *words_split_action(const char *action, char noun[MODEL_NAME_SIZE]);

enum member_form {
    MEMBER_PLAIN, /* "cluster" may name a cluster, but "Password" must never be shown */
    MEMBER_NAME,  /* ends in Name, Id, Arn and the like */
    MEMBER_URL,
};

/* Gives what a member would name: "role" for "RoleName", and "" for "Names". */
enum member_form words_split_member(const char *member, char stem[MODEL_NAME_SIZE]);

/* Appends "policies" for "policy". */
void words_add_plural(struct buffer *out, const char *noun);
