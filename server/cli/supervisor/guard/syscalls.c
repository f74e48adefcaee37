#include "cli/supervisor/guard/syscalls.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/filter.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <unistd.h>

#include "cli/files.h"
#include "cli/supervisor/guard/procfs.h"

/* From Linux 5.19. Once the guard has received a call, no signal handler makes it fail. */
#ifndef SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV
#define SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV (1UL << 5)
#endif

enum {
    NEEDED_API_LEVEL = 6, /* libseccomp's name for Linux 5.7 */
    WRITING_FLAGS = O_WRONLY | O_RDWR | O_TRUNC,
};

enum file_call_kind {
    FILE_CALL_OPEN,     /* flags follow the path */
    FILE_CALL_OPEN_HOW, /* a pointer to flags follows the path */
    FILE_CALL_TRUNCATE,
    FILE_CALL_UNLINK,
    FILE_CALL_RENAME, /* a second path follows the first */
};

/* A processor that lacks a call has a negative number for it, which libseccomp passes over. */
static const struct file_call {
    int number;
    enum file_call_kind kind;
    bool takes_folders; /* each path follows a folder's descriptor */
} file_calls[] = {
    {SCMP_SYS(open), FILE_CALL_OPEN, false},         {SCMP_SYS(openat), FILE_CALL_OPEN, true},
    {SCMP_SYS(openat2), FILE_CALL_OPEN_HOW, true},   {SCMP_SYS(creat), FILE_CALL_TRUNCATE, false},
    {SCMP_SYS(truncate), FILE_CALL_TRUNCATE, false}, {SCMP_SYS(unlink), FILE_CALL_UNLINK, false},
    {SCMP_SYS(unlinkat), FILE_CALL_UNLINK, true},    {SCMP_SYS(rename), FILE_CALL_RENAME, false},
    {SCMP_SYS(renameat), FILE_CALL_RENAME, true},    {SCMP_SYS(renameat2), FILE_CALL_RENAME, true},
};

static int add_if_flag(scmp_filter_ctx rules, uint32_t action, int number, unsigned argument,
                       unsigned flag)
{
    return seccomp_rule_add(rules, action, number, 1,
                            SCMP_CMP(argument, SCMP_CMP_MASKED_EQ, flag, flag));
}

static int watch_file_call(scmp_filter_ctx rules, const struct file_call *call)
{
    if (call->kind != FILE_CALL_OPEN)
        return seccomp_rule_add(rules, SCMP_ACT_NOTIFY, call->number, 0);
    int error = 0;
    for (unsigned flag = 1; flag <= WRITING_FLAGS; flag <<= 1)
        if ((flag & WRITING_FLAGS) != 0)
            error |=
                add_if_flag(rules, SCMP_ACT_NOTIFY, call->number, 1 + call->takes_folders, flag);
    return error;
}

static int watch_calls(scmp_filter_ctx rules)
{
    int error = seccomp_attr_set(rules, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_NOTIFY);
    for (size_t i = 0; i < COUNT(file_calls); i++)
        error |= watch_file_call(rules, &file_calls[i]);
    error |= seccomp_rule_add(rules, SCMP_ACT_NOTIFY, SCMP_SYS(connect), 0);
    error |= seccomp_rule_add(rules, SCMP_ACT_NOTIFY, SCMP_SYS(bind), 0);
    error |= seccomp_rule_add(rules, SCMP_ACT_NOTIFY, SCMP_SYS(listen), 0);
    error |= seccomp_rule_add(rules, SCMP_ACT_NOTIFY, SCMP_SYS(prctl), 1,
                              SCMP_A0(SCMP_CMP_EQ, PRCTL_JOIN_GUARD));
    /* These do the same work unseen. Programs fall back to the plain calls when they are absent. */
    error |= seccomp_rule_add(rules, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(io_uring_setup), 0);
    error |= add_if_flag(rules, SCMP_ACT_ERRNO(EOPNOTSUPP), SCMP_SYS(sendto), 3, MSG_FASTOPEN);
    error |= add_if_flag(rules, SCMP_ACT_ERRNO(EOPNOTSUPP), SCMP_SYS(sendmsg), 2, MSG_FASTOPEN);
    return error;
}

