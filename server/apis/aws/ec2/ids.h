/* The ids of EC2's resources. Those that Raceway makes have a mark. Any other is a literal: an id
 * that a configuration brings along, and whose resource is assumed to exist. */
#pragma once

#include "apis/aws/service.h"

/* `prefix` is as in "vpc-", and up to 17 hex digits must follow it. */
bool ec2_id_is_well_formed(const char *id, const char *prefix);

/* False for a literal. */
bool ec2_id_is_own(const char *id);

/* Refuses the call with `code` for a literal. Never "not found": Terraform would drop a real
 * resource from its state. */
bool ec2_id_check_own(struct call *call, const char *code, const char *id);

/* A new string: the kind's prefix, the mark, and digits from `hash`. */
json_t *ec2_id_from_hash(const char *prefix, uint64_t hash);

/* The name that goes with an id, or else the id itself. */
const char *ec2_id_name(const struct aws_region *region, const char *id);
