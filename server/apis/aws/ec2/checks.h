/* Checks and refusals that several of EC2's operations share. False means that the call is refused.
 */
#pragma once

#include "apis/aws/service.h"

/* Refuses the call if quotas apply and `count` is past `most`. */
bool ec2_check_quota(struct call *call, const char *code, size_t count, size_t most);

/* Refuses a call that has anything but one parameter beside its id. */
bool ec2_check_one_attribute(struct call *call);

/* The one of these parameters that the call has, where false counts as absent. If it has none or
 * several, the result is NULL and the call is refused. `what` names them in the message. */
const char *ec2_check_exactly_one(struct call *call, const char *const *keys, const char *what);

/* AWS's wordings. All return false. */
bool ec2_refuse_block(struct call *call, const char *parameter, const char *text);
bool ec2_refuse_missing_association(struct call *call);
