#include "cli/terraform/tfstate.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "apis/apis.h"
#include "base/read.h"
#include "base/text.h"
#include "base/value.h"
#include "cli/files.h"

#define RECEIPT_MARK "# Written by raceway. The Terraform state with this SHA-256 is from a test:\n"
#define BLANKS " \t\r\n"

enum {
    START_SIZE = 1024,
    MAX_PARSED_SIZE = 256 << 20,
};

/* Of Terraform and OpenTofu. A tool may have put them in any order. */
static const char *const *const top_level_keys =
    WORDS("version", "terraform_version", "serial", "lineage", "outputs", "resources",
          "check_results", "modules", "meta", "encrypted_data", "encryption_version");

/* Resources that exist only in the state or on this machine. */
static const char *const local_types[] = {"terraform_data", "null_", "random_",
                                          "time_",          "tls_",  "local_"};

static bool is_local(const char *type)
{
    for (size_t i = 0; i < COUNT(local_types); i++)
        if (text_after(type, local_types[i]) != NULL)
            return true;
    return false;
}

static bool is_own_id(const char *id)
{
    for (const struct api *const *api = all_apis; id != NULL && *api != NULL; api++)
        if ((*api)->owns_id != NULL && (*api)->owns_id(id))
            return true;
    return false;
}

/* An id that the service gave to the resource and that no other resource has, or NULL. */
static const char *unique_id(json_t *attributes)
{
    const char *ids[] = {
        value_text(attributes, "arn"), value_text(attributes, "uid"),
        value_text(json_array_get(json_object_get(attributes, "metadata"), 0), "uid")};
    for (size_t i = 0; i < COUNT(ids); i++)
        if (ids[i] != NULL && *ids[i] != '\0')
            return ids[i];
    return NULL;
}

/* Only identities count: a real resource could quote one of Raceway's ids elsewhere. */
static bool is_marked(json_t *attributes)
{
    return is_own_id(unique_id(attributes)) || is_own_id(value_text(attributes, "id"));
}

/* "aws web" for the resource of type aws_elb with the id "web". The caller frees it. */
static char *key_in_provider(const char *type, const char *id)
{
    return xasprintf("%.*s %s", (int)strcspn(type, "_"), type, id);
}

/* A part, such as a route or an attachment, has no unique id, and names its parent. */
static bool is_part_of(json_t *parents, const char *type, json_t *attributes)
{
    const char *name;
    json_t *value;
    bool found = false;
    json_object_foreach (attributes, name, value) {
        if (found || !json_is_string(value) || text_is_among(name, WORDS("id", "name")))
            continue;
        char *key = key_in_provider(type, json_string_value(value));
        found = json_object_get(parents, key) != NULL;
        free(key);
    }
    return found && unique_id(attributes) == NULL;
}

/* The type of a resource that stands for something outside this machine, or NULL. */
static const char *remote_type(json_t *resource)
{
    const char *type = value_text(resource, "type");
    return type != NULL && !text_is(value_text(resource, "mode"), "data") && !is_local(type) ? type
                                                                                             : NULL;
}

/* A new object whose keys stand for the marked resources. */
static json_t *find_parents(json_t *resources)
{
    json_t *parents = json_object();
    ITEM_EACH (resource, resources) {
        const char *type = remote_type(resource);
        ITEM_EACH (instance, json_object_get(resource, "instances")) {
            json_t *attributes = json_object_get(instance, "attributes");
            const char *id = value_text_or(attributes, "id", "");
            if (type == NULL || *id == '\0' || !is_marked(attributes))
                continue;
            char *key = key_in_provider(type, id);
            json_object_set_new_nocheck(parents, key, json_true());
            free(key);
        }
    }
    return parents;
}

static char *find_foreign(json_t *document)
{
    /* Before Terraform 0.12, resources stood under their modules. */
    ITEM_EACH (module, json_object_get(document, "modules")) {
        void *first = json_object_iter(json_object_get(module, "resources"));
        if (first != NULL)
            return xstrdup(json_object_iter_key(first));
    }
    json_t *resources = json_object_get(document, "resources"), *parents = find_parents(resources);
    char *foreign = NULL;
    ITEM_EACH (resource, resources) {
        const char *type = remote_type(resource);
        ITEM_EACH (instance, json_object_get(resource, "instances")) {
            json_t *attributes = json_object_get(instance, "attributes");
            if (foreign == NULL && type != NULL && !is_marked(attributes) &&
                !is_part_of(parents, type, attributes))
                foreign = xasprintf("%s.%s", type, value_text_or(resource, "name", ""));
        }
    }
    json_decref(parents);
    return foreign;
}

