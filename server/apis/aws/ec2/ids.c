#include "apis/aws/ec2/ids.h"

#include <inttypes.h>

#include "apis/aws/reply.h"

/* The long ids that AWS makes all start with 0. */
#define ID_MARK "8ace3"

enum {
    ID_HASH_DIGITS = 12,
    MAX_DIGITS = 17,
};

bool ec2_id_is_well_formed(const char *id, const char *prefix)
{
    const char *digits = text_after(id, prefix);
    size_t count = digits != NULL ? strspn(digits, "0123456789abcdef") : 0;
    return count > 0 && count <= MAX_DIGITS && digits[count] == '\0';
}

bool ec2_id_is_own(const char *id)
{
    const char *digits = text_after(strrchr(id, '-'), "-" ID_MARK);
    return digits != NULL && strlen(digits) == ID_HASH_DIGITS;
}

bool ec2_id_check_own(struct call *call, const char *code, const char *id)
{
    return ec2_id_is_own(id) ||
           aws_refuse(call, code,
                      "Invalid id: \"%s\" (Raceway did not make it, so it may be a real one)", id);
}

json_t *ec2_id_from_hash(const char *prefix, uint64_t hash)
{
    return json_sprintf("%s" ID_MARK "%0*" PRIx64, prefix, ID_HASH_DIGITS,
                        hash >> (64 - 4 * ID_HASH_DIGITS));
}

const char *ec2_id_name(const struct aws_region *region, const char *id)
{
    const char *name = map_get(&region->ec2_names, id);
    return name != NULL ? name : id;
}
