#include "apis/aws/ec2/zones.h"

#include "base/text.h"

size_t zone_count(const struct aws_region *region)
{
    return text_is(region->name, "us-east-1") ? 6 : text_is(region->name, "us-west-2") ? 4 : 3;
}

json_t *zone_name(const struct aws_region *region, size_t zone)
{
    return json_sprintf("%s%c", region->name, (int)('a' + zone));
}

/* The area, the initials of what follows it, and the number: ap-southeast-2 is apse2. */
json_t *zone_id(const struct aws_region *region, size_t zone)
{
    const char *name = region->name, *number = strrchr(name, '-');
    struct buffer id = {0};
    buffer_append(&id, name, strcspn(name, "-"));
    for (const char *at = name + id.length + 1; at < number; at++)
        if (at[-1] == '-' || text_after(at, "east") != NULL || text_after(at, "west") != NULL)
            buffer_append(&id, at, 1);
    json_t *formatted = json_sprintf("%s%s-az%zu", id.data, number + 1, zone + 1);
    buffer_free(&id);
    return formatted;
}

size_t zone_find(const struct aws_region *region,
                 json_t *(*format)(const struct aws_region *region, size_t zone), const char *text)
{
    size_t zone = 0;
    for (; zone < zone_count(region); zone++) {
        json_t *formatted = format(region, zone);
        bool found = text_is(json_string_value(formatted), text);
        json_decref(formatted);
        if (found)
            break;
    }
    return zone;
}
