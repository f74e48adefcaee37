#include "apis/k8s/schema/shape.h"

#include <assert.h>
#include <ctype.h>

#include "base/text.h"
#include "messages/core.pb-c.h"
#include "messages/rbac.pb-c.h"
#include "messages/reviews.pb-c.h"

#define RBAC "rbac.authorization.k8s.io/v1"
#define AUTHORIZATION "authorization.k8s.io/v1"
#define AUTHENTICATION "authentication.k8s.io/v1"

static const struct {
    const char *api_version; /* NULL for any */
    const char *kind;
    const ProtobufCMessageDescriptor *message;
} typed_kinds[] = {
    {RBAC, "Role", &k8s__role__descriptor},
    {RBAC, "ClusterRole", &k8s__cluster_role__descriptor},
    {RBAC, "RoleBinding", &k8s__role_binding__descriptor},
    {RBAC, "ClusterRoleBinding", &k8s__role_binding__descriptor},
    {"v1", "Namespace", &k8s__namespace__descriptor},
    {"v1", "ServiceAccount", &k8s__service_account__descriptor},
    {"v1", "Secret", &k8s__secret__descriptor},
    {"v1", "ConfigMap", &k8s__config_map__descriptor},
    {"v1", "Event", &k8s__event__descriptor},
    {"coordination.k8s.io/v1", "Lease", &k8s__lease__descriptor},
    {AUTHORIZATION, "SubjectAccessReview", &k8s__subject_access_review__descriptor},
    {AUTHORIZATION, "LocalSubjectAccessReview", &k8s__subject_access_review__descriptor},
    {AUTHORIZATION, "SelfSubjectAccessReview", &k8s__self_subject_access_review__descriptor},
    {AUTHORIZATION, "SelfSubjectRulesReview", &k8s__self_subject_rules_review__descriptor},
    {AUTHENTICATION, "SelfSubjectReview", &k8s__self_subject_review__descriptor},
    {AUTHENTICATION, "TokenReview", &k8s__token_review__descriptor},
    {AUTHENTICATION, "TokenRequest", &k8s__token_request__descriptor},
    {NULL, "DeleteOptions", &k8s__delete_options__descriptor},
};

static const struct shape text = {SHAPE_TEXT, "string"};
static const struct shape text_with_nul = {SHAPE_TEXT, "string", .allows_nul = true};
static const struct shape base64 = {SHAPE_BASE64, "[]uint8"};
static const struct shape boolean = {SHAPE_BOOL, "bool"};
static const struct shape int32 = {SHAPE_INT32, "int32"};
static const struct shape int64 = {SHAPE_INT64, "int64"};
static const struct shape extra_value = {SHAPE_LIST, "v1.ExtraValue", &text};
static const struct shape map_with_nul = {SHAPE_MAP, "map[string]string", &text_with_nul};

/* The messages that are not JSON objects of their fields. */
static const struct {
    const ProtobufCMessageDescriptor *message;
    struct shape shape;
} special_messages[] = {
    {&k8s__text_entry__descriptor, {SHAPE_MAP, "map[string]string", &text}},
    {&k8s__binary_entry__descriptor, {SHAPE_MAP, "map[string][]uint8", &base64}},
    {&k8s__extra_entry__descriptor, {SHAPE_MAP, "map[string]v1.ExtraValue", &extra_value}},
    {&k8s__fields_v1__descriptor, {SHAPE_ANY, "v1.FieldsV1"}},
    {&k8s__time__descriptor, {SHAPE_TIME, "string"}},
    {&k8s__micro_time__descriptor, {SHAPE_MICRO_TIME, "string"}},
};

static struct shape *new_struct(const ProtobufCMessageDescriptor *message);

static struct shape *new_shape(enum shape_type type, const char *prefix, const char *name)
{
    struct shape *shape = NEW(struct shape);
    shape->type = type;
    shape->go_name = xasprintf("%s%s", prefix, name);
    return shape;
}

static const struct shape *single_shape(const ProtobufCFieldDescriptor *field)
{
    const char *last_mark = strrchr(field->name, '_');
    if (last_mark != NULL && isupper((unsigned char)last_mark[1]))
        return new_shape(SHAPE_TEXT, text_is(last_mark, "_UID") ? "types." : "v1.", last_mark + 1);
    if (text_is(last_mark, "_nul"))
        return &map_with_nul;
    for (size_t i = 0; i < COUNT(special_messages); i++)
        if (field->descriptor == special_messages[i].message)
            return &special_messages[i].shape;
    switch (field->type) {
    case PROTOBUF_C_TYPE_MESSAGE:
        return new_struct(field->descriptor);
    case PROTOBUF_C_TYPE_BOOL:
        return &boolean;
    case PROTOBUF_C_TYPE_INT32:
        return &int32;
    case PROTOBUF_C_TYPE_INT64:
        return &int64;
    default:
        assert(field->type == PROTOBUF_C_TYPE_BYTES);
        return &text;
    }
}

static const struct shape *field_shape(const ProtobufCFieldDescriptor *field)
{
    const struct shape *single = single_shape(field);
    if (field->label != PROTOBUF_C_LABEL_REPEATED || single->type == SHAPE_MAP)
        return single;
    struct shape *list = new_shape(SHAPE_LIST, "[]", single->go_name);
    list->item = single;
    return list;
}

/* Descriptors list fields by number, but the C struct has them as they were declared. */
static int by_declaration(const void *left, const void *right)
{
    return (int)((const struct member *)left)->field->offset -
           (int)((const struct member *)right)->field->offset;
}

static struct shape *new_struct(const ProtobufCMessageDescriptor *message)
{
    assert(message->n_fields <= SHAPE_MAX_MEMBERS);
    struct shape *shape = new_shape(SHAPE_STRUCT, "v1.", message->short_name);
    shape->message = message;
    shape->open = message == &k8s__partial_object_metadata__descriptor;
    shape->count = message->n_fields;
    shape->members = xcalloc(shape->count, sizeof(struct member));
    for (size_t i = 0; i < shape->count; i++) {
        const ProtobufCFieldDescriptor *field = &message->fields[i];
        shape->members[i] = (struct member){
            .name = xstrndup(field->name, strcspn(field->name, "_")),
            .shape = field_shape(field),
            .field = field,
            .always = strstr(field->name, "_always") != NULL,
            .pointer = strstr(field->name, "_pointer") != NULL,
        };
    }
    qsort(shape->members, shape->count, sizeof(struct member), by_declaration);
    return shape;
}

static bool is_of_kind(const struct decoding *decoding, size_t row)
{
    const char *api_version = typed_kinds[row].api_version;
    return text_is(decoding->kind, typed_kinds[row].kind) &&
           (api_version == NULL || text_is(decoding->api_version, api_version));
}

const struct shape *shape_of(const struct decoding *decoding)
{
    static const struct shape *shapes[COUNT(typed_kinds) + 1];
    size_t row = 0;
    while (row < COUNT(typed_kinds) && !is_of_kind(decoding, row))
        row++;
    if (shapes[row] == NULL)
        shapes[row] =
            new_struct(row < COUNT(typed_kinds) ? typed_kinds[row].message
                                                : &k8s__partial_object_metadata__descriptor);
    return shapes[row];
}

const struct member *shape_member(const struct shape *shape, const char *name)
{
    for (size_t i = 0; i < shape->count; i++)
        if (strcmp(shape->members[i].name, name) == 0)
            return &shape->members[i];
    return NULL;
}
