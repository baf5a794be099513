#include <microhttpd.h>

#include "../lazy_library.h"

#define CMICROHTTP_FUNCTIONS(X) \
    X(MHD_add_response_header) X(MHD_create_response_from_buffer) X(MHD_destroy_response) X(MHD_get_daemon_info) X(MHD_get_timeout) \
    X(MHD_lookup_connection_value) X(MHD_queue_response) X(MHD_resume_connection) X(MHD_run) \
    X(MHD_start_daemon_va) X(MHD_suspend_connection)

LAZY_LIBRARY(http_library, "libmicrohttpd.so.12", CMICROHTTP_FUNCTIONS)

// Swift cannot call a variadic function.
static inline int http_epoll_descriptor(struct http_library library, struct MHD_Daemon *daemon) {
    return library.MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
}