bool syscalls_make_filter(bool watching, struct buffer *filter)
{
    if (seccomp_api_get() < NEEDED_API_LEVEL)
        return false;
    scmp_filter_ctx rules = allocated(seccomp_init(SCMP_ACT_ALLOW));
    int file = memfd_create("filter", MFD_CLOEXEC);
    bool made =
        (watching ? watch_calls(rules)
                  : seccomp_attr_set(rules, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_ALLOW)) == 0 &&
        seccomp_export_bpf(rules, file) == 0;
    char program[BPF_MAXINSNS * sizeof(struct sock_filter)];
    ssize_t size = made ? pread(file, program, sizeof(program), 0) : 0;
    if (size > 0)
        buffer_append(filter, program, (size_t)size);
    close(file);
    seccomp_release(rules);
    return size > 0;
}

/* seccomp_load cannot ask for WAIT_KILLABLE_RECV before libseccomp 2.6. */
int syscalls_load_filter(const struct buffer *filter, bool listening)
{
    const struct sock_fprog program = {filter->length / sizeof(struct sock_filter),
                                       (struct sock_filter *)filter->data};
    unsigned long flags =
        SECCOMP_FILTER_FLAG_SPEC_ALLOW | (listening ? SECCOMP_FILTER_FLAG_NEW_LISTENER : 0);
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return -1;
    long result = syscall(SCMP_SYS(seccomp), SECCOMP_SET_MODE_FILTER,
                          flags | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, &program);
    if (result < 0 && errno == EINVAL)
        result = syscall(SCMP_SYS(seccomp), SECCOMP_SET_MODE_FILTER, flags, &program);
    return (int)result;
}

/* It may read less than `size`. A bad pointer is left for the kernel to refuse. */
static bool read_memory(pid_t pid, uint64_t address, void *out, size_t size,
                        struct attempt *attempt)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const struct iovec local = {out, size}, remote = {(void *)(uintptr_t)address, size};
    bool read = process_vm_readv(pid, &local, 1, &remote, 1, 0) >= 0;
    if (!read && errno != EFAULT && errno != ESRCH)
        attempt->kind = ATTEMPT_UNREADABLE;
    return read;
}

/* A new path by which this process reaches the file that the other one names. */
static char *path_through_proc(pid_t pid, int folder, const char *path)
{
    if (*path == '/')
        return xasprintf("/proc/%d/root%s", pid, path);
    return folder == AT_FDCWD ? xasprintf("/proc/%d/cwd/%s", pid, path)
                              : xasprintf("/proc/%d/fd/%d/%s", pid, folder, path);
}

/* NULL if it cannot be read. */
static char *read_path(pid_t pid, const struct file_call *call, const __u64 *arguments,
                       struct attempt *attempt)
{
    char path[PATH_MAX + 1] = "";
    if (!read_memory(pid, arguments[call->takes_folders], path, PATH_MAX, attempt))
        return NULL;
    return path_through_proc(pid, call->takes_folders ? (int)arguments[0] : AT_FDCWD, path);
}

/* Takes over the path, and returns it without links; NULL if something other than a plain file is
 * there. `flags` are those of open. */
static char *resolve(char *path, uint64_t flags)
{
    struct stat status, resolved_status;
    bool exists =
        path != NULL && (flags & O_NOFOLLOW ? lstat(path, &status) : stat(path, &status)) == 0;
    char *resolved = NULL;
    if (path != NULL && !exists) {
        resolved = path_locate(path);
    } else if (exists && S_ISREG(status.st_mode) && (flags & O_EXCL) == 0) {
        resolved = realpath(path, NULL);
        /* Where the process has other mounts, only the way through /proc leads to its file. */
        if (resolved == NULL || stat(resolved, &resolved_status) != 0 ||
            resolved_status.st_ino != status.st_ino || resolved_status.st_dev != status.st_dev) {
            free(resolved);
            return path;
        }
    }
    free(path);
    return resolved;
}

