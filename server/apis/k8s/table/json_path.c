#include "apis/k8s/table/json_path.h"

#include "apis/k8s/schema/go.h"
#include "base/text.h"

static json_t *after_name(json_t *value, const char *path)
{
    struct buffer name = {0};
    for (; *path != '\0' && *path != '.' && *path != '['; path++) {
        path += path[0] == '\\' && path[1] != '\0';
        buffer_append(&name, path, 1);
    }
    json_t *member = name.length > 0 ? json_object_get(value, name.data) : NULL;
    buffer_free(&name);
    return json_path_first(member, path);
}

/* Cuts spaces and quotes from both ends of the text. */
static char *unwrapped(char *text)
{
    text += strspn(text, " '\"");
    for (size_t end = strlen(text); end > 0 && strchr(" '\"", text[end - 1]) != NULL; end--)
        text[end - 1] = '\0';
    return text;
}

/* `test` is what stands between "?(@" and ")". */
static bool passes(json_t *item, const char *test, size_t length)
{
    char *left = xstrndup(test, length), *sign = left + strcspn(left, "=!");
    bool wants_equal = *sign == '=';
    const char *right = *sign != '\0' && sign[1] == '=' ? unwrapped(sign + 2) : NULL;
    *sign = '\0';
    json_t *found = json_path_first(item, unwrapped(left));
    struct buffer text = {0};
    go_print(&text, found);
    bool passed = found != NULL && (right == NULL || text_is(text.data, right) == wants_equal);
    buffer_free(&text);
    free(left);
    return passed;
}

static json_t *after_bracket(json_t *value, const char *inside)
{
    const char *test = text_after(inside, "?(@");
    const char *end = test != NULL ? strstr(test, ")]") : strchr(inside, ']');
    if (end == NULL)
        return NULL;
    const char *rest = end + (test != NULL ? 2 : 1);
    json_t *found = NULL;
    if (test != NULL || *inside == '*') {
        for (size_t i = 0; found == NULL && i < json_array_size(value); i++)
            if (test == NULL || passes(json_array_get(value, i), test, end - test))
                found = json_path_first(json_array_get(value, i), rest);
        return found;
    }
    char *key = xstrndup(inside, end - inside);
    int64_t index;
    if (text_to_integer(key, &index))
        found = json_array_get(value, index < 0 ? json_array_size(value) + index : (size_t)index);
    else
        found = json_object_get(value, unwrapped(key));
    free(key);
    return json_path_first(found, rest);
}

json_t *json_path_first(json_t *value, const char *path)
{
    if (value == NULL || *path == '\0')
        return value;
    if (*path == '[')
        return after_bracket(value, path + 1);
    return *path == '.' ? after_name(value, path + 1) : NULL;
}
