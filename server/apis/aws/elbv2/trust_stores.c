#include "apis/aws/elbv2/trust_stores.h"

#include "apis/aws/elbv2/children.h"
#include "apis/aws/elbv2/operations.h"
#include "apis/aws/elbv2/quotas.h"
#include "apis/aws/tags.h"
#include "core/ids.h"
#include "core/work.h"

/* The URL of the bundle of certificates. */
#define PART_BUNDLE "Bundle"

static bool is_bucket_name(const char *text)
{
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789.-");
    return text[length] == '\0' && length > 0 && length <= 63;
}

json_t *elbv2_locate_in_s3(struct call *call, const char *bucket, const char *key,
                           const char *version, const char *missing)
{
    if (!is_bucket_name(bucket) || *key == '\0') {
        aws_refuse(call, missing, "The object '%s' was not found in the bucket '%s'", key, bucket);
        return NULL;
    }
    const struct aws_region *region = aws_detail(call)->region;
    struct buffer url = {0};
    buffer_printf(&url, "https://%s.s3.%s.%s/", bucket, region->name, region->domain);
    url_encode(&url, key);
    if (version != NULL && *version != '\0') {
        buffer_add(&url, "?versionId=");
        url_encode(&url, version);
    }
    json_t *location = json_string(buffer_text(&url));
    buffer_free(&url);
    return location;
}

static json_t *locate_bundle(struct call *call)
{
    return elbv2_locate_in_s3(call, value_text(call->params, "CaCertificatesBundleS3Bucket"),
                              value_text(call->params, "CaCertificatesBundleS3Key"),
                              value_text(call->params, "CaCertificatesBundleS3ObjectVersion"),
                              "CaCertificatesBundleNotFound");
}

bool elbv2_check_trust_store(struct call *call, const char *arn)
{
    struct elbv2_resource store;
    return elbv2_open(call, arn, &store) &&
           (text_is(value_text(store.description, "Status"), "ACTIVE") ||
            aws_refuse(call, "TrustStoreNotReady", "Trust store '%s' is not active", arn));
}

/* `data` is the description as created. A trust store has no status for failure. */
static void finish_creating(void *collection, json_t *data, const struct work_outcome *outcome)
{
    struct elbv2_resource store;
    if (!outcome->failed && elbv2_find_again(collection, &trust_store_kind, "Name", data, &store))
        elbv2_set_member(&store, "Status", json_string("ACTIVE"));
}

static void create_trust_store(struct call *call)
{
    const char *name = value_text(call->params, "Name");
    struct elbv2_resource store;
    if (elbv2_by_name(call, NULL, &trust_store_kind, name, &store)) {
        elbv2_refuse_duplicate(call, &trust_store_kind, name);
        return;
    }
    json_t *bundle = NULL;
    if (!tags_check(call) ||
        !quota_check(call, QUOTA_TRUST_STORES, (size_t)store_size(store.collection, "") + 1) ||
        (bundle = locate_bundle(call)) == NULL)
        return;
    json_t *description = json_pack(
        "{so ss ss si si}", "TrustStoreArn",
        arn_for_name(call, &trust_store_kind, name, id_of(call->world, store.collection, name)),
        "Name", name, "Status", "CREATING", "NumberOfCaCertificates", 1, "TotalRevokedEntries", 0);
    elbv2_create(&store, description, json_object_get(call->params, "Tags"));
    elbv2_update(&store, PART_BUNDLE, bundle);
    work_start(call->world, finish_creating, store.collection, json_incref(description), 0);
    elbv2_reply(call, json_incref(description));
}

static void modify_trust_store(struct call *call)
{
    struct elbv2_resource store;
    json_t *bundle = NULL;
    if (!elbv2_open(call, elbv2_subject(call), &store) || (bundle = locate_bundle(call)) == NULL)
        return;
    elbv2_update(&store, PART_BUNDLE, bundle);
    elbv2_reply(call, json_incref(store.description));
}

static void delete_trust_store(struct call *call)
{
    struct elbv2_resource store;
    if (!elbv2_open(call, elbv2_subject(call), &store))
        return;
    if (children_are_referenced(call, ASSOCIATIONS, store.address.name)) {
        aws_refuse(call, "TrustStoreInUse", "Trust store '%s' is currently in use by a listener",
                   store.arn);
        return;
    }
    children_delete(call, REVOCATIONS, store.address.name);
    store_delete(store.collection, store.address.name);
}