static void read_change(pid_t pid, const struct file_call *call, const __u64 *arguments,
                        struct attempt *attempt)
{
    struct file_change *change = &attempt->change;
    const __u64 *rest = arguments + 1 + call->takes_folders;
    uint64_t flags = call->kind == FILE_CALL_OPEN ? rest[0] : O_WRONLY;
    if (call->kind == FILE_CALL_OPEN_HOW &&
        !read_memory(pid, rest[0], &flags, sizeof(flags), attempt))
        return;
    if ((flags & WRITING_FLAGS) == 0)
        return;
    change->kind = (flags & (O_ACCMODE | O_TRUNC | O_EXCL)) == O_RDWR ? FILE_EDIT : FILE_WRITE;
    if (call->kind == FILE_CALL_UNLINK || call->kind == FILE_CALL_RENAME) {
        change->kind = call->kind == FILE_CALL_UNLINK ? FILE_REMOVE : FILE_RENAME;
        flags = O_NOFOLLOW;
    }
    change->path = resolve(read_path(pid, call, arguments, attempt), flags);
    if (call->kind == FILE_CALL_RENAME) {
        change->source = change->path;
        change->path = resolve(read_path(pid, call, rest, attempt), flags);
    }
    /* A file that takes the place of a link, say, still leaves its own place. */
    if (change->path == NULL)
        *change = (struct file_change){FILE_REMOVE, change->source};
    if (change->path != NULL && attempt->kind == ATTEMPT_HARMLESS)
        attempt->kind = ATTEMPT_CHANGE;
}

/* Of connect or bind. */
static void read_address(pid_t pid, bool connects, const __u64 *arguments, struct attempt *attempt)
{
    union {
        struct sockaddr any;
        struct sockaddr_un local;
        char bytes[sizeof(struct sockaddr_storage) + 1];
    } address = {.bytes = ""};
    size_t size = (uint32_t)arguments[2];
    if (size >= sizeof(address.bytes) || !read_memory(pid, arguments[1], &address, size, attempt))
        return;
    if (address.any.sa_family == AF_UNIX && address.local.sun_path[0] != '\0') {
        char *path = path_through_proc(pid, AT_FDCWD, address.local.sun_path);
        attempt->socket_path = path_locate(path);
        if (attempt->socket_path != NULL)
            attempt->kind = connects ? ATTEMPT_CONNECT_UNIX : ATTEMPT_BIND_UNIX;
        free(path);
    } else if (connects && tcp_address_from(&address.any, &attempt->address) &&
               procfs_tcp_socket(pid, (int)arguments[0]) != 0) {
        attempt->kind = ATTEMPT_CONNECT;
    }
}

void syscalls_read_attempt(const struct seccomp_notif *notification, struct attempt *attempt)
{
    const struct seccomp_data *call = &notification->data;
    pid_t pid = (pid_t)notification->pid;
    *attempt = (struct attempt){ATTEMPT_HARMLESS};
    if (call->arch != seccomp_arch_native()) {
        attempt->kind = ATTEMPT_FOREIGN;
    } else if (call->nr == SCMP_SYS(connect) || call->nr == SCMP_SYS(bind)) {
        read_address(pid, call->nr == SCMP_SYS(connect), call->args, attempt);
    } else if (call->nr == SCMP_SYS(listen)) {
        attempt->socket = procfs_tcp_socket(pid, (int)call->args[0]);
        attempt->kind = attempt->socket != 0 ? ATTEMPT_LISTEN : ATTEMPT_HARMLESS;
    } else {
        for (size_t i = 0; i < COUNT(file_calls); i++)
            if (call->nr == file_calls[i].number)
                read_change(pid, &file_calls[i], call->args, attempt);
    }
}

void attempt_free(struct attempt *attempt)
{
    free(attempt->socket_path);
    free(attempt->change.path);
    free(attempt->change.source);
}

bool syscalls_is_join(const struct seccomp_notif *notification)
{
    return notification->data.arch == seccomp_arch_native() &&
           notification->data.nr == SCMP_SYS(prctl);
}
