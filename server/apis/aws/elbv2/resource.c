#include "apis/aws/elbv2/resource.h"

#include <ctype.h>

#include "apis/aws/tags.h"
#include "apis/aws/xml.h"

enum { DESCRIPTION_AS_XML = 1 };

static bool use_value(struct elbv2_resource *resource, const struct record *record)
{
    resource->record = record;
    resource->value = record_value(record);
    resource->description = json_object_get(resource->value, PART_DESCRIPTION);
    resource->arn = value_text(resource->description, resource->address.kind->arn_key);
    return record != NULL;
}

static bool load(struct view *view, struct collection *collection, const struct aws_kind *kind,
                 const char *name, struct elbv2_resource *resource)
{
    resource->address.kind = kind;
    resource->collection = collection;
    memcpy(resource->address.name, name, strlen(name) + 1);
    return use_value(resource, view_get(view, collection, name));
}

bool elbv2_by_name(const struct call *call, struct view *view, const struct aws_kind *kind,
                   const char *name, struct elbv2_resource *resource)
{
    return load(view, aws_collection(call, kind->collection), kind, name, resource);
}

/* The name alone is not enough: the ARN may be that of an earlier namesake. */
bool elbv2_by_arn(const struct call *call, struct view *view, const char *arn,
                  struct elbv2_resource *resource)
{
    struct elbv2_address address;
    arn_parse(aws_detail(call)->region, arn, &address);
    return elbv2_by_name(call, view, address.kind, address.name, resource) &&
           text_is(resource->arn, arn);
}

bool elbv2_in(struct collection *collection, const struct aws_kind *kind, const char *name,
              struct elbv2_resource *resource)
{
    return load(NULL, collection, kind, name, resource);
}

bool elbv2_find_again(struct collection *collection, const struct aws_kind *kind,
                      const char *name_key, json_t *description, struct elbv2_resource *resource)
{
    return elbv2_in(collection, kind, value_text(description, name_key), resource) &&
           text_is(resource->arn, value_text(description, kind->arn_key));
}

void elbv2_ancestor(const struct call *call, const struct elbv2_address *address,
                    const struct aws_kind *kind, struct elbv2_resource *ancestor)
{
    struct elbv2_address parent = elbv2_parent(address);
    if (parent.kind != kind)
        parent = elbv2_parent(&parent);
    elbv2_by_name(call, NULL, kind, parent.name, ancestor);
}

bool elbv2_read(struct call *call, const char *arn, struct elbv2_resource *resource)
{
    return elbv2_by_arn(call, &call->view, arn, resource) ||
           elbv2_refuse_missing(call, resource->address.kind, arn);
}

bool elbv2_try_open(struct call *call, const char *arn, struct elbv2_resource *resource)
{
    return elbv2_by_arn(call, &call->view, arn, resource) &&
           elbv2_by_arn(call, NULL, arn, resource);
}

bool elbv2_open(struct call *call, const char *arn, struct elbv2_resource *resource)
{
    return elbv2_try_open(call, arn, resource) ||
           elbv2_refuse_missing(call, resource->address.kind, arn);
}

const char *elbv2_subject(const struct call *call)
{
    return value_text(call->params, aws_detail(call)->operation->kind->arn_key);
}

void elbv2_update(struct elbv2_resource *resource, const char *key, json_t *part)
{
    if (json_equal(part, json_object_get(resource->value, key))) {
        json_decref(part);
        return;
    }
    json_t *value = json_copy(resource->value);
    json_object_set_new(value, key, part);
    use_value(resource, store_put(resource->collection, resource->address.name, value));
}

void elbv2_set_member(struct elbv2_resource *resource, const char *key, json_t *value)
{
    json_t *description = json_copy(resource->description);
    json_object_set_new(description, key, value);
    elbv2_update(resource, PART_DESCRIPTION, description);
}

json_t *elbv2_state_after(const struct work_outcome *outcome, const char *success)
{
    const char *reason = outcome->message != NULL ? outcome->message : "Provisioning failed";
    return outcome->failed ? json_pack("{ss ss}", "Code", "failed", "Reason", reason)
                           : json_pack("{ss}", "Code", success);
}

bool elbv2_change_description(struct call *call, struct elbv2_resource *resource,
                              bool (*apply)(struct call *call, json_t *description))
{
    json_t *description = json_copy(resource->description);
    bool accepted = apply(call, description);
    if (accepted)
        elbv2_update(resource, PART_DESCRIPTION, json_incref(description));
    json_decref(description);
    return accepted;
}

void elbv2_create(struct elbv2_resource *resource, json_t *description, json_t *tags)
{
    json_t *value = json_object();
    json_object_set_new(value, PART_DESCRIPTION, description);
    json_object_set_new(value, PART_TAGS, tags_merge(NULL, tags));
    json_object_set_new(value, PART_ATTRIBUTES,
                        attributes_initial(resource->address.kind, description));
    use_value(resource, store_put(resource->collection, resource->address.name, value));
}

static bool has_members_of(json_t *object, json_t *other, const char *const *ignored)
{
    const char *key;
    json_t *value;
    json_object_foreach (other, key, value)
        if (!text_is_among(key, ignored) && !json_equal(value, json_object_get(object, key)))
            return false;
    return true;
}

bool elbv2_is_repeated(const struct call *call, const struct elbv2_resource *existing,
                       json_t *description, const char *const *ignored)
{
    json_t *tags = json_object_get(existing->value, PART_TAGS);
    json_t *merged = tags_merge(tags, json_object_get(call->params, "Tags"));
    bool has_tags = json_equal(tags, merged);
    json_decref(merged);
    return has_tags && has_members_of(existing->description, description, ignored) &&
           has_members_of(description, existing->description, ignored);
}

