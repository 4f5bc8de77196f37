//===- LocalSocket.h - Messages between two local processes -----*- C++ -*-===//
//
// The runtime and the examiner talk over a stream socket in Linux's abstract
// namespace, which no other machine can reach. Such a socket has no
// permissions, so each side checks that the other belongs to the same user.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_SUPPORT_LOCALSOCKET_H
#define LOOPREPORT_RUNTIME_SUPPORT_LOCALSOCKET_H

#include "runtime/support/System.h"

#include <sys/socket.h>
#include <sys/un.h>

namespace loopreport::rt {

class LocalSocket : public File {
public:
  using File::File;
  LocalSocket()
      : File(sys(SYS_socket, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {}

  /// Both return 0 or a negated error number.
  long connect(const char *Name) const {
    long Result = callWithAddress(SYS_connect, Name);
    return Result == 0 && peer() == 0 ? -EACCES : Result;
  }
  long listen(const char *Name) const {
    long Result = callWithAddress(SYS_bind, Name);
    return Result == 0 ? sys(SYS_listen, fd(), SOMAXCONN) : Result;
  }

  /// The process at the other end; 0 if it is another user's.
  long peer() const {
    ucred Peer = {};
    socklen_t Size = sizeof(Peer);
    bool Known =
        sys(SYS_getsockopt, fd(), SOL_SOCKET, SO_PEERCRED, &Peer, &Size) == 0;
    return Known && Peer.uid == sys(SYS_geteuid) ? Peer.pid : 0;
  }

  /// Sends all of Data, and with it the descriptor Passed unless that is
  /// negative.
  bool send(const void *Data, size_t Size, long Passed = -1) const {
    Message Out(const_cast<void *>(Data), Size);
    Out.descriptor() = static_cast<int>(Passed);
    if (Passed < 0)
      Out.Header.msg_controllen = 0;
    return sys(SYS_sendmsg, fd(), &Out.Header, MSG_NOSIGNAL) ==
           static_cast<long>(Size);
  }

  /// Waits for all of Data. Passed gets the descriptor that came with it, or
  /// -1.
  bool receive(void *Data, size_t Size, long *Passed = nullptr) const {
    Message In(Data, Size);
    In.descriptor() = -1;
    if (!Passed)
      In.Header.msg_controllen = 0;
    long Got =
        sys(SYS_recvmsg, fd(), &In.Header, MSG_WAITALL | MSG_CMSG_CLOEXEC);
    if (Passed)
      *Passed = In.descriptor();
    return Got == static_cast<long>(Size);
  }

private:
  struct Message {
    Message(void *Data, size_t Size) : Part{Data, Size} {
      *reinterpret_cast<cmsghdr *>(Control) = {CMSG_LEN(sizeof(int)),
                                               SOL_SOCKET, SCM_RIGHTS};
    }
    int &descriptor() {
      return *reinterpret_cast<int *>(Control + CMSG_LEN(0));
    }

    iovec Part;
    alignas(cmsghdr) char Control[CMSG_SPACE(sizeof(int))];
    msghdr Header = {nullptr, 0, &Part, 1, Control, sizeof(Control), 0};
  };

  long callWithAddress(long Call, const char *Name) const {
    sockaddr_un Address;
    Address.sun_family = AF_UNIX;
    Address.sun_path[0] = 0;
    size_t Size = 1;
    for (; *Name != 0 && Size < sizeof(Address.sun_path); ++Size)
      Address.sun_path[Size] = *Name++;
    return error() ? error()
                   : sys(Call, fd(), &Address, sizeof(sa_family_t) + Size);
  }
};

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_SUPPORT_LOCALSOCKET_H
