/* Ids of EC2's resources, which other services take on trust if they are well-formed. */
#pragma once

#include <stdbool.h>

/* `prefix` is as in "vpc-", and up to 17 hex digits must follow it. */
bool ec2_id_is_well_formed(const char *id, const char *prefix);
