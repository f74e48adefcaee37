#include "apis/aws/ec2_id.h"

#include "base/text.h"

enum { MAX_DIGITS = 17 };

bool ec2_id_is_well_formed(const char *id, const char *prefix)
{
    const char *digits = text_after(id, prefix);
    size_t count = digits != NULL ? strspn(digits, "0123456789abcdef") : 0;
    return count > 0 && count <= MAX_DIGITS && digits[count] == '\0';
}
