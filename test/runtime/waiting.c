// Sampling interrupts no waiting, and neither it nor a thread's first count
// changes errno. Waiting is wall time, not CPU time.

// RUN: %cc %s -o %t && %run %t && %expect
// EXPECT: near(loop("burn").self_s, 100 * 0.003) and run.wall_s > 0.3 + 0.2
// EXPECT: near(run.cpu_s, 100 * 0.003)

#include "Inputs/work.h"
#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

/// With a timeout, a read of it is not restarted after a signal.
static int Sockets[2];

SEPARATE void alternate(int Rounds) {
  for (int I = 0; I < Rounds; ++I) {
    burn(0.003);
    assert(errno == EDOM);
    assert(poll(NULL, 0, 1) == 0);
    assert(nanosleep(&(struct timespec){0, 1000000}, NULL) == 0);
    char Byte;
    assert(I % 4 != 0 || (read(Sockets[0], &Byte, 1) < 0 && errno == EAGAIN));
    errno = EDOM;
  }
}

int main(int argc, char **argv) {
  assert(errno == 0);
  struct timeval Timeout = {0, 1000};
  assert(socketpair(AF_UNIX, SOCK_STREAM, 0, Sockets) == 0);
  setsockopt(Sockets[0], SOL_SOCKET, SO_RCVTIMEO, &Timeout, sizeof(Timeout));
  errno = EDOM;
  alternate(argc * 100);
}