json_t *elbv2_as_stored(UNUSED struct call *call, const struct elbv2_resource *resource)
{
    return json_incref(resource->description);
}

void elbv2_reply(struct call *call, json_t *description)
{
    json_t *list = json_array();
    json_array_append_new(list, description);
    aws_reply_with(call, aws_detail(call)->operation->kind->list_key, list);
}

/* A description that is sent as it is stored is written once, and its XML is kept with it. */
static void add_item(struct call *call, const struct elbv2_resource *resource,
                     elbv2_describer *describe, struct buffer *items)
{
    json_t *description = describe(call, resource);
    if (description == resource->description) {
        struct buffer *kept = record_rendering(resource->record, DESCRIPTION_AS_XML);
        if (kept->length == 0)
            xml_add_item(kept, description);
        buffer_append(items, kept->data, kept->length);
    } else {
        xml_add_item(items, description);
    }
    json_decref(description);
}

static bool is_repeat(json_t *items, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (json_equal(json_array_get(items, i), json_array_get(items, index)))
            return true;
    return false;
}

void elbv2_reply_chosen(struct call *call, json_t *wanted, bool by_arn, elbv2_describer *describe)
{
    const struct aws_kind *kind = aws_detail(call)->operation->kind;
    struct buffer items = {0};
    const char *missing = NULL;
    /* All are looked up even so, lest one object's absence shorten or stretch another's lag. */
    for (size_t i = 0; i < json_array_size(wanted); i++) {
        const char *identity = json_string_value(json_array_get(wanted, i));
        struct elbv2_resource resource;
        if (by_arn ? !elbv2_by_arn(call, &call->view, identity, &resource)
                   : !elbv2_by_name(call, &call->view, kind, identity, &resource))
            missing = missing != NULL ? missing : identity;
        else if (!is_repeat(wanted, i))
            add_item(call, &resource, describe, &items);
    }
    if (missing != NULL)
        elbv2_refuse_missing(call, kind, missing);
    else
        aws_reply_items(call, kind->list_key, &items, NULL);
    buffer_free(&items);
}

void elbv2_reply_page(struct call *call, const char *prefix, elbv2_describer *describe)
{
    const struct aws_kind *kind = aws_detail(call)->operation->kind;
    struct elbv2_resource resource = {{kind}, aws_collection(call, kind->collection)};
    struct aws_page page;
    if (!aws_page_open(&page, call))
        return;
    for (struct scan scan = view_scan_after(&call->view, resource.collection, prefix, page.after);
         scan_next(&scan) && aws_page_admit(&page, scan.name);) {
        memcpy(resource.address.name, scan.name, strlen(scan.name) + 1);
        use_value(&resource, scan.record);
        add_item(call, &resource, describe, &page.xml);
    }
    aws_page_reply(&page, kind->list_key);
}

void elbv2_reply_listed(struct call *call, const char *arns_key, elbv2_describer *describe)
{
    json_t *arns = json_object_get(call->params, arns_key);
    json_t *names = json_object_get(call->params, "Names");
    const char *noun = aws_detail(call)->operation->kind->noun;
    if (json_array_size(arns) > 0 && json_array_size(names) > 0)
        aws_invalid(call, "%c%s names and %s ARNs cannot be specified at the same time",
                    toupper(*noun), noun + 1, noun);
    else if (json_array_size(arns) > 0)
        elbv2_reply_chosen(call, arns, true, describe);
    else if (json_array_size(names) > 0)
        elbv2_reply_chosen(call, names, false, describe);
    else
        elbv2_reply_page(call, "", describe);
}

bool elbv2_check_one_filter(struct call *call, const char *const *keys, const char *message)
{
    size_t given = 0;
    for (; json_object_size(call->params) > 1 && *keys != NULL; keys++) {
        json_t *filter = json_object_get(call->params, *keys);
        given += json_is_string(filter) || json_array_size(filter) > 0;
    }
    return given <= 1 || aws_invalid(call, "%s", message);
}

bool elbv2_refuse_missing(struct call *call, const struct aws_kind *kind, const char *identity)
{
    const char *listed = text_after(aws_detail(call)->operation->name, "Describe");
    if (kind == &balancer_kind && text_after(identity, "arn:") == NULL)
        return aws_refuse(call, kind->missing, "Load balancers '[%s]' not found", identity);
    if (text_is(listed, kind->list_key))
        return aws_refuse_plainly(call, kind->missing);
    const char *noun = kind == &group_kind  ? "target groups"
                       : kind == &rule_kind ? "rule"
                                            : kind->noun;
    return aws_refuse(call, kind->missing, "%c%s '%s' not found", toupper(*noun), noun + 1,
                      identity);
}

bool elbv2_refuse_duplicate(struct call *call, const struct aws_kind *kind, const char *name)
{
    return aws_refuse(call, kind->duplicate, "A %s with the same name '%s' exists%s", kind->noun,
                      name, kind != &trust_store_kind ? ", but with different settings" : "");
}

bool elbv2_refuse_in_use(struct call *call, const char *group_arn)
{
    return aws_refuse(call, "ResourceInUse",
                      "Target group '%s' is currently in use by a listener or a rule", group_arn);
}

bool elbv2_refuse_priority(struct call *call, unsigned priority)
{
    return aws_refuse(call, rule_kind.duplicate, "Priority '%u' is currently in use", priority);
}

void elbv2_set_default(json_t *object, const char *key, json_t *value)
{
    if (json_object_get(object, key) == NULL)
        json_object_set(object, key, value);
    json_decref(value);
}
