#include "cli/supervisor/guard/procfs.h"

#include <netinet/tcp.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include "base/text.h"

enum { LINE_SIZE = 256 };

static FILE *open_entry(pid_t pid, const char *name)
{
    char path[64];
    snprintf(path, sizeof(path), "/proc/%d/%s", pid, name);
    return fopen(path, "re");
}

bool procfs_read_status(pid_t pid, struct process_status *status)
{
    FILE *file = open_entry(pid, "status");
    if (file == NULL)
        return false;
    *status = (struct process_status){0};
    for (char line[LINE_SIZE]; fgets(line, sizeof(line), file) != NULL;) {
        sscanf(line, "Tgid: %d", &status->process);
        sscanf(line, "PPid: %d", &status->parent);
        sscanf(line, "Seccomp_filters: %d", &status->filters);
    }
    fclose(file);
    return status->process != 0;
}

ino_t procfs_tcp_socket(pid_t pid, int descriptor)
{
    char path[64], protocol[32] = "";
    struct stat status;
    snprintf(path, sizeof(path), "/proc/%d/fd/%d", pid, descriptor);
    /* TCP, TCPv6, MPTCP or MPTCPv6. */
    getxattr(path, "system.sockprotoname", protocol, sizeof(protocol) - 1);
    return strstr(protocol, "TCP") != NULL && stat(path, &status) == 0 ? status.st_ino : 0;
}

/* The table prints each 32-bit word of an address as a number. */
static bool accepts(const char *digits, const struct in6_addr *wanted)
{
    struct in6_addr ip = in6addr_any;
    uint32_t *words = ip.s6_addr32;
    if (sscanf(digits, "%8x%8x%8x%8x", &words[0], &words[1], &words[2], &words[3]) == 1)
        ip = ip_from_v4((struct in_addr){words[0]});
    return digits[strspn(digits, "0")] == '\0' || IN6_ARE_ADDR_EQUAL(&ip, wanted);
}

/* Listening sockets come first in the table, and the rest is slow to read. */
static ino_t search_table(pid_t pid, const char *table, const struct tcp_address *address)
{
    FILE *file = open_entry(pid, table);
    if (file == NULL)
        return 0;
    char line[LINE_SIZE], pending[LINE_SIZE / 2], digits[33];
    setvbuf(file, pending, _IOFBF, sizeof(pending));
    unsigned long inode, found = 0;
    unsigned port, state = TCP_LISTEN;
    while (found == 0 && state == TCP_LISTEN && fgets(line, sizeof(line), file) != NULL)
        if (sscanf(line, "%*d: %32[0-9A-F]:%x %*s %x %*s %*s %*s %*s %*s %lu", digits, &port,
                   &state, &inode) == 4 &&
            state == TCP_LISTEN && (int)port == address->port && accepts(digits, &address->ip))
            found = inode;
    fclose(file);
    return found;
}

ino_t procfs_find_listener(pid_t pid, const struct tcp_address *address)
{
    ino_t inode = IN6_IS_ADDR_V4MAPPED(&address->ip) ? search_table(pid, "net/tcp", address) : 0;
    return inode != 0 ? inode : search_table(pid, "net/tcp6", address);
}
