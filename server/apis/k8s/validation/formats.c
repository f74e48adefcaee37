#include "apis/k8s/validation/formats.h"

#include <ctype.h>

#include "apis/k8s/object.h"
#include "apis/k8s/schema/quantity.h"

#define DIGITS "0123456789"
#define LOWER "abcdefghijklmnopqrstuvwxyz"

void valid_name(const struct site *at, enum name_rule rule, const char *name)
{
    if (name_is_valid(rule, name))
        return;
    char *field = site_path(at, "");
    name_validate(at->causes, rule, name, field);
    free(field);
}

void valid_dns_label(const struct site *at)
{
    valid_name(at, NAME_DNS_LABEL, site_text(at, ""));
}

void valid_dns_subdomain(const struct site *at)
{
    valid_name(at, NAME_DNS_SUBDOMAIN, site_text(at, ""));
}

void valid_path_segment(const struct site *at)
{
    valid_name(at, NAME_PATH_SEGMENT, site_text(at, ""));
}

void valid_qualified_name(const struct site *at)
{
    valid_name(at, NAME_QUALIFIED, site_text(at, ""));
}

void valid_label_value(const struct site *at)
{
    valid_name(at, NAME_LABEL_VALUE, site_text(at, ""));
}

void valid_data_key(const struct site *at)
{
    valid_name(at, NAME_DATA_KEY, site_text(at, ""));
}

void valid_csi_driver(const struct site *at)
{
    char *lower = text_lower(site_text(at, ""));
    site_check(at, RULES({"", RULE_REQUIRED, .max_size = 63}));
    if (*lower != '\0')
        valid_name(at, NAME_DNS_SUBDOMAIN, lower);
    free(lower);
}

void valid_full_domain(const struct site *at)
{
    const char *name = site_text(at, "");
    if (!name_is_valid(NAME_DNS_SUBDOMAIN, name))
        valid_dns_subdomain(at);
    else if (strchr(name, '.') == strrchr(name, '.'))
        site_invalid(at, "", "should be a domain with at least three segments separated by dots");
}

void valid_prefixed_path(const struct site *at)
{
    const char *text = site_text(at, ""), *slash = strchr(text, '/');
    if (slash == NULL || slash == text || slash[1] == '\0') {
        site_invalid(at, "", "must be a domain-prefixed path (such as \"acme.io/foo\")");
        return;
    }
    char *host = xstrndup(text, (size_t)(slash - text));
    valid_name(at, NAME_DNS_SUBDOMAIN, host);
    free(host);
    while (*++slash != '\0' &&
           (isalnum((unsigned char)*slash) || strchr("/-._~%!$&'()*+,;=:", *slash)))
        continue;
    if (*slash != '\0')
        site_invalid(at, "",
                     "Invalid path (regex used for validation is "
                     "'[A-Za-z0-9/\\-._~%%!$&'()*+,;=:]+')");
}

void valid_labels(const struct site *at)
{
    SITE_EACH_ENTRY (label, at, "") {
        valid_name(at, NAME_QUALIFIED, label->name);
        valid_name(at, NAME_LABEL_VALUE, site_text(label, ""));
    }
}

void valid_annotations(const struct site *at)
{
    size_t size = 0;
    SITE_EACH_ENTRY (annotation, at, "") {
        char *lower = text_lower(annotation->name);
        if (!name_is_valid(NAME_QUALIFIED, lower)) {
            char *field = site_path(at, "");
            name_validate_as(at->causes, NAME_QUALIFIED, lower, annotation->name, field);
            free(field);
        }
        free(lower);
        size += strlen(annotation->name) + site_size(annotation, "");
    }
    if (size > MAX_ANNOTATION_BYTES)
        site_too_long(at, MAX_ANNOTATION_BYTES);
}

void valid_template_metadata(const struct site *at)
{
    SITE_EACH_ENTRY (member, at, "")
        if (text_is(member->name, "labels"))
            valid_labels(SITE_AT(at, "labels"));
        else if (text_is(member->name, "annotations"))
            valid_annotations(SITE_AT(at, "annotations"));
        else
            site_forbidden(at, text_is(member->name, "uid") ? "uID" : member->name,
                           "cannot be set");
}

void valid_label_selector(const struct site *at)
{
    valid_labels(SITE_AT(at, "matchLabels"));
    SITE_EACH (requirement, at, "matchExpressions") {
        char *field = site_path(requirement, "");
        label_requirement_check(at->causes, requirement->value, field);
        free(field);
    }
}

void valid_unchanged(const struct site *at)
{
    if (site_is_changed(at, ""))
        site_forbidden(at, "", "updates to %s are forbidden.", at->name);
}

void valid_not_negative(const struct site *at)
{
    if (site_integer(at, "") < 0)
        site_invalid(at, "", "must be greater than or equal to 0");
}

