/* Network ACLs. An ACL's entries are part of it, and a subnet's association is part of the subnet.
 */
#pragma once

#include "apis/aws/ec2/entity.h"

#define ACL_FIELD "NetworkAclId", ID_OF(acl_kind), .required = true

/* The numbers of the entries that end every ACL, and deny whatever is left. */
enum {
    ACL_LAST_IPV4_NUMBER = 32767,
    ACL_LAST_IPV6_NUMBER = 32768,
};

void acl_create_default(const struct entity *vpc);

/* Adds or drops the IPv6 entries that AWS keeps in a VPC's ACLs, after a change of its blocks. */
void acls_sync_ipv6_entries(const struct entity *vpc);

/* The ACL's entry with that number and direction, or NULL. */
json_t *acl_entry(const struct entity *acl, json_int_t number, bool egress);

/* Sets that entry in an ACL that is being drafted or edited. Takes over `settings`; NULL deletes.
 */
void acl_set_entry(struct entity *acl, json_int_t number, bool egress, json_t *settings);
