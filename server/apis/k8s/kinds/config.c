/* ConfigMaps and Secrets. */
#include "apis/k8s/kinds/kinds.h"

#include "apis/k8s/auth/auth.h"
#include "apis/k8s/object.h"
#include "apis/k8s/validation/site.h"

enum { MAX_DATA_BYTES = 1 << 20 };

static size_t decoded_length(json_t *base64)
{
    const char *text = json_is_string(base64) ? json_string_value(base64) : "";
    return strcspn(text, "=") * 3 / 4;
}

/* Returns the size of the values. */
static size_t check_keys(json_t *object, const char *field, bool is_binary, json_t *causes)
{
    size_t size = 0;
    const char *key;
    json_t *value;
    json_object_foreach (json_object_get(object, field), key, value) {
        if (!name_is_valid(NAME_DATA_KEY, key)) {
            char *path = xasprintf("%s[%s]", field, key);
            name_validate(causes, NAME_DATA_KEY, key, path);
            free(path);
        }
        if (!is_binary && json_object_get(json_object_get(object, "binaryData"), key) != NULL)
            cause_invalid_text(causes, key, "duplicate of key present in binaryData", "%s[%s]",
                               field, key);
        size += is_binary ? decoded_length(value) : json_string_length(value);
    }
    return size;
}

static void check_frozen(const struct write *write, json_t *causes)
{
    if (!value_is_true(write->old, "immutable"))
        return;
    for (const char *const *key = WORDS("immutable", "data", "binaryData"); *key != NULL; key++)
        if (!values_match(json_object_get(write->old, *key), json_object_get(write->object, *key)))
            cause_forbidden(causes, "field is immutable when `immutable` is set", "%s", *key);
}

static void validate_config_map(const struct write *write, json_t *causes)
{
    check_frozen(write, causes);
    size_t size = check_keys(write->object, "data", false, causes);
    if (size + check_keys(write->object, "binaryData", true, causes) > MAX_DATA_BYTES)
        cause_too_long(causes, MAX_DATA_BYTES, "[]");
}

const struct kind config_map_kind = {
    "",
    "v1",
    "ConfigMap",
    "configmaps",
    .short_names = WORDS("cm"),
    .namespaced = true,
    .validate = validate_config_map,
};

static void set_secret_defaults(json_t *secret)
{
    const char *key;
    json_t *value;
    if (json_object_get(secret, "stringData") != NULL)
        value_unshare_member(secret, "data");
    json_object_foreach (json_object_get(secret, "stringData"), key, value)
        json_object_set_new(value_ensure(secret, "data", json_object), key,
                            base64_new(json_string_value(value), json_string_length(value)));
    json_object_del(secret, "stringData");
    defaults_apply(secret, DEFAULTS({"type", TEXT("Opaque")}));
}

static void check_docker_config(json_t *data, const char *key, json_t *causes)
{
    struct buffer text = {0};
    base64_decode(&text, value_text_or(data, key, ""));
    json_t *config = json_loadb(buffer_text(&text), text.length, 0, NULL);
    if (!json_is_object(config))
        cause_invalid_text(causes, "<secret contents redacted>", "must be a JSON object",
                           "data[%s]", key);
    json_decref(config);
    buffer_free(&text);
}

static void check_secret_type(json_t *secret, json_t *causes)
{
    static const struct {
        const char *type, *keys[3];
        bool one_will_do, holds_json, needs_content;
    } types[] = {
        {"kubernetes.io/basic-auth", {"username", "password"}, .one_will_do = true},
        {"kubernetes.io/dockercfg", {".dockercfg"}, .holds_json = true},
        {"kubernetes.io/dockerconfigjson", {".dockerconfigjson"}, .holds_json = true},
        {"kubernetes.io/ssh-auth", {"ssh-privatekey"}, .needs_content = true},
        {"kubernetes.io/tls", {"tls.crt", "tls.key"}},
    };

    const char *type = value_text(secret, "type");
    json_t *data = json_object_get(secret, "data");
    if (text_is(type, SECRET_TYPE_TOKEN) &&
        *value_text_or(object_meta(secret, "annotations"), ANNOTATION_ACCOUNT_NAME, "") == '\0')
        cause_required(causes, NULL, "metadata.annotations[%s]", ANNOTATION_ACCOUNT_NAME);
    for (size_t i = 0; i < COUNT(types); i++) {
        const char *const *key = types[i].keys;
        if (!text_is(type, types[i].type) ||
            (types[i].one_will_do && (value_text(data, key[0]) || value_text(data, key[1]))))
            continue;
        for (; *key != NULL; key++) {
            if (value_text(data, *key) == NULL ||
                (types[i].needs_content && text_is(value_text(data, *key), "")))
                cause_required(causes, NULL, "data[%s]", *key);
            else if (types[i].holds_json)
                check_docker_config(data, *key, causes);
        }
    }
}

static void validate_secret(const struct write *write, json_t *causes)
{
    site_validate(write, RULES({"type", RULE_IMMUTABLE}), causes);
    check_frozen(write, causes);
    if (check_keys(write->object, "data", true, causes) > MAX_DATA_BYTES)
        cause_too_long(causes, MAX_DATA_BYTES, "data");
    check_secret_type(write->object, causes);
}

const struct kind secret_kind = {
    "",
    "v1",
    "Secret",
    "secrets",
    .namespaced = true,
    .selectable_fields = WORDS("type"),
    .copies_on_write = true,
    .set_defaults = set_secret_defaults,
    .validate = validate_secret,
    .changed = auth_notice_secret,
};