void valid_positive(const struct site *at)
{
    if (site_integer(at, "") <= 0)
        site_invalid(at, "", "must be greater than 0");
}

void valid_amount(const struct site *at)
{
    if (*site_text(at, "") == '-')
        site_invalid(at, "", "must be greater than or equal to 0");
}

void valid_positive_amount(const struct site *at)
{
    if (quantity_value(at->value) <= 0)
        site_invalid(at, "", "must be greater than zero");
}

static bool is_percentage(const char *text)
{
    size_t digits = text != NULL ? strspn(text, DIGITS) : 0;
    return digits > 0 && text_is(text + digits, "%");
}

json_int_t count_or_percent(const json_t *value)
{
    const char *text = json_string_value(value);
    return is_percentage(text) ? strtoll(text, NULL, 10) : json_integer_value(value);
}

void valid_count_or_percent(const struct site *at)
{
    if (json_is_string(at->value) && !is_percentage(site_text(at, "")))
        site_invalid(at, "",
                     "a valid percent string must be a numeric string followed by an ending '%%' "
                     "(e.g. '1%%',  or '93%%', regex used for validation is '[0-9]+%%')");
    valid_not_negative(at);
}

void valid_share(const struct site *at)
{
    valid_count_or_percent(at);
    if (json_is_string(at->value) && count_or_percent(at->value) > 100)
        site_invalid(at, "", "must not be greater than 100%%");
}

void valid_port(const struct site *at)
{
    if (site_integer(at, "") < 1 || site_integer(at, "") > UINT16_MAX)
        site_invalid(at, "", "must be between 1 and 65535, inclusive");
}

void valid_port_name(const struct site *at)
{
    const char *name = site_text(at, "");
    if (strlen(name) > 15)
        site_invalid(at, "", "must be no more than 15 characters");
    if (*name == '\0' || name[strspn(name, LOWER DIGITS "-")] != '\0')
        site_invalid(at, "",
                     "must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)");
    if (strpbrk(name, LOWER) == NULL)
        site_invalid(at, "", "must contain at least one letter (a-z)");
    if (strstr(name, "--") != NULL)
        site_invalid(at, "", "must not contain consecutive hyphens");
    if (*name == '-' || text_ends_with(name, "-"))
        site_invalid(at, "", "must not begin or end with a hyphen");
}

void valid_port_or_name(const struct site *at)
{
    (json_is_string(at->value) ? valid_port_name : valid_port)(at);
}

void valid_ip(const struct site *at)
{
    if (!cidr_parse_address(site_text(at, ""), &(struct cidr){0}))
        site_invalid(at, "", "must be a valid IP address, (e.g. 10.9.8.7 or 2001:db8::ffff)");
}

void valid_cidr(const struct site *at)
{
    if (!cidr_parse_exact(site_text(at, ""), &(struct cidr){0}))
        site_invalid(at, "", "must be a valid CIDR value, (e.g. 10.9.8.0/24 or 2001:db8::/64)");
}

void valid_families(const struct site *at)
{
    size_t counts[2] = {0};
    SITE_EACH (item, at, "") {
        struct cidr parsed;
        if (cidr_parse_address(site_text(item, ""), &parsed) ||
            cidr_parse_exact(site_text(item, ""), &parsed))
            counts[parsed.family == AF_INET6]++;
    }
    if (counts[0] > 1 || counts[1] > 1)
        site_invalid(at, "", "may specify no more than one IP for each IP family");
}

void valid_routable_ip(const struct site *at)
{
    static const char *const special[][3] = {
        {"0.0.0.0/32", "::/128", "unspecified"},
        {"127.0.0.0/8", "::1/128", "in the loopback range (127.0.0.0/8, ::1/128)"},
        {"169.254.0.0/16", "fe80::/10", "in the link-local range (169.254.0.0/16, fe80::/10)"},
        {"224.0.0.0/24", "ff02::/16",
         "in the link-local multicast range (224.0.0.0/24, ff02::/10)"},
    };
    struct cidr address;
    if (!cidr_parse_address(site_text(at, ""), &address)) {
        valid_ip(at);
        return;
    }
    for (size_t i = 0; i < COUNT(special); i++)
        if (cidr_is_within(&address, WORDS(special[i][0], special[i][1])))
            site_invalid(at, "", "may not be %s", special[i][2]);
}

void valid_file_path(const struct site *at)
{
    const char *path = site_text(at, "");
    if (text_is(path, "..") || text_after(path, "../") != NULL || text_ends_with(path, "/..") ||
        strstr(path, "/../") != NULL)
        site_invalid(at, "", "must not contain '..'");
}

void valid_relative_path(const struct site *at)
{
    if (*site_text(at, "") == '/')
        site_invalid(at, "", "must be a relative path");
    valid_file_path(at);
}