static void describe_trust_stores(struct call *call)
{
    elbv2_reply_listed(call, "TrustStoreArns", elbv2_as_stored);
}

static void get_bundle(struct call *call)
{
    struct elbv2_resource store;
    if (elbv2_read(call, elbv2_subject(call), &store))
        aws_reply_with(call, "Location", json_incref(json_object_get(store.value, PART_BUNDLE)));
}

static void describe_associations(struct call *call)
{
    struct elbv2_resource store;
    struct aws_page page;
    if (!elbv2_read(call, elbv2_subject(call), &store) || !aws_page_open(&page, call))
        return;
    children_fill_page(&page, ASSOCIATIONS, store.address.name);
    for (size_t i = 0; i < json_array_size(page.items); i++)
        json_array_set_new(page.items, i,
                           json_pack("{sO}", "ResourceArn", json_array_get(page.items, i)));
    aws_page_reply(&page, "TrustStoreAssociations");
}

/* Only an association with another account's listener can be deleted, and there is one account. */
static void delete_shared_association(struct call *call)
{
    struct elbv2_resource store;
    if (!elbv2_open(call, elbv2_subject(call), &store))
        return;
    const char *arn = value_text(call->params, "ResourceArn");
    struct elbv2_address listener;
    arn_parse(aws_detail(call)->region, arn, &listener);
    char *name = xasprintf("%s/%s", store.address.name, listener.name);
    json_t *user = record_value(view_get(&call->view, aws_collection(call, ASSOCIATIONS), name));
    aws_refuse_plainly(call, text_is(json_string_value(user), arn) ? "DeleteAssociationSameAccount"
                                                                   : "AssociationNotFound");
    free(name);
}

/* A policy comes of sharing a resource with another account, so there never is one. */
static void get_resource_policy(struct call *call)
{
    const char *arn = value_text(call->params, "ResourceArn");
    struct elbv2_resource resource;
    if (!elbv2_by_arn(call, &call->view, arn, &resource))
        aws_refuse(call, "ResourceNotFound", "Resource '%s' not found", arn);
}

#define BUNDLE_FIELDS                                                                              \
    {"CaCertificatesBundleS3Bucket", .required = true},                                            \
        {"CaCertificatesBundleS3Key", .required = true},                                           \
    {                                                                                              \
        "CaCertificatesBundleS3ObjectVersion"                                                      \
    }

static const struct field create_input[] = {
    {"Name", .required = true, .kind = &trust_store_kind},
    BUNDLE_FIELDS,
    {TAGS_FIELD},
    {0},
};

static const struct field describe_input[] = {
    {"TrustStoreArns", FIELD_ARN, .list = MAX_RESOURCES_A_CALL, .kind = &trust_store_kind},
    {"Names", .list = MAX_RESOURCES_A_CALL, .kind = &trust_store_kind},
    PAGE_FIELDS,
    {0},
};

static const struct field association_input[] = {
    TRUST_STORE_FIELD,
    {"ResourceArn", FIELD_ARN, .required = true, .kind = &listener_kind},
    {0},
};

static const struct field policy_input[] = {
    {"ResourceArn", FIELD_ARN, .required = true, .kind = &any_kind},
    {0},
};

const struct aws_operation elbv2_trust_store_operations[] = {
    {"DescribeTrustStores", EFFECT_READ, &trust_store_kind, describe_input, describe_trust_stores},
    {"CreateTrustStore", EFFECT_CREATE, &trust_store_kind, create_input, create_trust_store},
    {"ModifyTrustStore", EFFECT_UPDATE, &trust_store_kind, INPUT(TRUST_STORE_FIELD, BUNDLE_FIELDS),
     modify_trust_store},
    {"DeleteTrustStore", EFFECT_DELETE, &trust_store_kind, INPUT(TRUST_STORE_FIELD),
     delete_trust_store},
    {"GetTrustStoreCaCertificatesBundle", EFFECT_READ, &trust_store_kind, INPUT(TRUST_STORE_FIELD),
     get_bundle},
    {"DescribeTrustStoreAssociations", EFFECT_READ, &trust_store_kind,
     INPUT(TRUST_STORE_FIELD, PAGE_FIELDS), describe_associations},
    {"DeleteSharedTrustStoreAssociation", EFFECT_UPDATE, &trust_store_kind, association_input,
     delete_shared_association},
    {"GetResourcePolicy", EFFECT_READ, NULL, policy_input, get_resource_policy},
    {0},
};
