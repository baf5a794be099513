#include <microhttpd.h>

// Swift cannot call the variadic function itself.
static inline const union MHD_DaemonInfo *MHD_get_daemon_info_fixed(struct MHD_Daemon *daemon) {
    return MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_EPOLL_FD);
}
