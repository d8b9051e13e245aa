#include "net/socket.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

/* For a DNS look-up: a pair for its thread, and the files and sockets of the resolver. */
enum { DESCRIPTORS_TO_CONNECT = 4 };

const ws_error ws_no_descriptor = {
    .kind = WS_ERROR_NETWORK,
    .message = "no file descriptor is free; raise the limit with ulimit -n"};

int ws_socket_open(const struct curl_sockaddr *address) {
#ifdef SOCK_CLOEXEC
  return socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
#else
  int descriptor = socket(address->family, address->socktype, address->protocol);
  if (descriptor >= 0) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  return descriptor;
#endif
}

void ws_socket_limit_silence(int descriptor, unsigned seconds) {
#ifdef __APPLE__
  setsockopt(descriptor, IPPROTO_TCP, TCP_RXT_CONNDROPTIME, &seconds, sizeof seconds);
#else
  unsigned milliseconds = seconds * 1000;
  setsockopt(descriptor, IPPROTO_TCP, TCP_USER_TIMEOUT, &milliseconds, sizeof milliseconds);
#endif
}

static bool can_open(int descriptors) {
  if (descriptors == 0) return true;
  int held = open("/", O_RDONLY | O_CLOEXEC);
  if (held < 0) return errno != EMFILE && errno != ENFILE;
  bool can = can_open(descriptors - 1);
  close(held);
  return can;
}

bool ws_descriptors_are_short(void) { return !can_open(DESCRIPTORS_TO_CONNECT); }
