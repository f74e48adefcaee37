#include "apis/aws/elbv2/certificates.h"

#include "apis/aws/elbv2/children.h"
#include "apis/aws/elbv2/operations.h"
#include "apis/aws/elbv2/quotas.h"
#include "apis/aws/iam/certificates.h"

bool listener_ends_tls(json_t *listener)
{
    const char *protocol = value_text(listener, "Protocol");
    return text_is(protocol, "HTTPS") || text_is(protocol, "TLS");
}

const char *listener_default_certificate(json_t *listener)
{
    return value_text(json_array_get(json_object_get(listener, "Certificates"), 0),
                      "CertificateArn");
}

bool listener_check_certificates(struct call *call)
{
    size_t index;
    json_t *certificate;
    json_array_foreach (json_object_get(call->params, "Certificates"), index, certificate) {
        const char *arn = value_text(certificate, "CertificateArn");
        if (text_after(arn, "arn:") == NULL || strstr(arn, "certificate/") == NULL)
            return aws_invalid(call, "Certificate ARN '%s' is not valid", arn);
        if (!iam_sees_certificate(call, arn))
            return aws_refuse(call, "CertificateNotFound", "Certificate '%s' not found", arn);
    }
    return true;
}

/* Stores one of a listener's further certificates under its name, or for `present` false deletes
 * it. */
static void set_certificate(const struct call *call, const struct elbv2_resource *listener,
                            const char *name, json_t *certificate, bool present)
{
    struct collection *collection = aws_collection(call, CERTIFICATES);
    const char *arn = value_text(certificate, "CertificateArn");
    if (present == (store_get(collection, name) != NULL))
        return;
    iam_change_certificate_use(call, name, value_text(listener->description, "LoadBalancerArn"),
                               present ? NULL : arn, present ? arn : NULL);
    if (present)
        store_put(collection, name, json_incref(certificate));
    else
        store_delete(collection, name);
}

void listener_delete_certificates(const struct call *call, const struct elbv2_resource *listener)
{
    struct elbv2_prefix prefix;
    for (struct scan scan = children_scan(NULL, aws_collection(call, CERTIFICATES),
                                          listener->address.name, &prefix);
         scan_next(&scan);)
        set_certificate(call, listener, scan.name, scan.record->value, false);
}

static json_t *describe(const char *arn, bool is_default)
{
    return json_pack("{ss sb}", "CertificateArn", arn, "IsDefault", is_default);
}

/* A new object of the call's certificates by their names in the store, or NULL if it is refused. */
static json_t *open_certificates(struct call *call, struct elbv2_resource *listener)
{
    if (!elbv2_open(call, elbv2_subject(call), listener) || !listener_check_certificates(call))
        return NULL;
    if (!listener_ends_tls(listener->description)) {
        aws_invalid(call, "A certificate cannot be specified for %s listeners",
                    value_text_or(listener->description, "Protocol", "gateway"));
        return NULL;
    }
    json_t *certificates = json_object(), *given;
    size_t index;
    json_array_foreach (json_object_get(call->params, "Certificates"), index, given) {
        const char *arn = value_text(given, "CertificateArn");
        char *name = xasprintf("%s/%s", listener->address.name, arn);
        json_object_set_new(certificates, name, describe(arn, false));
        free(name);
    }
    return certificates;
}

static void add_listener_certificates(struct call *call)
{
    struct elbv2_resource listener;
    json_t *certificates = open_certificates(call, &listener), *certificate;
    if (certificates == NULL)
        return;
    struct collection *collection = aws_collection(call, CERTIFICATES);
    size_t total = children_count(call, CERTIFICATES, elbv2_parent(&listener.address).name);
    const char *name;
    json_object_foreach (certificates, name, certificate)
        total += store_get(collection, name) == NULL;
    bool on_alb = text_is(value_text(listener.description, "Protocol"), "HTTPS");
    if (quota_check(call, on_alb ? QUOTA_CERTIFICATES_OF_ALB : QUOTA_CERTIFICATES_OF_NLB, total)) {
        json_t *descriptions = json_array();
        json_object_foreach (certificates, name, certificate) {
            set_certificate(call, &listener, name, certificate, true);
            json_array_append(descriptions, certificate);
        }
        aws_reply_with(call, "Certificates", descriptions);
    }
    json_decref(certificates);
}

/* The default can be in the list as well, and only that copy can be removed. */
static void remove_listener_certificates(struct call *call)
{
    struct elbv2_resource listener;
    json_t *certificates = open_certificates(call, &listener), *certificate;
    struct collection *collection = aws_collection(call, CERTIFICATES);
    const char *name;
    bool permitted = true;
    json_object_foreach (certificates, name, certificate) {
        const char *arn = value_text(certificate, "CertificateArn");
        if (text_is(arn, listener_default_certificate(listener.description)) &&
            store_get(collection, name) == NULL)
            permitted = aws_refuse(call, "OperationNotPermitted",
                                   "The default certificate '%s' cannot be removed", arn);
    }
    json_object_foreach (permitted ? certificates : NULL, name, certificate)
        set_certificate(call, &listener, name, certificate, false);
    json_decref(certificates);
}

static void describe_listener_certificates(struct call *call)
{
    struct elbv2_resource listener;
    struct aws_page page;
    if (!elbv2_read(call, elbv2_subject(call), &listener) || !aws_page_open(&page, call))
        return;
    const char *name = listener.address.name,
               *arn = listener_default_certificate(listener.description);
    if (arn != NULL && *page.after == '\0' && aws_page_admit(&page, name))
        json_array_append_new(page.items, describe(arn, true));
    children_fill_page(&page, CERTIFICATES, name);
    aws_page_reply(&page, "Certificates");
}

const struct field certificate_fields[] = {{"CertificateArn", .required = true}, {0}};

static const struct field change_input[] = {
    LISTENER_FIELD,
    {CERTIFICATES_FIELD, .required = true, .filled = true},
    {0},
};

const struct aws_operation elbv2_certificate_operations[] = {
    {"DescribeListenerCertificates", EFFECT_READ, &listener_kind,
     INPUT(LISTENER_FIELD, PAGE_FIELDS), describe_listener_certificates},
    {"AddListenerCertificates", EFFECT_UPDATE, &listener_kind, change_input,
     add_listener_certificates},
    {"RemoveListenerCertificates", EFFECT_UPDATE, &listener_kind, change_input,
     remove_listener_certificates},
    {0},
};
