/* Opening sockets, on Linux and on macOS. */
#ifndef WS_SOCKET_H
#define WS_SOCKET_H

#include <curl/curl.h>

#include "base/error.h"

/* A socket for `address` that programs started by the host do not inherit; -1 with errno set. */
int ws_socket_open(const struct curl_sockaddr *address);

/* Makes TCP give up on a connection whose data has not been acknowledged for this long. */
void ws_socket_limit_silence(int descriptor, unsigned seconds);

/* Whether too few file descriptors are free to make a connection. */
bool ws_descriptors_are_short(void);
extern const ws_error ws_no_descriptor;

#endif
