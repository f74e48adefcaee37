#include "apis/aws/ec2/tags.h"

#include "apis/aws/ec2/filter.h"
#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/operations.h"
#include "apis/aws/tags.h"

static bool check_count(struct call *call, json_t *tags)
{
    return json_array_size(tags) <= MAX_TAGS || aws_refuse_plainly(call, "TagLimitExceeded");
}

static bool check_tags(struct call *call, json_t *tags)
{
    for (size_t i = 0; i < json_array_size(tags); i++)
        if (tags_is_reserved(value_text(json_array_get(tags, i), "Key")))
            return aws_invalid(call, "Tag keys starting with 'aws:' are reserved for internal use");
    return check_count(call, tags);
}

static json_t *specified_tags(const struct call *call)
{
    return json_object_get(json_array_get(json_object_get(call->params, "TagSpecification"), 0),
                           "Tag");
}

bool ec2_tags_check(struct call *call)
{
    return check_tags(call, specified_tags(call));
}

void ec2_tags_apply(const struct call *call, struct entity *draft)
{
    json_object_set_new(draft->description, "TagSet", tags_merge(NULL, specified_tags(call)));
}

const char *ec2_tags_name(const struct call *call, const char *fallback)
{
    json_t *tags = specified_tags(call);
    const char *name = value_text_or(json_array_get(tags, tags_index(tags, "Name")), "Value", "");
    return *name != '\0' ? name : fallback;
}

static json_t *tags_of(const struct entity *entity)
{
    return json_object_get(entity->description, "TagSet");
}

/* Without a value a key goes whatever it holds, and without any key all go. */
static json_t *without_tags(json_t *tags, json_t *unwanted)
{
    json_t *kept = unwanted != NULL ? json_copy(tags) : json_array(), *tag;
    size_t index;
    json_array_foreach (unwanted, index, tag) {
        size_t position = tags_index(kept, value_text(tag, "Key"));
        if (json_object_get(tag, "Value") == NULL ||
            json_equal(tag, json_array_get(kept, position)))
            json_array_remove(kept, position);
    }
    return kept;
}

/* Changes the tags of every resource, or of none. `change` returns a new list. */
static void retag(struct call *call, json_t *(*change)(json_t *tags, json_t *given))
{
    json_t *ids = json_object_get(call->params, "ResourceId"), *changed = json_array();
    struct entity entities[MAX_IDS_A_CALL];
    /* All are looked up first, lest one object's absence shorten or stretch another's lag. */
    for (size_t i = 0; i < json_array_size(ids); i++) {
        const char *id = json_string_value(json_array_get(ids, i));
        entity_find(aws_detail(call)->region, &call->view, ec2_kind_of_id(id), id, &entities[i]);
    }
    size_t count = 0;
    for (; count < json_array_size(ids); count++) {
        const char *id = json_string_value(json_array_get(ids, count));
        if (!entity_open(call, ec2_kind_of_id(id), id, &entities[count]))
            break;
        json_array_append_new(
            changed, change(tags_of(&entities[count]), json_object_get(call->params, "Tag")));
        if (!check_count(call, json_array_get(changed, count)))
            break;
    }
    for (size_t i = 0; call->error == NULL && i < count; i++)
        entity_set(&entities[i], "TagSet", json_incref(json_array_get(changed, i)));
    json_decref(changed);
}

static void create_tags(struct call *call)
{
    if (check_tags(call, json_object_get(call->params, "Tag")))
        retag(call, tags_merge);
}

static void delete_tags(struct call *call)
{
    retag(call, without_tags);
}

static const struct ec2_filter listing_filters[] = {
    {"key", "TagSet.Key"},
    {"value", "TagSet.Value"},
    {"resource-id", "ResourceId"},
    {"resource-type", "ResourceType"},
    {0},
};

/* A tag's place in the listing is a letter for its kind, one for its position, and the name of its
 * resource. */
struct tag_listing {
    struct aws_page page;
    json_t *places; /* owns what the page borrows */
};

/* Lists the resource's tags from position `first` on. False once the page is full. */
static bool list_tags(struct tag_listing *listing, size_t kind, const struct entity *entity,
                      size_t first)
{
    bool has_room = true;
    for (size_t i = first; has_room && i < json_array_size(tags_of(entity)); i++) {
        json_t *tag = json_array_get(tags_of(entity), i);
        json_t *item = json_pack("{ss ss s[O]}", "ResourceId", entity->id, "ResourceType",
                                 entity->kind->base.arn_type, "TagSet", tag);
        if (ec2_filters_pass(listing->page.call, listing_filters, item)) {
            json_t *place = json_sprintf("%c%c%s", (int)('A' + kind), (int)('A' + i), entity->name);
            json_array_append_new(listing->places, place);
            has_room = aws_page_admit(&listing->page, json_string_value(place));
            json_object_del(item, "TagSet");
            json_object_update(item, tag);
            if (has_room)
                json_array_append(listing->page.items, item);
        }
        json_decref(item);
    }
    return has_room;
}

static bool list_kind(struct tag_listing *listing, size_t index, const char *only_id)
{
    struct call *call = listing->page.call;
    struct aws_region *region = aws_detail(call)->region;
    const struct ec2_kind *kind = ec2_kind_from(ec2_kinds[index]);
    const char *place = listing->page.after;
    bool resumes = *place == (char)('A' + index) && place[1] != '\0';
    size_t first = resumes ? (size_t)(place[1] - 'A' + 1) : 0;
    struct lookup lookup;
    if (only_id != NULL)
        return !entity_find(region, &call->view, kind, only_id, &lookup.found) ||
               list_tags(listing, index, &lookup.found, first);
    if (resumes && entity_find_named(region, &call->view, kind, place + 2, &lookup.found) &&
        !list_tags(listing, index, &lookup.found, first))
        return false;
    lookup_start(&lookup, region, &call->view, kind, NULL, NULL);
    lookup_skip_to(&lookup, resumes ? place + 2 : "");
    while (lookup_next(&lookup))
        if (!list_tags(listing, index, &lookup.found, 0))
            return false;
    return true;
}

static void describe_tags(struct call *call)
{
    struct tag_listing listing;
    if (!ec2_filters_check(call, listing_filters) || !aws_page_open(&listing.page, call))
        return;
    listing.places = json_array();
    const char *only_id = ec2_filters_exact_value(call, "resource-id");
    for (size_t i = 0; ec2_kinds[i] != NULL; i++)
        if ((char)('A' + i) >= *listing.page.after && !list_kind(&listing, i, only_id))
            break;
    aws_page_reply(&listing.page, "TagSet");
    json_decref(listing.places);
}

#define RESOURCES_FIELD "ResourceId", IDS_OF(any_ec2_kind), .required = true, .filled = true

static const struct field create_input[] = {
    {RESOURCES_FIELD},
    {TAG_FIELD, .required = true},
    {DRY_RUN_FIELD},
    {0},
};

static const struct field delete_input[] = {{RESOURCES_FIELD}, {TAG_FIELD}, {DRY_RUN_FIELD}, {0}};
static const struct field describe_input[] = {LISTING_FIELDS, {0}};

const struct aws_operation ec2_tag_operations[] = {
    {"CreateTags", EFFECT_UPDATE, NULL, create_input, create_tags},
    {"DeleteTags", EFFECT_UPDATE, NULL, delete_input, delete_tags},
    {"DescribeTags", EFFECT_READ, NULL, describe_input, describe_tags},
    {0},
};
