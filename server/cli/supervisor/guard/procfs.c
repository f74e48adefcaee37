#include "cli/supervisor/guard/procfs.h"

#include <sys/stat.h>
#include <sys/xattr.h>

#include "base/text.h"

FILE *procfs_open(pid_t pid, const char *name)
{
    char path[64];
    snprintf(path, sizeof(path), "/proc/%d/%s", pid, name);
    return fopen(path, "re");
}

bool procfs_read_status(pid_t pid, struct process_status *status)
{
    FILE *file = procfs_open(pid, "status");
    if (file == NULL)
        return false;
    *status = (struct process_status){0};
    for (char line[PROCFS_LINE_SIZE]; fgets(line, sizeof(line), file) != NULL;) {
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
