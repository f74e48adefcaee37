#include "apis/aws/iam/iam.h"

#include <ctype.h>
#include <inttypes.h>

#include "apis/aws/iam/certificates.h"
#include "apis/aws/iam/pem.h"
#include "apis/aws/page.h"
#include "apis/aws/reply.h"
#include "apis/aws/tags.h"
#include "base/read.h"
#include "core/ids.h"

#define NAME "ServerCertificateName"
#define METADATA "ServerCertificateMetadata"

enum {
    CERTIFICATE_QUOTA = 20,
    MAX_PEM_LENGTH = 16384,
    MAX_CHAIN_LENGTH = 2097152,
};

static const char *name_of(const struct call *call)
{
    return value_text(call->params, NAME);
}

static bool refuse_missing(struct call *call)
{
    return aws_refuse(call, server_certificate_kind.missing,
                      "The Server Certificate with name %s cannot be found.", name_of(call));
}

static bool refuse_duplicate(struct call *call, const char *name)
{
    return aws_refuse(call, server_certificate_kind.duplicate,
                      "The Server Certificate with name %s already exists.", name);
}

/* The call's certificate as the view sees it, borrowed. Or NULL, and the call is refused. */
static json_t *find(struct call *call, struct view *view)
{
    json_t *certificate = record_value(view_get(view, iam_certificates(call), name_of(call)));
    if (certificate == NULL)
        refuse_missing(call);
    return certificate;
}

/* The true version, unless the call sees none. */
static json_t *open_certificate(struct call *call)
{
    return find(call, &call->view) != NULL ? find(call, NULL) : NULL;
}

static void set_place(const struct call *call, json_t *metadata, const char *path, const char *name)
{
    json_t *arn = json_sprintf("arn:%s:iam::" AWS_ACCOUNT ":server-certificate%s%s",
                               aws_detail(call)->region->partition, path, name);
    json_object_update_new(metadata, json_pack("{ss ss so}", "Path", path, NAME, name, "Arn", arn));
}

/* A new list of the tags with the call's set in it. Or NULL, and the call is refused. */
static json_t *merge_tags(struct call *call, json_t *earlier)
{
    json_t *given = json_object_get(call->params, "Tags"), *tags = tags_merge(earlier, given);
    const char *problem = NULL;
    ITEM_EACH (tag, given) {
        if (tags_is_reserved(value_text(tag, "Key")))
            problem = "Tag keys cannot start with the reserved prefix 'aws:'.";
        else if (tags_index(given, value_text(tag, "Key")) < tag_index)
            problem = "Duplicate tag keys found.";
    }
    if (problem != NULL)
        aws_refuse(call, "InvalidInput", "%s", problem);
    else if (json_array_size(tags) > MAX_TAGS)
        aws_refuse(call, "LimitExceeded", "The number of tags has reached the maximum limit.");
    else
        return tags;
    json_decref(tags);
    return NULL;
}

/* A new string of a PEM parameter as IAM keeps it, with no white space around it. Or NULL. */
static json_t *trimmed(const struct call *call, const char *key)
{
    const char *text = value_text(call->params, key);
    if (text == NULL)
        return NULL;
    text += strspn(text, " \t\r\n");
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    return json_stringn(text, length);
}

static void upload_certificate(struct call *call)
{
    struct collection *certificates = iam_certificates(call);
    const char *name = name_of(call);
    int64_t expiration = 0;
    json_t *tags = NULL;
    if (store_get(certificates, name) != NULL)
        refuse_duplicate(call, name);
    else if (aws_quotas_apply(call) && store_size(certificates, "") >= CERTIFICATE_QUOTA)
        aws_refuse(call, "LimitExceeded",
                   "Cannot exceed quota for ServerCertificatesPerAccount: %d", CERTIFICATE_QUOTA);
    else if (iam_check_pem(call, &expiration))
        tags = merge_tags(call, NULL);
    if (tags == NULL)
        return;
    char end[TIME_TEXT_SIZE];
    json_t *metadata = json_pack(
        "{so so ss}", "ServerCertificateId",
        json_sprintf("ASCA0%016" PRIX64, id_of(call->world, certificates, name)), "UploadDate",
        aws_timestamp(call), "Expiration", text_from_time(expiration * 1000000, 0, end));
    set_place(call, metadata, value_text_or(call->params, "Path", "/"), name);
    aws_reply(call, json_pack("{sO sO}", METADATA, metadata, "Tags", tags));
    store_put(certificates, name,
              json_pack("{so so so so*}", IAM_DESCRIPTION, metadata, "Tags", tags,
                        "CertificateBody", trimmed(call, "CertificateBody"), "CertificateChain",
                        trimmed(call, "CertificateChain")));
}

