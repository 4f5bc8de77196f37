// Preloaded into Open MPI's launcher and daemons, which listen on every
// interface whichever they are told to use. This keeps them on loopback.

#define _GNU_SOURCE
#include <netinet/in.h>
#include <sys/syscall.h>
#include <unistd.h>

int bind(int Socket, __CONST_SOCKADDR_ARG Given, socklen_t Size) {
  union {
    struct sockaddr_in V4;
    struct sockaddr_in6 V6;
  } Local;
  const void *Address = Given.__sockaddr__;
  if (Given.__sockaddr__->sa_family == AF_INET) {
    Local.V4 = *Given.__sockaddr_in__;
    if (Local.V4.sin_addr.s_addr == htonl(INADDR_ANY))
      Local.V4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    Address = &Local;
  } else if (Given.__sockaddr__->sa_family == AF_INET6) {
    Local.V6 = *Given.__sockaddr_in6__;
    if (IN6_IS_ADDR_UNSPECIFIED(&Local.V6.sin6_addr))
      Local.V6.sin6_addr = in6addr_loopback;
    Address = &Local;
  }
  return (int)syscall(SYS_bind, Socket, Address, Size);
}
