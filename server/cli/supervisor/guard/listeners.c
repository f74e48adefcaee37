#include "cli/supervisor/guard/listeners.h"

#include <netinet/tcp.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/supervisor/guard/procfs.h"
#include "cli/supervisor/sockets.h"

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
    FILE *file = procfs_open(pid, table);
    if (file == NULL)
        return 0;
    char line[PROCFS_LINE_SIZE], digits[33];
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

static ino_t ask_kernel(int diag, const struct tcp_address *address)
{
    bool is_v4 = IN6_IS_ADDR_V4MAPPED(&address->ip);
    struct tcp_socket wanted = {is_v4 ? AF_INET : AF_INET6, .id = {htons(address->port)}};
    if (is_v4)
        wanted.id.idiag_src[0] = address->ip.s6_addr32[3];
    else
        memcpy(wanted.id.idiag_src, &address->ip, sizeof(address->ip));
    return sockets_find_listener(diag, &wanted);
}

static ino_t network_namespace(pid_t pid)
{
    struct stat status;
    char *path = xasprintf("/proc/%d/ns/net", pid);
    ino_t inode = stat(path, &status) == 0 ? status.st_ino : 0;
    free(path);
    return inode;
}

/* sock_diag is a hundred times quicker than /proc, but sees only this process's namespace. A kernel
 * that lacks it answers as if nothing were listening, which the known port shows. */
ino_t listeners_find(pid_t pid, const struct tcp_address *address, int own_port)
{
    const struct tcp_address own = tcp_address_on_loopback(own_port);
    int diag = sockets_open();
    bool can_ask = network_namespace(pid) == network_namespace(getpid()) && ask_kernel(diag, &own);
    ino_t inode = can_ask ? ask_kernel(diag, address) : 0;
    if (diag >= 0)
        close(diag);
    if (can_ask)
        return inode;
    inode = IN6_IS_ADDR_V4MAPPED(&address->ip) ? search_table(pid, "net/tcp", address) : 0;
    return inode != 0 ? inode : search_table(pid, "net/tcp6", address);
}
