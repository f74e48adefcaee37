#include "core/traits.h"

#include <fnmatch.h>

#include "base/text.h"
#include "core/api.h"

static bool owns(const struct api *api, const char *name)
{
    if (api->traits != NULL && api->traits->owns != NULL)
        return api->traits->owns(name);
    return text_after(text_after(name, api->name), ".") != NULL;
}

const struct api_traits *traits_of(const struct api *const *apis, const char *name)
{
    static const struct api_traits none;
    while (*apis != NULL && !owns(*apis, name))
        apis++;
    return *apis != NULL && (*apis)->traits != NULL ? (*apis)->traits : &none;
}

const struct kind_traits *traits_of_kind(const struct api *const *apis, const char *kind)
{
    const struct kind_traits *row = kind != NULL ? traits_of(apis, kind)->kinds : NULL;
    if (row == NULL)
        return NULL;
    char *bare = xstrndup(kind, store_unscoped_length(kind));
    while (row->kind != NULL && fnmatch(row->kind, bare, 0) != 0)
        row++;
    free(bare);
    return row->reportable_fields != NULL ? row : NULL;
}

static void add_singular(struct buffer *out, const char *plural)
{
    static const char *const endings[][2] = {{"ies", "y"}, {"sses", "ss"}, {"s", ""}, {"", ""}};
    char *word = xstrndup(plural, strcspn(plural, "." KIND_SCOPE_MARK));
    size_t row = 0;
    while (!text_ends_with(word, endings[row][0]))
        row++;
    buffer_append(out, word, strlen(word) - strlen(endings[row][0]));
    buffer_add(out, endings[row][1]);
    free(word);
}

bool traits_add_noun(const struct api *const *apis, const char *kind, struct buffer *out)
{
    const struct kind_traits *row = traits_of_kind(apis, kind);
    if (row != NULL && row->noun != NULL)
        buffer_add(out, row->noun);
    else if (row != NULL)
        add_singular(out, strchr(kind, '.') + 1);
    return row != NULL;
}

bool traits_ignore(const struct api *const *apis, const char *key, const char *path)
{
    char *kind = xstrndup(key, strcspn(key, " " KIND_SCOPE_MARK));
    bool ignored = false;
    for (const struct ignored_field *row = traits_of(apis, kind)->ignored_fields;
         row != NULL && row->kind != NULL && !ignored; row++)
        ignored = fnmatch(row->kind, kind, FNM_EXTMATCH) == 0 &&
                  fnmatch(row->path, path, FNM_EXTMATCH) == 0;
    free(kind);
    return ignored;
}
