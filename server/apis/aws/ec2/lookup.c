#include "apis/aws/ec2/lookup.h"

static const struct collection *searched(struct aws_region *region, const struct ec2_kind *kind,
                                         const char *prefix)
{
    return region_collection(region, *prefix != '\0' ? EC2_INDEX : kind->base.collection);
}

void lookup_start(struct lookup *lookup, struct aws_region *region, struct view *view,
                  const struct ec2_kind *kind, const char *filter, const char *value)
{
    lookup->found = (struct entity){region, kind};
    lookup->prefix[0] = '\0';
    if (filter != NULL)
        ec2_index_prefix(lookup->prefix, kind, filter, value);
    lookup->scan = view_scan(view, searched(region, kind, lookup->prefix), lookup->prefix);
}

void lookup_skip_to(struct lookup *lookup, const char *after)
{
    const struct collection *collection =
        searched(lookup->found.region, lookup->found.kind, lookup->prefix);
    char *row = xasprintf("%s%s", lookup->prefix, after);
    lookup->scan = view_scan_after(lookup->scan.view, collection, lookup->prefix, row);
    free(row);
}

bool lookup_next(struct lookup *lookup)
{
    while (scan_next(&lookup->scan))
        if (entity_find_named(lookup->found.region, lookup->scan.view, lookup->found.kind,
                              lookup->scan.name + lookup->scan.prefix_length, &lookup->found))
            return true;
    return false;
}

bool lookup_first(struct aws_region *region, struct view *view, const struct ec2_kind *kind,
                  const char *filter, const char *value, struct entity *found)
{
    struct lookup lookup;
    lookup_start(&lookup, region, view, kind, filter, value);
    bool exists = lookup_next(&lookup);
    *found = lookup.found;
    return exists;
}

size_t lookup_count(struct aws_region *region, const struct ec2_kind *kind, const char *filter,
                    const char *value)
{
    char prefix[EC2_INDEX_PREFIX_SIZE] = "";
    if (filter != NULL)
        ec2_index_prefix(prefix, kind, filter, value);
    return (size_t)store_size(searched(region, kind, prefix), prefix);
}

bool lookup_finds_user_where(struct call *call, const struct ec2_kind *kind, const char *filter,
                             const char *id,
                             bool (*counts)(const struct entity *user, const void *context),
                             const void *context)
{
    struct view references = call_view_as(call, OBSERVER_REFERENCES);
    struct view *views[] = {&references, NULL};
    struct lookup users;
    for (size_t i = 0; i < COUNT(views); i++)
        for (lookup_start(&users, aws_detail(call)->region, views[i], kind, filter, id);
             lookup_next(&users);)
            if (counts == NULL || counts(&users.found, context))
                return true;
    return false;
}

bool lookup_finds_user(struct call *call, const struct ec2_kind *kind, const char *filter,
                       const char *id)
{
    return lookup_finds_user_where(call, kind, filter, id, NULL, NULL);
}

static bool find_owner(const struct call *call, struct view *view, const char *filter,
                       const char *key, struct entity *owner)
{
    const struct aws_call *detail = aws_detail(call);
    return lookup_first(detail->region, view, ec2_kind_from(detail->operation->kind), filter,
                        value_text(call->params, key), owner);
}

void lookup_concern_owner(struct call *call, const char *filter, const char *key)
{
    if (!ec2_id_check_own(call, aws_invalid_code(call), value_text(call->params, key)))
        return;
    struct entity owner;
    bool found = find_owner(call, NULL, filter, key, &owner);
    call_concerns(call, aws_collection(call, owner.kind->base.collection),
                  found ? owner.name : value_text(call->params, key));
}

bool lookup_open_owner(struct call *call, const char *filter, const char *key, struct entity *owner)
{
    return find_owner(call, &call->view, filter, key, owner) &&
           find_owner(call, NULL, filter, key, owner);
}

bool lookup_default_vpc(struct aws_region *region, struct view *view, struct entity *vpc)
{
    return entity_find_named(region, view, &vpc_kind, DEFAULT_NAME, vpc) &&
           value_is_true(vpc->description, "IsDefault");
}

bool lookup_security_group(struct aws_region *region, struct view *view, const char *vpc_id,
                           const char *name, struct entity *group)
{
    char *full_name = xasprintf("%s/%s", ec2_id_name(region, vpc_id), name);
    bool found = entity_find_named(region, view, &security_group_kind, full_name, group);
    group->name = found ? ec2_id_name(region, group->id) : NULL;
    free(full_name);
    return found;
}

bool lookup_address_user(struct view *view, const struct entity *address, struct entity *interface)
{
    return lookup_first(address->region, view, &interface_kind, "association.allocation-id",
                        address->id, interface);
}
