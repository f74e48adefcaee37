#include "object.h"

#include <string.h>

#include "common/client.h"

json_t *object_get(const json_t *object, const char *path)
{
    size_t length = strcspn(path, ".");
    json_t *member = json_object_getn(object, path, length);
    return path[length] == '\0' ? member : object_get(member, path + length + 1);
}

const char *object_text(const json_t *object, const char *path)
{
    const char *text = json_string_value(object_get(object, path));
    return text != NULL ? text : "";
}

bool object_text_is(const json_t *object, const char *path, const char *text)
{
    return strcmp(object_text(object, path), text) == 0;
}

char *object_key(const json_t *object)
{
    return format("%s/%s", object_text(object, "metadata.namespace"),
                  object_text(object, "metadata.name"));
}