static const char *without_bom(const char *text)
{
    const char *rest = text_after(text, "\xef\xbb\xbf");
    return rest != NULL ? rest : text;
}

static bool starts_like_state(const char *start)
{
    start = without_bom(start);
    const char *inside = text_after(start + strspn(start, BLANKS), "{");
    const char *quoted = inside != NULL ? text_after(inside + strspn(inside, BLANKS), "\"") : NULL;
    if (quoted == NULL)
        return false;
    char *key = xstrndup(quoted, strcspn(quoted, "\""));
    bool known = text_is_among(key, top_level_keys);
    free(key);
    return known;
}

/* NULL if it is not JSON. Searching is much quicker than parsing, and most JSON is no state. */
static json_t *parse(const char *path, bool is_surely_state)
{
    struct buffer text = {0};
    json_t *document = NULL;
    if (file_read(path, MAX_PARSED_SIZE, &text)) {
        const char *json = without_bom(buffer_text(&text));
        if (is_surely_state || strstr(json, "\"lineage\"") || strstr(json, "\"resources\""))
            document = json_loads(json, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL);
    }
    buffer_free(&text);
    return document;
}

/* Leaves `start` empty if the file cannot be read. */
static void read_start(const char *path, char start[START_SIZE])
{
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    ssize_t length = file >= 0 ? read(file, start, START_SIZE - 1) : 0;
    start[length > 0 ? length : 0] = '\0';
    if (file >= 0)
        close(file);
}

bool tfstate_read(const char *path, struct tfstate *state)
{
    struct stat status;
    char start[START_SIZE];
    *state = (struct tfstate){0};
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return false;
    read_start(path, start);
    bool is_named = text_ends_with(path, ".tfstate") || text_ends_with(path, ".tfstate.backup");
    if (!is_named && !starts_like_state(start))
        return false;
    bool is_surely_state =
        is_named || (strstr(start, "\"serial\"") && strstr(start, "\"lineage\""));
    json_t *document = parse(path, is_surely_state);
    if (value_text(document, "lineage") != NULL)
        state->lineage = xstrdup(value_text(document, "lineage"));
    if (json_is_object(document) && json_object_get(document, "encrypted_data") == NULL)
        state->foreign = find_foreign(document);
    else if (is_surely_state)
        state->foreign = xstrdup("encrypted or damaged content");
    json_decref(document);
    return state->lineage != NULL || state->foreign != NULL;
}

void tfstate_free(struct tfstate *state)
{
    free(state->lineage);
    free(state->foreign);
}

static char *receipt_path(const char *path)
{
    const char *name = strrchr(path, '/') + 1;
    return xasprintf("%.*s.%s.raceway", (int)(name - path), path, name);
}

/* NULL if the state cannot be read. */
static char *receipt_text(const char *path)
{
    char *checksum = file_checksum(path);
    char *text = checksum != NULL ? xasprintf(RECEIPT_MARK "%s\n", checksum) : NULL;
    free(checksum);
    return text;
}

void tfstate_write_receipt(const char *path)
{
    char *receipt = receipt_path(path), *text = receipt_text(path), *slash = strrchr(receipt, '/');
    if (text != NULL && file_is_replaceable(receipt, RECEIPT_MARK)) {
        *slash = '\0';
        file_write(receipt, slash + 1, text, strlen(text), 0644);
    }
    free(text);
    free(receipt);
}

void tfstate_remove_receipt(const char *path)
{
    char *receipt = receipt_path(path);
    if (file_has_mark(receipt, RECEIPT_MARK))
        unlink(receipt);
    free(receipt);
}

bool tfstate_has_receipt(const char *path)
{
    char *receipt = receipt_path(path);
    char *text = access(receipt, F_OK) == 0 ? receipt_text(path) : NULL;
    bool found = text != NULL && file_has_mark(receipt, text);
    free(text);
    free(receipt);
    return found;
}

bool tfstate_is_real(const char *path)
{
    struct tfstate state;
    bool real = tfstate_read(path, &state) && state.foreign != NULL && !tfstate_has_receipt(path);
    tfstate_free(&state);
    return real;
}
