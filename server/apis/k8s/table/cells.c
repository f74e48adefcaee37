#include "apis/k8s/table/cells.h"

#include "apis/k8s/schema/go.h"
#include "apis/k8s/schema/times.h"
#include "apis/k8s/selector.h"
#include "base/text.h"
#include "base/value.h"

enum {
    MINUTE = 60,
    HOUR = 60 * MINUTE,
    DAY = 24 * HOUR,
    YEAR = 365 * DAY,
};

/* The first row whose bound is above the span gives its unit, and maybe a second, smaller one. */
static const struct {
    int64_t below, unit, small_unit;
    const char *letters;
} spans[] = {
    {2 * MINUTE, 1, 0, "s"},        {10 * MINUTE, MINUTE, 1, "ms"}, {3 * HOUR, MINUTE, 0, "m"},
    {8 * HOUR, HOUR, MINUTE, "hm"}, {2 * DAY, HOUR, 0, "h"},        {8 * DAY, DAY, HOUR, "dh"},
    {2 * YEAR, DAY, 0, "d"},        {8 * YEAR, YEAR, DAY, "yd"},    {INT64_MAX, YEAR, 0, "y"},
};

void add_duration(struct buffer *out, int64_t seconds)
{
    if (seconds < 0) {
        buffer_add(out, seconds < -1 ? "<invalid>" : "0s");
        return;
    }
    size_t row = 0;
    while (seconds >= spans[row].below)
        row++;
    buffer_add_number(out, seconds / spans[row].unit);
    buffer_append(out, spans[row].letters, 1);
    int64_t rest =
        spans[row].small_unit > 0 ? seconds % spans[row].unit / spans[row].small_unit : 0;
    if (rest > 0) {
        buffer_add_number(out, rest);
        buffer_add(out, spans[row].letters + 1);
    }
}

bool cell_add_age(struct cell *cell, const json_t *time)
{
    struct instant instant;
    if (!json_is_string(time) || !instant_parse(json_string_value(time), false, &instant, NULL))
        return false;
    add_duration(&cell->text, cell->now_ms / 1000 - instant.seconds);
    return true;
}

void cell_add_item(struct cell *cell, const char *separator, const char *text)
{
    if (text == NULL || *text == '\0')
        return;
    buffer_add(&cell->text, cell->text.length > 0 ? separator : "");
    buffer_add(&cell->text, text);
}

json_t *cell_text(struct cell *cell)
{
    if (cell->value != NULL && !json_is_null(cell->value))
        go_print(&cell->text, cell->value);
    return NULL;
}

json_t *cell_number(struct cell *cell)
{
    return json_integer(json_integer_value(cell->value));
}

json_t *cell_count(struct cell *cell)
{
    return json_integer(json_array_size(cell->value) + json_object_size(cell->value));
}

json_t *cell_age(struct cell *cell)
{
    cell_add_age(cell, cell->value);
    return NULL;
}

json_t *cell_flag(struct cell *cell)
{
    buffer_add(&cell->text, json_is_true(cell->value) ? "True" : "False");
    return NULL;
}

json_t *cell_labels(struct cell *cell)
{
    json_t *selector = json_pack("{sO*}", "matchLabels", cell->value);
    label_selector_add_text(&cell->text, selector);
    json_decref(selector);
    return NULL;
}

json_t *cell_selector(struct cell *cell)
{
    label_selector_add_text(&cell->text, cell->value);
    return NULL;
}
