/* Checks of single values that many kinds share. Each is a rule's `check`, and takes an unset value
 * for an empty one. */
#pragma once

#include "apis/k8s/validation/site.h"
#include "base/cidr.h"

#define PROTOCOLS ONE_OF("SCTP", "TCP", "UDP")

/* Adds a cause at the site for each way in which the name breaks the rule. */
void valid_name(const struct site *at, enum name_rule rule, const char *name);

void valid_dns_label(const struct site *at);
void valid_dns_subdomain(const struct site *at);
void valid_path_segment(const struct site *at);
void valid_qualified_name(const struct site *at);
void valid_label_value(const struct site *at);
void valid_data_key(const struct site *at);
void valid_csi_driver(const struct site *at);

/* A subdomain with at least three parts, or a name with a subdomain and a slash before it. */
void valid_full_domain(const struct site *at);
void valid_prefixed_path(const struct site *at);

void valid_labels(const struct site *at);
void valid_annotations(const struct site *at);
void valid_label_selector(const struct site *at);

/* Of a template for a claim, which has only labels and annotations. */
void valid_template_metadata(const struct site *at);

/* Like RULE_IMMUTABLE, where the real server calls a change forbidden and not invalid. */
void valid_unchanged(const struct site *at);

void valid_not_negative(const struct site *at);
void valid_positive(const struct site *at);
void valid_amount(const struct site *at); /* a quantity that is not negative */
void valid_positive_amount(const struct site *at);

/* A count that is not negative, or a percentage; the second allows at most 100%. */
void valid_count_or_percent(const struct site *at);
void valid_share(const struct site *at);

/* The number in such a value. */
json_int_t count_or_percent(const json_t *value);

void valid_port(const struct site *at);
void valid_port_name(const struct site *at);
void valid_port_or_name(const struct site *at);

void valid_ip(const struct site *at);
void valid_cidr(const struct site *at);

/* A list of addresses or of ranges with at most one of each family. */
void valid_families(const struct site *at);

/* An address that is neither unspecified, loopback nor link-local. */
void valid_routable_ip(const struct site *at);

/* A file's path without "..". The second must also be relative. */
void valid_file_path(const struct site *at);
void valid_relative_path(const struct site *at);
