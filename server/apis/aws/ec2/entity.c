#include "apis/aws/ec2/entity.h"

#include "apis/aws/ec2/index.h"
#include "apis/aws/reply.h"
#include "base/hash.h"
#include "core/ids.h"

static struct collection *collection_of(struct aws_region *region, const struct ec2_kind *kind)
{
    return region_collection(region, kind->base.collection);
}

static void use_value(struct entity *entity, json_t *value)
{
    entity->value = value;
    entity->description = json_object_get(value, ENTITY_DESCRIPTION);
    entity->id = entity_text(entity, entity->kind->base.arn_key);
}

bool entity_find_named(struct aws_region *region, struct view *view, const struct ec2_kind *kind,
                       const char *name, struct entity *entity)
{
    *entity = (struct entity){region, kind, name};
    if (name == NULL)
        return false;
    use_value(entity, record_value(view_get(view, collection_of(region, kind), name)));
    json_t *left_by = json_object_get(entity->value, ENTITY_LEFT_BY);
    if (left_by != NULL)
        view_get(view, region_collection(region, value_text(left_by, "Kind")),
                 value_text(left_by, "Name"));
    return entity->value != NULL;
}

/* The name alone is not enough: the id may be that of an earlier namesake. */
bool entity_find(struct aws_region *region, struct view *view, const struct ec2_kind *kind,
                 const char *id, struct entity *entity)
{
    const char *name = id != NULL ? map_get(&region->ec2_names, id) : NULL;
    return entity_find_named(region, view, kind, name, entity) && text_is(entity->id, id);
}

bool entity_refuse_missing(struct call *call, const struct ec2_kind *kind, const char *id)
{
    return aws_refuse(call, kind->base.missing, "The %s '%s' does not exist", kind->base.noun, id);
}

bool entity_refuse_in_use(struct call *call, const struct ec2_kind *kind, const char *id)
{
    if (kind == &security_group_kind)
        return aws_refuse(call, "DependencyViolation", "resource %s has a dependent object", id);
    return aws_refuse(call, "DependencyViolation",
                      "The %s '%s' has dependencies and cannot be deleted.", kind->base.arn_type,
                      id);
}

bool entity_read(struct call *call, const struct ec2_kind *kind, const char *id,
                 struct entity *entity)
{
    return entity_find(aws_detail(call)->region, &call->view, kind, id, entity) ||
           entity_refuse_missing(call, kind, id);
}

bool entity_open(struct call *call, const struct ec2_kind *kind, const char *id,
                 struct entity *entity)
{
    return entity_read(call, kind, id, entity) &&
           (entity_find(entity->region, NULL, kind, id, entity) ||
            entity_refuse_missing(call, kind, id));
}

bool entity_open_given(struct call *call, const struct ec2_kind *kind, struct entity *entity)
{
    return entity_open(call, kind, value_text(call->params, kind->base.arn_key), entity);
}

/* Writes the name with that number in place of what follows its first `length` bytes. */
static bool is_taken(const struct collection *collection, struct buffer *name, size_t length,
                     size_t number)
{
    buffer_truncate(name, length);
    if (number > 1)
        buffer_printf(name, "~%zu", number);
    return store_get(collection, buffer_text(name)) != NULL;
}

char *entity_next_name(struct aws_region *region, const struct ec2_kind *kind, const char *parent,
                       const char *leaf)
{
    struct buffer name = {0};
    if (parent != NULL)
        buffer_printf(&name, "%s/", ec2_id_name(region, parent));
    /* The first slash of a name ends its namespace. */
    for (const char *at = leaf; *at != '\0'; at++)
        buffer_append(&name, *at == '/' && parent == NULL ? "-" : at, 1);

    /* Doubling and then halving finds a free number quickly among any count of namesakes. */
    const struct collection *collection = collection_of(region, kind);
    size_t length = name.length, taken = 0, vacant = 1;
    for (; is_taken(collection, &name, length, vacant); vacant *= 2)
        taken = vacant;
    while (taken + 1 < vacant) {
        size_t middle = (taken + vacant) / 2;
        *(is_taken(collection, &name, length, middle) ? &taken : &vacant) = middle;
    }
    is_taken(collection, &name, length, vacant);
    return buffer_take(&name);
}

json_t *entity_draft(struct aws_region *region, const struct ec2_kind *kind, const char *parent,
                     const char *leaf, json_t *members, struct entity *entity)
{
    char *name = entity_next_name(region, kind, parent, leaf);
    uint64_t hash = id_of(region->world, collection_of(region, kind), name);
    json_t *id = ec2_id_from_hash(kind->id_prefix, hash);
    while (map_get(&region->ec2_names, json_string_value(id)) != NULL) {
        json_decref(id);
        id = ec2_id_from_hash(kind->id_prefix, hash = hash_number(hash, 1));
    }
    map_slot(&region->ec2_names, json_string_value(id))->value = name;
    *entity = (struct entity){region, kind, name};
    use_value(entity,
              json_pack("{s{so s[]}}", ENTITY_DESCRIPTION, kind->base.arn_key, id, "TagSet"));
    json_object_update_new(entity->description, members);
    return entity->description;
}

json_t *entity_edit(struct entity *entity)
{
    entity->value = json_copy(entity->value);
    return entity->description = value_unshare_member(entity->value, ENTITY_DESCRIPTION);
}

void entity_save(struct entity *entity)
{
    struct collection *collection = collection_of(entity->region, entity->kind);
    json_t *earlier = record_value(store_get(collection, entity->name));
    if (json_equal(earlier, entity->value)) {
        json_decref(entity->value);
        use_value(entity, earlier);
        return;
    }
    ec2_index_update(entity->region, entity->kind, entity->name,
                     json_object_get(earlier, ENTITY_DESCRIPTION), entity->description);
    store_put(collection, entity->name, entity->value);
}

void entity_set(struct entity *entity, const char *key, json_t *value)
{
    json_object_set_new(entity_edit(entity), key, value);
    entity_save(entity);
}

void entity_add_arn(struct entity *entity, const char *key)
{
    json_object_set_new(entity->description, key,
                        json_sprintf("arn:%s:ec2:%s:" AWS_ACCOUNT ":%s/%s",
                                     entity->region->partition, entity->region->name,
                                     entity->kind->base.arn_type, entity->id));
}

void entity_delete(const struct entity *entity)
{
    ec2_index_update(entity->region, entity->kind, entity->name, entity->description, NULL);
    store_delete(collection_of(entity->region, entity->kind), entity->name);
}

json_t *entity_describe(struct call *call, const struct entity *entity)
{
    return entity->kind->describe != NULL ? entity->kind->describe(call, entity)
                                          : json_incref(entity->description);
}

const char *entity_vpc_id(const struct entity *entity)
{
    json_t *attachment = json_array_get(json_object_get(entity->description, "AttachmentSet"), 0);
    return value_text(attachment != NULL ? attachment : entity->description, "VpcId");
}
