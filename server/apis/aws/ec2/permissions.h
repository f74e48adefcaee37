/* The two forms of a security group's rules. A rule has one peer, and is what is stored. A
 * permission has a protocol and ports for any number of peers, and is what most calls send. */
#pragma once

#include "apis/aws/ec2/entity.h"

#define RULE_PEER_GROUP "ReferencedGroupInfo"
#define RULE_PEER_FILTER "referenced-group-id"

extern const struct field permission_fields[], security_rule_fields[];

#define TRAFFIC_FIELDS                                                                             \
    {"IpProtocol"}, {"FromPort", FIELD_INTEGER, .min = -1, .max = 65535},                          \
    {                                                                                              \
        "ToPort", FIELD_INTEGER, .min = -1, .max = 65535                                           \
    }

/* A rule's settings are IsEgress, IpProtocol, FromPort, ToPort, its peer and perhaps a Description.
 * Both return new values, or NULL if they refuse the call: an array of the settings that the call's
 * permissions stand for, and the settings in a request that fits `security_rule_fields`. */
json_t *permissions_read(struct call *call, const struct entity *group, bool egress);
json_t *security_rule_read(struct call *call, const struct entity *group, bool egress,
                           json_t *request);

/* Puts a rule among `permissions`, with those of the same protocol and ports. `by_traffic` is an
 * object for this function's own use, empty at first. */
void permissions_add(json_t *permissions, json_t *by_traffic, json_t *rule);

/* For the caller to free. Equal for two rules of a group if and only if they are duplicates. */
char *security_rule_signature(json_t *rule);

/* A new value for RULE_PEER_GROUP. */
json_t *security_rule_peer_group(const char *id);

/* Takes over `settings`. */
void security_rule_draft(const struct entity *group, json_t *settings, struct entity *rule);

/* Replaces the settings in a rule that is being edited. */
void security_rule_replace_settings(json_t *rule, json_t *settings);

/* Refuses the call unless the text will do as a group's name or as a description. `what` names it.
 */
bool security_text_check(struct call *call, const char *what, const char *text);
