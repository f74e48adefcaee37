/* A trust store's revocation lists. A stored one is {Description, Location}. */
#include "apis/aws/elbv2/children.h"
#include "apis/aws/elbv2/operations.h"
#include "apis/aws/elbv2/quotas.h"
#include "apis/aws/elbv2/trust_stores.h"

/* Ids count up, and none is given twice. */
#define PART_LAST_ID "LastRevocationId"
#define LIST_KEY "TrustStoreRevocations"

enum { MAX_REVOCATIONS_A_CALL = 100 };

/* For the caller to free. Padded, so that name order is the order of ids. */
static char *name_of(const struct elbv2_resource *store, json_int_t id)
{
    return xasprintf("%s/%019lld", store->address.name, id);
}

/* A new object of the revocations that `ids` name, by their names in the store. Or NULL if the call
 * cannot see one of them, and is refused. */
static json_t *find_all(struct call *call, const struct elbv2_resource *store, json_t *ids)
{
    json_t *found = json_object(), *id, *missing = NULL;
    size_t index;
    json_array_foreach (ids, index, id) {
        char *name = name_of(store, json_integer_value(id));
        json_t *stored =
            record_value(view_get(&call->view, aws_collection(call, REVOCATIONS), name));
        if (stored != NULL)
            json_object_set(found, name, stored);
        else if (missing == NULL)
            missing = id;
        free(name);
    }
    if (missing == NULL)
        return found;
    aws_refuse(call, "RevocationIdNotFound", "Revocation ID '%lld' not found",
               json_integer_value(missing));
    json_decref(found);
    return NULL;
}

static void recount(const struct call *call, struct elbv2_resource *store)
{
    size_t count = children_count(call, REVOCATIONS, store->address.name);
    elbv2_set_member(store, "TotalRevokedEntries", json_integer((json_int_t)count));
}

/* A new list of the URLs of the call's files, or NULL if it is refused. */
static json_t *locate_all(struct call *call, json_t *contents)
{
    json_t *locations = json_array(), *content;
    size_t index;
    json_array_foreach (contents, index, content) {
        json_t *location = elbv2_locate_in_s3(
            call, value_text_or(content, "S3Bucket", ""), value_text_or(content, "S3Key", ""),
            value_text(content, "S3ObjectVersion"), "RevocationContentNotFound");
        if (location == NULL) {
            json_decref(locations);
            return NULL;
        }
        json_array_append_new(locations, location);
    }
    return locations;
}

static void add_revocations(struct call *call)
{
    json_t *contents = json_object_get(call->params, "RevocationContents"), *locations = NULL;
    struct elbv2_resource store;
    if (!elbv2_open(call, elbv2_subject(call), &store) ||
        !quota_check(call, QUOTA_REVOCATIONS,
                     children_count(call, REVOCATIONS, store.address.name) +
                         json_array_size(contents)) ||
        (locations = locate_all(call, contents)) == NULL)
        return;
    json_t *descriptions = json_array(), *location;
    json_int_t id = value_integer(store.value, PART_LAST_ID);
    size_t index;
    json_array_foreach (locations, index, location) {
        char *name = name_of(&store, ++id);
        json_t *description = json_pack("{ss sI ss si}", "TrustStoreArn", store.arn, "RevocationId",
                                        id, "RevocationType", "CRL", "NumberOfRevokedEntries", 1);
        store_put(aws_collection(call, REVOCATIONS), name,
                  json_pack("{sO sO}", PART_DESCRIPTION, description, "Location", location));
        json_array_append_new(descriptions, description);
        free(name);
    }
    elbv2_update(&store, PART_LAST_ID, json_integer(id));
    recount(call, &store);
    aws_reply_with(call, LIST_KEY, descriptions);
    json_decref(locations);
}

static void remove_revocations(struct call *call)
{
    struct elbv2_resource store;
    json_t *found = NULL, *stored;
    if (!elbv2_open(call, elbv2_subject(call), &store) ||
        (found = find_all(call, &store, json_object_get(call->params, "RevocationIds"))) == NULL)
        return;
    const char *name;
    json_object_foreach (found, name, stored)
        store_delete(aws_collection(call, REVOCATIONS), name);
    recount(call, &store);
    json_decref(found);
}

static void describe_revocations(struct call *call)
{
    json_t *ids = json_object_get(call->params, "RevocationIds"), *found = NULL, *stored;
    struct elbv2_resource store;
    struct aws_page page;
    if (elbv2_read(call, elbv2_subject(call), &store) &&
        (found = find_all(call, &store, ids)) != NULL && aws_page_open(&page, call)) {
        const char *name;
        json_object_foreach (found, name, stored)
            json_array_append(page.items, stored);
        if (json_array_size(ids) == 0)
            children_fill_page(&page, REVOCATIONS, store.address.name);
        size_t index;
        json_array_foreach (page.items, index, stored)
            json_array_set(page.items, index, json_object_get(stored, PART_DESCRIPTION));
        aws_page_reply(&page, LIST_KEY);
    }
    json_decref(found);
}

static void get_revocation_content(struct call *call)
{
    json_t *ids = json_pack("[O]", json_object_get(call->params, "RevocationId")), *found = NULL;
    struct elbv2_resource store;
    if (elbv2_read(call, elbv2_subject(call), &store) &&
        (found = find_all(call, &store, ids)) != NULL)
        aws_reply(call,
                  value_copy_members(json_object(), json_object_iter_value(json_object_iter(found)),
                                     WORDS("Location")));
    json_decref(found);
    json_decref(ids);
}

#define ID_TYPE FIELD_INTEGER, .max = INT64_MAX

static const struct field content_fields[] = {
    {"S3Bucket"}, {"S3Key"}, {"S3ObjectVersion"}, {"RevocationType", .choices = WORDS("CRL")}, {0},
};

static const struct field add_input[] = {
    TRUST_STORE_FIELD,
    {"RevocationContents", FIELD_STRUCTURE, .list = MAX_REVOCATIONS_A_CALL,
     .members = content_fields},
    {0},
};

static const struct field remove_input[] = {
    TRUST_STORE_FIELD,
    {"RevocationIds", ID_TYPE, .required = true, .list = MAX_REVOCATIONS_A_CALL},
    {0},
};

static const struct field describe_input[] = {
    TRUST_STORE_FIELD,
    {"RevocationIds", ID_TYPE, .list = MAX_REVOCATIONS_A_CALL},
    PAGE_FIELDS,
    {0},
};

static const struct field content_input[] = {
    TRUST_STORE_FIELD,
    {"RevocationId", ID_TYPE, .required = true},
    {0},
};

const struct aws_operation elbv2_revocation_operations[] = {
    {"DescribeTrustStoreRevocations", EFFECT_READ, &trust_store_kind, describe_input,
     describe_revocations},
    {"AddTrustStoreRevocations", EFFECT_UPDATE, &trust_store_kind, add_input, add_revocations},
    {"RemoveTrustStoreRevocations", EFFECT_UPDATE, &trust_store_kind, remove_input,
     remove_revocations},
    {"GetTrustStoreRevocationContent", EFFECT_READ, &trust_store_kind, content_input,
     get_revocation_content},
    {0},
};