static void get_certificate(struct call *call)
{
    json_t *stored = find(call, &call->view);
    if (stored == NULL)
        return;
    json_t *certificate = json_pack("{sO}", METADATA, json_object_get(stored, IAM_DESCRIPTION));
    aws_reply_with(call, "ServerCertificate",
                   value_copy_members(certificate, stored,
                                      WORDS("CertificateBody", "CertificateChain", "Tags")));
}

static void list_certificates(struct call *call)
{
    const char *path = value_text_or(call->params, "PathPrefix", "/");
    struct aws_page page;
    if (!aws_page_open(&page, call))
        return;
    for (struct scan scan = view_scan_after(&call->view, iam_certificates(call), "", page.after);
         scan_next(&scan);) {
        json_t *metadata = json_object_get(scan.record->value, IAM_DESCRIPTION);
        if (text_after(value_text(metadata, "Path"), path) == NULL)
            continue;
        if (!aws_page_admit(&page, scan.name))
            break;
        json_array_append(page.items, metadata);
    }
    aws_page_reply(&page, METADATA "List");
}

static void update_certificate(struct call *call)
{
    struct collection *certificates = iam_certificates(call);
    const char *name = value_text_or(call->params, "NewServerCertificateName", name_of(call));
    bool renames = !text_is(name, name_of(call));
    json_t *stored = open_certificate(call);
    if (stored == NULL ||
        (renames && store_get(certificates, name) != NULL && !refuse_duplicate(call, name)))
        return;
    json_t *changed = json_copy(stored), *metadata = value_unshare_member(changed, IAM_DESCRIPTION);
    set_place(call, metadata, value_text_or(call->params, "NewPath", value_text(metadata, "Path")),
              name);
    if (renames)
        store_delete(certificates, name_of(call));
    store_put(certificates, name, changed);
}

static void delete_certificate(struct call *call)
{
    json_t *stored = open_certificate(call);
    if (stored == NULL)
        return;
    const char *user = iam_certificate_user(call, name_of(call));
    if (user == NULL)
        store_delete(iam_certificates(call), name_of(call));
    else
        aws_refuse(call, "DeleteConflict",
                   "Certificate: %s is currently in use by %s. Please remove it first before "
                   "deleting it from IAM.",
                   value_text_at(stored, IAM_DESCRIPTION ".ServerCertificateId"), user);
}

/* Takes over `tags`, which is NULL for a refused call. */
static void store_tags(struct call *call, json_t *stored, json_t *tags)
{
    if (tags != NULL && !json_equal(tags, json_object_get(stored, "Tags"))) {
        json_t *changed = json_copy(stored);
        json_object_set(changed, "Tags", tags);
        store_put(iam_certificates(call), name_of(call), changed);
    }
    json_decref(tags);
}

static void tag_certificate(struct call *call)
{
    json_t *stored = open_certificate(call);
    if (stored != NULL)
        store_tags(call, stored, merge_tags(call, json_object_get(stored, "Tags")));
}

static void untag_certificate(struct call *call)
{
    json_t *stored = open_certificate(call), *keys = json_object_get(call->params, "TagKeys");
    if (stored != NULL)
        store_tags(call, stored, tags_without(json_object_get(stored, "Tags"), keys));
}

/* IAM lists tags in the order of their keys. */
static void list_tags(struct call *call)
{
    json_t *stored = find(call, &call->view);
    struct aws_page page;
    if (stored == NULL || !aws_page_open(&page, call))
        return;
    struct map sorted = {0};
    ITEM_EACH (tag, json_object_get(stored, "Tags"))
        map_slot(&sorted, value_text(tag, "Key"))->value = tag;
    for (const struct slot *slot = sorted.heads[0]; slot != NULL; slot = slot->next[0])
        if (strcmp(slot->key, page.after) > 0 && aws_page_admit(&page, slot->key))
            json_array_append(page.items, slot->value);
    aws_page_reply(&page, "Tags");
    map_clear(&sorted, NULL);
}

static bool is_name(const char *text)
{
    while (isalnum((unsigned char)*text) || (*text != '\0' && strchr("_+=,.@-", *text) != NULL))
        text++;
    return *text == '\0';
}

static bool is_path(const char *text)
{
    size_t length = 0;
    while (isgraph((unsigned char)text[length]))
        length++;
    return *text == '/' && text[length] == '\0' && text[length - 1] == '/';
}

