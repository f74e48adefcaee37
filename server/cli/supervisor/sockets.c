#include "cli/supervisor/sockets.h"

#include <linux/rtnetlink.h>
#include <linux/sock_diag.h>
#include <linux/tcp.h>
#include <linux/unix_diag.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/uio.h>

/* The kernel's states of a socket, which its headers for programs leave out. */
enum { STATE_ESTABLISHED = 1, STATE_TIME_WAIT = 6, STATE_LISTEN = 10 };

enum { BOTH_WAYS_SHUT = 3 };

typedef void answer_fn(const struct nlmsghdr *answer, void *context);

int sockets_open(void)
{
    return socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
}

/* False if there was no answer but an error. */
static bool ask(int diag, int flags, void *request, size_t size, answer_fn *take, void *context)
{
    struct nlmsghdr header = {NLMSG_LENGTH(size), SOCK_DIAG_BY_FAMILY, NLM_F_REQUEST | flags};
    if (writev(diag, (struct iovec[]){{&header, sizeof(header)}, {request, size}}, 2) < 0)
        return false;
    for (;;) {
        static struct nlmsghdr answers[2048];
        ssize_t left = recv(diag, answers, sizeof(answers), MSG_DONTWAIT);
        if (left <= 0)
            return false;
        for (struct nlmsghdr *answer = answers; NLMSG_OK(answer, left);
             answer = NLMSG_NEXT(answer, left)) {
            if (answer->nlmsg_type != SOCK_DIAG_BY_FAMILY)
                return answer->nlmsg_type == NLMSG_DONE;
            take(answer, context);
        }
        if (flags == 0)
            return true;
    }
}

/* Copies the attribute, which follows a message of `fixed` bytes, if the answer has it. */
static void read_attribute(const struct nlmsghdr *answer, size_t fixed, int type, void *value,
                           size_t size)
{
    long left = (long)(answer->nlmsg_len - NLMSG_SPACE(fixed));
    for (struct rtattr *attribute = (struct rtattr *)((char *)answer + NLMSG_SPACE(fixed));
         RTA_OK(attribute, left); attribute = RTA_NEXT(attribute, left))
        if (attribute->rta_type == type)
            memcpy(value, RTA_DATA(attribute), MIN(size, RTA_PAYLOAD(attribute)));
}

static void take_tcp(const struct nlmsghdr *answer, void *context)
{
    const struct inet_diag_msg *message = NLMSG_DATA(answer);
    struct tcp_info info = {0};
    read_attribute(answer, sizeof(*message), INET_DIAG_INFO, &info, sizeof(info));
    *(struct tcp_socket *)context = (struct tcp_socket){
        .family = message->idiag_family,
        .state = message->idiag_state,
        .id = message->id,
        .inode = message->idiag_inode,
        .unacknowledged = message->idiag_wqueue,
        .unsent = info.tcpi_notsent_bytes,
        .sent = info.tcpi_bytes_sent - info.tcpi_bytes_retrans,
        .received = info.tcpi_bytes_received,
    };
}

static void take_tcp_if_wanted(const struct nlmsghdr *answer, void *context)
{
    const struct inet_diag_msg *message = NLMSG_DATA(answer);
    if (message->idiag_inode == ((struct tcp_socket *)context)->inode)
        take_tcp(answer, context);
}

bool sockets_find_tcp(int diag, ino_t inode, int family, struct tcp_socket *found)
{
    struct inet_diag_req_v2 request = {(uint8_t)family, IPPROTO_TCP,
                                       .idiag_states = ~(1U << STATE_TIME_WAIT)};
    *found = (struct tcp_socket){.inode = inode};
    return ask(diag, NLM_F_DUMP, &request, sizeof(request), take_tcp_if_wanted, found);
}

/* Where no connection has these addresses, the kernel answers with the listener of the port. */
static bool look_up(int diag, int family, struct inet_diag_sockid id, struct tcp_socket *found)
{
    id.idiag_cookie[0] = id.idiag_cookie[1] = INET_DIAG_NOCOOKIE;
    struct inet_diag_req_v2 request = {(uint8_t)family, IPPROTO_TCP, 1 << (INET_DIAG_INFO - 1),
                                       .id = id};
    return ask(diag, 0, &request, sizeof(request), take_tcp, found);
}

bool sockets_refresh(int diag, struct tcp_socket *socket)
{
    struct tcp_socket found;
    if (!look_up(diag, socket->family, socket->id, &found) || found.inode != socket->inode)
        return false;
    *socket = found;
    return true;
}

bool sockets_find_peer(int diag, const struct tcp_socket *socket, struct tcp_socket *peer)
{
    struct inet_diag_sockid id = {socket->id.idiag_dport, socket->id.idiag_sport};
    memcpy(id.idiag_src, socket->id.idiag_dst, sizeof(id.idiag_src));
    memcpy(id.idiag_dst, socket->id.idiag_src, sizeof(id.idiag_dst));
    return look_up(diag, socket->family, id, peer) && peer->state != STATE_LISTEN;
}

ino_t sockets_find_listener(int diag, const struct tcp_socket *unaccepted)
{
    struct inet_diag_sockid id = unaccepted->id;
    struct tcp_socket listener;
    id.idiag_dport = 0;
    return look_up(diag, unaccepted->family, id, &listener) ? listener.inode : 0;
}

struct unix_socket {
    bool connected;
    uint32_t peer;
};

static void take_unix(const struct nlmsghdr *answer, void *context)
{
    const struct unix_diag_msg *message = NLMSG_DATA(answer);
    struct unix_socket *found = context;
    uint8_t shut = 0;
    read_attribute(answer, sizeof(*message), UNIX_DIAG_PEER, &found->peer, sizeof(found->peer));
    read_attribute(answer, sizeof(*message), UNIX_DIAG_SHUTDOWN, &shut, sizeof(shut));
    found->connected = message->udiag_state == STATE_ESTABLISHED && shut != BOTH_WAYS_SHUT;
}

bool sockets_unix_is_connected(int diag, ino_t inode, ino_t *peer)
{
    struct unix_diag_req request = {AF_UNIX, .udiag_ino = (uint32_t)inode,
                                    .udiag_show = UDIAG_SHOW_PEER,
                                    .udiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}};
    struct unix_socket found = {.connected = true};
    ask(diag, 0, &request, sizeof(request), take_unix, &found);
    *peer = found.peer;
    return found.connected;
}
