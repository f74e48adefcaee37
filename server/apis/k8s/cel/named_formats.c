/* format.dns1123Label().validate(name). A value is the index of its row. */
#include "apis/k8s/cel/libraries.h"
#include "apis/k8s/names.h"
#include "apis/k8s/schema/formats.h"
#include "apis/k8s/schema/go_url.h"
#include "base/text.h"
#include "base/value.h"

#define FORMAT "kubernetes.NamedFormat"

static const struct cel_type format_type = {CEL_OPAQUE, FORMAT};

/* Each is a rule for names, or else the string format of the same name. */
static const struct named_format {
    const char *name;
    enum name_rule rule;
    const char *complaint; /* of a string format; "" if it comes from the URL's parser */
} formats[] = {
    {"dns1123Label", NAME_DNS_LABEL},
    {"dns1123Subdomain", NAME_DNS_SUBDOMAIN},
    {"dns1035Label", NAME_DNS_1035_LABEL},
    {"dns1123LabelPrefix", NAME_DNS_LABEL},
    {"dns1123SubdomainPrefix", NAME_DNS_SUBDOMAIN},
    {"dns1035LabelPrefix", NAME_DNS_1035_LABEL},
    {"qualifiedName", NAME_QUALIFIED},
    {"labelValue", NAME_LABEL_VALUE},
    {"uri", .complaint = ""},
    {"uuid", .complaint = "does not match the UUID format"},
    {"byte", .complaint = "invalid base64"},
    {"date", .complaint = "invalid date"},
    {"datetime", .complaint = "invalid datetime"},
};

static struct cel_value format_at(struct cel_run *run, size_t index)
{
    return cel_opaque(run, &format_type, &(char){(char)index}, 1);
}

static struct cel_value fixed_format(const struct cel_call *call)
{
    return format_at(call->run, (size_t)call->variant);
}

static struct cel_value find_format(const struct cel_call *call)
{
    for (size_t i = 0; i < COUNT(formats); i++)
        if (text_is(formats[i].name, call->arguments->text))
            return cel_some(call->run, format_at(call->run, i));
    return cel_empty(CEL_OPTIONAL);
}

/* A new array, or NULL if there are none. */
static json_t *problems_with(const struct named_format *format, const char *text)
{
    struct buffer scratch = {0};
    json_t *problems = NULL;
    if (format->complaint == NULL) {
        buffer_add(&scratch, text);
        if (text_ends_with(format->name, "Prefix") && scratch.length > 1 &&
            text_ends_with(text, "-"))
            memcpy(scratch.data + scratch.length - 2, "a", 2);
        problems = name_problems(format->rule, scratch.data);
    } else if (!format_named(format->name)(text)) {
        buffer_add(&scratch, format->complaint);
        if (scratch.length == 0)
            go_url_parse(text, &(struct go_url){0}, &scratch);
        problems = json_pack("[o]", value_from_bytes(scratch.data));
    }
    buffer_free(&scratch);
    return problems;
}

static struct cel_value validate(const struct cel_call *call)
{
    json_t *problems =
        problems_with(&formats[(size_t)*call->arguments->text], call->arguments[1].text);
    struct cel_value list = cel_empty(CEL_LIST);
    ITEM_EACH (problem, problems)
        cel_push(call->run, &list,
                 cel_text(call->run, CEL_STRING, json_string_value(problem),
                          json_string_length(problem)));
    json_decref(problems);
    return list.size > 0 ? cel_some(call->run, list) : cel_empty(CEL_OPTIONAL);
}

#define FIXED(name, index)                                                                         \
    {                                                                                              \
        "format." name, "-> " FORMAT, fixed_format, CEL_COST_ONE, index                            \
    }

const struct cel_library kubernetes_formats = {
    (const struct cel_function[]){
        FIXED("dns1123Label", 0),
        FIXED("dns1123Subdomain", 1),
        FIXED("dns1035Label", 2),
        FIXED("dns1123LabelPrefix", 3),
        FIXED("dns1123SubdomainPrefix", 4),
        FIXED("dns1035LabelPrefix", 5),
        FIXED("qualifiedName", 6),
        FIXED("labelValue", 7),
        FIXED("uri", 8),
        FIXED("uuid", 9),
        FIXED("byte", 10),
        FIXED("date", 11),
        FIXED("datetime", 12),
        {"format.named", "string -> optional(" FORMAT ")", find_format},
        {"validate", "." FORMAT " string -> optional(list(string))", validate, CEL_COST_VALIDATE},
        {0},
    },
    (const struct cel_type *const[]){&format_type, NULL},
};
