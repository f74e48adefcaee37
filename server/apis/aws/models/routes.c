#include "apis/aws/models/routes.h"

#include "base/text.h"
#include "base/value.h"

enum { NO_FIT = -1, PATH_WEIGHT = 100 };

static bool ends_word(const char *pattern)
{
    return *pattern == ' ' || *pattern == '\n';
}

static int fit_path(const char *pattern, const char *path, json_t *labels);

/* {Name} takes one segment, and {Name+} as many as leave the rest fitting. */
static int fit_label(const char *name, const char *path, json_t *labels)
{
    size_t name_length = strcspn(name, "+}");
    bool greedy = name[name_length] == '+';
    const char *rest = strchr(name, '}') + 1;
    size_t length = greedy ? strlen(path) : strcspn(path, "/");
    while (greedy && length > 0 && fit_path(rest, path + length, NULL) == NO_FIT)
        length--;
    if (length == 0)
        return NO_FIT;
    if (labels != NULL)
        json_object_setn_new(labels, name, name_length, url_decode(path, length, false));
    return fit_path(rest, path + length, labels);
}

/* Two points for each literal character that matches. A slash at the end may be missing or added,
 * at the cost of one point: some routes differ in nothing else. */
static int fit_path(const char *pattern, const char *path, json_t *labels)
{
    int points = 0;
    for (; *pattern == *path && *pattern != '{' && !ends_word(pattern); pattern++, path++)
        points += *pattern != '/' ? 2 : 0;
    if (*pattern == '{') {
        int more = fit_label(pattern + 1, path, labels);
        return more == NO_FIT ? NO_FIT : points + more;
    }
    if (!ends_word(pattern + (*pattern == '/')) || path[*path == '/'] != '\0')
        return NO_FIT;
    return points + (*pattern != '/' && *path != '/');
}

static bool has_required(const char *word, const struct route_request *request)
{
    char name[MODEL_NAME_SIZE];
    snprintf(name, sizeof(name), "%.*s", (int)model_word_length(word + 1), word + 1);
    if (*word == ':')
        return http_header(request->request, name) != NULL;
    char *value = name;
    const char *sent = value_text(request->query, strsep(&value, "="));
    return value != NULL ? text_is(sent, value) : sent != NULL;
}

static int fit(const char *line, const struct route_request *request)
{
    const char *pattern =
        text_after(text_after(model_next_word(line), request->request->method), " ");
    int path_fit = pattern != NULL ? fit_path(pattern, request->path, NULL) : NO_FIT;
    if (path_fit == NO_FIT)
        return NO_FIT;
    int required = 0;
    for (const char *word = pattern; (word = model_next_word(word)) != NULL;) {
        if (*word != '?' && *word != ':')
            continue;
        if (!has_required(word, request))
            return NO_FIT;
        required++;
    }
    return path_fit * PATH_WEIGHT + required;
}

const char *route_find(struct model_range models, const struct route_request *request,
                       const struct aws_model **model)
{
    const char *best = NULL;
    int best_fit = NO_FIT;
    for (const struct aws_model *each = models.first; each < models.end; each++) {
        for (const char *line = each->operations; (line = model_next_line(line)) != NULL;) {
            int line_fit = fit(line, request);
            if (line_fit > best_fit) {
                best = line;
                best_fit = line_fit;
                *model = each;
            }
        }
    }
    return best;
}

json_t *route_labels(const char *line, const char *path)
{
    json_t *labels = json_object();
    fit_path(model_next_word(model_next_word(line)), path, labels);
    return labels;
}
