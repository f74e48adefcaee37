#include "cli/supervisor/guard/allowed_hosts.h"

#include <netdb.h>
#include <time.h>

#include "base/host.h"
#include "base/text.h"
#include "base/value.h"
#include "cli/cli.h"

enum { LOOKUP_INTERVAL_SECONDS = 5 };

struct allowed_host {
    struct link link;
    char *text;       /* as it was given */
    struct host host; /* its name is empty for a range */
    struct cidr range;
    struct addrinfo *found; /* the name's addresses */
    time_t next_lookup;
};

static bool parse(struct allowed_host *entry)
{
    const char *text = entry->text, *domain = text + strspn(text, "*.");
    entry->host.port = -1;
    if (ip_range_parse(text_is(text, "*") ? "::/0" : text, &entry->range))
        return true;
    if (!host_parse(domain, &entry->host))
        return false;
    if (ip_range_parse(entry->host.name, &entry->range))
        entry->host.name[0] = '\0';
    return true;
}

static bool add(struct allowed_hosts *hosts, const char *text)
{
    struct allowed_host *entry = NEW(struct allowed_host);
    entry->text = xstrdup(text);
    list_append(&hosts->entries, &entry->link);
    if (parse(entry))
        return true;
    complain("--allow-host must be like example.com, 127.0.0.1:8500 or 10.0.0.0/8, not \"%s\"",
             text);
    return false;
}

bool allowed_hosts_read(struct allowed_hosts *hosts, json_t *values)
{
    bool valid = true;
    ITEM_EACH (value, values) {
        char *copy = xstrdup(json_string_value(value)), *rest = copy;
        for (const char *text; valid && (text = strsep(&rest, ", ")) != NULL;)
            valid = *text == '\0' || add(hosts, text);
        free(copy);
    }
    return valid;
}

void allowed_hosts_free(struct allowed_hosts *hosts)
{
    LIST_EACH (struct allowed_host, entry, &hosts->entries) {
        if (entry->found != NULL)
            freeaddrinfo(entry->found);
        free(entry->text);
        free(entry);
    }
    *hosts = (struct allowed_hosts){0};
}

static bool covers_name(const struct allowed_host *entry, const char *name)
{
    struct cidr literal;
    const char *domain = entry->host.name;
    if (*domain == '\0')
        return ip_range_parse(name, &literal) ? cidr_contains(&entry->range, &literal)
                                              : text_is(entry->text, "*");
    size_t above = strlen(name) - strlen(domain);
    return text_ends_with(name, domain) && (above == 0 || name[above - 1] == '.');
}

bool allowed_hosts_cover_name(const struct allowed_hosts *hosts, const char *name)
{
    LIST_EACH (struct allowed_host, entry, &hosts->entries)
        if (covers_name(entry, name))
            return true;
    return false;
}

/* The guard sees addresses and no names. A public site often answers each lookup with other
 * addresses, and the names below it cannot be listed. So such a name opens the web ports of public
 * addresses, where the proxy variables then choose by name. */
static bool covers_by_lookup(const struct allowed_host *entry, const struct tcp_address *address)
{
    bool is_public_site = entry->found == NULL;
    struct tcp_address known;
    for (const struct addrinfo *each = entry->found; each != NULL; each = each->ai_next) {
        if (!tcp_address_from(each->ai_addr, &known))
            continue;
        if (IN6_ARE_ADDR_EQUAL(&known.ip, &address->ip))
            return true;
        is_public_site |= ip_is_public(&known.ip);
    }
    return is_public_site && (address->port == 80 || address->port == 443) &&
           ip_is_public(&address->ip);
}

/* False if it is too soon after the last time. */
static bool look_up(struct allowed_host *entry)
{
    if (time(NULL) < entry->next_lookup)
        return false;
    struct addrinfo *found, hints = {.ai_socktype = SOCK_STREAM};
    if (getaddrinfo(entry->host.name, NULL, &hints, &found) == 0) {
        if (entry->found != NULL)
            freeaddrinfo(entry->found);
        entry->found = found;
    }
    entry->next_lookup = time(NULL) + LOOKUP_INTERVAL_SECONDS;
    return true;
}

static bool covers_address(struct allowed_host *entry, const struct tcp_address *address)
{
    if (entry->host.port >= 0 && entry->host.port != address->port)
        return false;
    if (entry->host.name[0] == '\0')
        return ip_range_holds(&entry->range, &address->ip);
    return (entry->next_lookup != 0 && covers_by_lookup(entry, address)) ||
           (look_up(entry) && covers_by_lookup(entry, address));
}

bool allowed_hosts_cover_address(struct allowed_hosts *hosts, const struct tcp_address *address)
{
    LIST_EACH (struct allowed_host, entry, &hosts->entries)
        if (covers_address(entry, address))
            return true;
    return false;
}

json_t *allowed_hosts_list(const struct allowed_hosts *hosts, bool with_ports)
{
    json_t *list = json_array();
    LIST_EACH (struct allowed_host, entry, &hosts->entries) {
        const char *text = entry->text;
        size_t length = strlen(text);
        if (!with_ports && entry->host.port >= 0) {
            bool bracketed = *text == '[';
            text += bracketed;
            length = strcspn(text, bracketed ? "]" : ":");
        }
        json_array_append_new(list, json_stringn(text, length));
    }
    return list;
}