static const struct pattern name_pattern = {"[\\w+=,.@-]+", is_name};
static const struct pattern path_pattern = {"(\\u002F)|(\\u002F[\\u0021-\\u007E]+\\u002F)",
                                            is_path};

#define NAME_LIMITS .min = 1, .max = 128, .pattern = &name_pattern
#define PATH_LIMITS .min = 1, .max = 512, .pattern = &path_pattern
#define NAME_FIELD NAME, .required = true, NAME_LIMITS
#define MAX_ITEMS_FIELD "MaxItems", FIELD_INTEGER, .min = 1, .max = 1000

static const struct field upload_input[] = {
    {NAME_FIELD},
    {"Path", PATH_LIMITS},
    {"CertificateBody", .required = true, .min = 1, .max = MAX_PEM_LENGTH},
    {"PrivateKey", .required = true, .min = 1, .max = MAX_PEM_LENGTH},
    {"CertificateChain", .min = 1, .max = MAX_CHAIN_LENGTH},
    {TAGS_FIELD},
    {0},
};

static const struct field name_input[] = {{NAME_FIELD}, {0}};
static const struct field list_input[] = {
    {"PathPrefix", .min = 1, .max = 512}, {"Marker"}, {MAX_ITEMS_FIELD}, {0}};
static const struct field update_input[] = {
    {NAME_FIELD}, {"NewServerCertificateName", NAME_LIMITS}, {"NewPath", PATH_LIMITS}, {0}};
static const struct field tag_input[] = {{NAME_FIELD}, {TAGS_FIELD, .required = true}, {0}};
static const struct field untag_input[] = {
    {NAME_FIELD}, {"TagKeys", .required = true, .list = MAX_TAGS, TAG_KEY_LIMITS}, {0}};
static const struct field list_tags_input[] = {{NAME_FIELD}, {"Marker"}, {MAX_ITEMS_FIELD}, {0}};

#define KIND (&server_certificate_kind)

static const struct aws_operation operations[] = {
    {"UploadServerCertificate", EFFECT_CREATE, KIND, upload_input, upload_certificate},
    {"GetServerCertificate", EFFECT_READ, KIND, name_input, get_certificate},
    {"ListServerCertificates", EFFECT_READ, KIND, list_input, list_certificates},
    {"UpdateServerCertificate", EFFECT_UPDATE, KIND, update_input, update_certificate},
    {"DeleteServerCertificate", EFFECT_DELETE, KIND, name_input, delete_certificate},
    {"TagServerCertificate", EFFECT_UPDATE, KIND, tag_input, tag_certificate},
    {"UntagServerCertificate", EFFECT_UPDATE, KIND, untag_input, untag_certificate},
    {"ListServerCertificateTags", EFFECT_READ, KIND, list_tags_input, list_tags},
    {0},
};

static const struct aws_error errors[] = {
    {"ConcurrentModification", 409, "Another request is changing this entity"},
    {"DeleteConflict", 409, "The entity is in use, and cannot be deleted"},
    {"EntityAlreadyExists", 409, "The entity already exists."},
    {"InvalidInput", 400, "A parameter's value is not valid"},
    {"KeyPairMismatch", 400, "The private key did not match the public key provided."},
    {"LimitExceeded", 409, "A quota of the account has been reached"},
    {"MalformedCertificate", 400, "Unable to parse certificate."},
    {"NoSuchEntity", 404, "The entity cannot be found."},
    {"ServiceFailure", 500, "An internal error has occurred"},
    {0},
};

static void concern(struct call *call)
{
    call_concerns(call, iam_certificates(call), value_text_or(call->params, NAME, ""));
}

static bool refuse(struct call *call, const char *code)
{
    if (name_of(call) != NULL && text_is(code, server_certificate_kind.missing))
        return !refuse_missing(call);
    if (name_of(call) != NULL && text_is(code, server_certificate_kind.duplicate))
        return !refuse_duplicate(call, name_of(call));
    return false;
}

const struct aws_service iam_service = {
    .prefix = "iam",
    .signing_name = "iam",
    .version = "2010-05-08",
    .xml_namespace = "https://iam.amazonaws.com/doc/2010-05-08/",
    .cached = true,
    .operations = (const struct aws_operation *const[]){operations, NULL},
    .errors = errors,
    .kinds = (const struct aws_kind *const[]){KIND, NULL},
    .paging = &(const struct aws_paging){"MaxItems", "Marker", "Marker", "InvalidInput",
                                         .truncated = "IsTruncated"},
    .concern = concern,
    .refuse = refuse,
};
