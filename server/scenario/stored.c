#include "scenario/stored.h"

#include "base/checksums.h"
#include "base/read.h"
#include "base/text.h"
#include "base/value.h"
#include "faults/where.h"

json_t *stored_read_checksums(const struct node *node, struct problem *problem)
{
    if (node_is_null(node))
        return NULL;
    if (node->type != NODE_MAPPING) {
        problem_at(problem, node, "checksums must map dotted paths to checksums");
        return NULL;
    }
    json_t *checksums = json_object();
    NODE_EACH (member, node) {
        const char *text = read_text(member, problem);
        char *checksum = text != NULL ? text_lower(text) : NULL;
        if (checksum != NULL &&
            (strlen(checksum) != 4 || strspn(checksum, "0123456789abcdef") != 4))
            problem_at(problem, member,
                       "a checksum is four hexadecimal digits, or null for absent");
        json_object_set_new(checksums, member->key, json_pack("s?", checksum));
        free(checksum);
    }
    return checksums;
}

static bool has_checksums(json_t *value, json_t *checksums)
{
    if (checksums == NULL)
        return true;
    json_t *actual = checksums_of(value), *wanted;
    const char *path;
    bool all = true;
    json_object_foreach (checksums, path, wanted)
        all &= json_is_null(wanted) ? json_object_get(actual, path) == NULL
                                    : json_equal(wanted, json_object_get(actual, path));
    json_decref(actual);
    return all;
}

json_t *stored_list(const struct services *services, json_t *where, json_t *checksums)
{
    json_t *state = services_state(services), *picked = json_array(), *objects, *value;
    const char *kind, *name;
    json_object_foreach (state, kind, objects)
        json_object_foreach (objects, name, value)
            if (where_holds(where, value) && has_checksums(value, checksums))
                json_array_append_new(
                    picked, json_pack("{ss so}", "kind", kind, "object", value_from_bytes(name)));
    json_decref(state);
    return picked;
}
