#include "apis/aws/balancing.h"

#include <ctype.h>
#include <inttypes.h>

#include "apis/aws/page.h"
#include "apis/aws/reply.h"
#include "base/hash.h"

size_t balancing_name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '-')
        length++;
    return length;
}

const char *balancing_name_problem(const char *name, bool of_balancer)
{
    size_t length = balancing_name_length(name);
    if (name[length] != '\0')
        return "can only contain characters that are alphanumeric characters or hyphens(-)";
    if (length == 0)
        return "cannot be empty";
    if (length > ELB_MAX_NAME_LENGTH)
        return "cannot be longer than '32' characters";
    if (name[0] == '-' || name[length - 1] == '-')
        return "cannot begin or end with a hyphen(-)";
    return of_balancer && text_after(name, "internal-") ? "cannot begin with 'internal-'" : NULL;
}

json_t *balancing_dns_name(const struct aws_region *region, const char *name, bool internal,
                           uint64_t id)
{
    return json_sprintf("%s%s-%" PRIu32 ".%s.elb.%s", internal ? "internal-" : "", name,
                        (uint32_t)id >> 1, region->name, region->domain);
}

json_t *balancing_hosted_zone(const struct call *call, const char *type)
{
    uint64_t region_id = hash_text(call->world->seed, aws_detail(call)->region->name);
    return json_sprintf("Z%013" PRIX64, hash_text(region_id, type) >> 12);
}

json_t *balancing_timestamp(const struct call *call)
{
    char text[TIME_TEXT_SIZE];
    return json_string(text_from_time(clock_now_ms(&call->world->clock) * 1000, 3, text));
}

bool balancing_check_quota(struct call *call, const struct account_limit *limit, size_t total)
{
    if (!aws_quotas_apply(call) || total <= limit->most)
        return true;
    return limit->message != NULL ? aws_refuse(call, limit->error, "%s", limit->message)
                                  : aws_refuse_plainly(call, limit->error);
}

void balancing_reply_limits(struct call *call, const struct account_limit *limits, size_t count)
{
    struct aws_page page;
    if (!aws_page_open(&page, call))
        return;
    for (const struct account_limit *limit = limits; limit < limits + count; limit++) {
        size_t most = aws_settings(call)->quotas ? limit->most : INT32_MAX;
        if (strcmp(limit->name, page.after) > 0 && aws_page_admit(&page, limit->name))
            json_array_append_new(page.items, json_pack("{ss so}", "Name", limit->name, "Max",
                                                        json_sprintf("%zu", most)));
    }
    aws_page_reply(&page, "Limits");
}
