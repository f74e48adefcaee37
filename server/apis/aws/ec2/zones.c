#include "apis/aws/ec2/zones.h"

#include "core/notes.h"

/* No region of AWS has a zone past f. */
#define ALL_LETTERS "abcdef"

/* The first whose name fits. */
static const struct zone_layout {
    const char *region, *letters;
    const char *numbers; /* in the id of each of ALL_LETTERS */
} layouts[] = {
    {"ap-northeast-1", "acd", "431256"}, {"ap-northeast-2", "abcd", "123456"},
    {"ca-central-1", "abd", "123456"},   {"us-east-1", "abcdef", "123456"},
    {"us-west-2", "abcd", "123456"},     {NULL, "abc", "123456"},
};

static const struct zone_layout *layout_of(const struct aws_region *region)
{
    const struct zone_layout *layout = layouts;
    while (layout->region != NULL && !text_is(layout->region, region->name))
        layout++;
    return layout;
}

const char *zone_letters(const struct aws_region *region)
{
    return layout_of(region)->letters;
}

json_t *zone_name(const struct aws_region *region, char letter)
{
    return json_sprintf("%s%c", region->name, letter);
}

/* The area, the initials of what follows it, and the number: ap-southeast-2 is apse2. */
json_t *zone_id(const struct aws_region *region, char letter)
{
    const char *name = region->name, *number = strrchr(name, '-');
    struct buffer area = {0};
    buffer_append(&area, name, strcspn(name, "-"));
    for (const char *at = name + area.length + 1; at < number; at++)
        if (at[-1] == '-' || text_after(at, "east") != NULL || text_after(at, "west") != NULL)
            buffer_append(&area, at, 1);
    json_t *id =
        json_sprintf("%s%s-az%c", area.data, number + 1, layout_of(region)->numbers[letter - 'a']);
    buffer_free(&area);
    return id;
}

char zone_find(const struct call *call, json_t *(*format)(const struct aws_region *, char),
               const char *text)
{
    const struct aws_region *region = aws_detail(call)->region;
    for (const char *letter = ALL_LETTERS; *letter != '\0'; letter++) {
        json_t *formatted = format(region, *letter);
        bool found = text_is(json_string_value(formatted), text);
        json_decref(formatted);
        if (found && strchr(zone_letters(region), *letter) == NULL)
            world_note(call->world, NOTE_NOT_ENFORCED,
                       "The zone %s was accepted, though most AWS accounts do not have it", text);
        if (found)
            return *letter;
    }
    return '\0';
}
