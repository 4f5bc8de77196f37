//===- StoreBuffer.h - A model of store forwarding --------------*- C++ -*-===//
//
// A load takes its bytes from the youngest store that overlaps it, if that is
// still on its way to L1. If that store does not hold all of them, the load
// waits until it has arrived.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_EXPLAIN_STOREBUFFER_H
#define LOOPREPORT_TOOLS_EXPLAIN_STOREBUFFER_H

#include "runtime/ProbeFormat.h"
#include "runtime/support/Hash.h"

#include <array>

namespace loopreport::explain {

/// Times are counts of the thread's instructions.
class StoreBuffer {
public:
  void store(uint64_t Address, uint32_t Bytes, uint64_t Instruction,
             uint64_t Now) {
    Stores[++Youngest % Stores.size()] = {Address, Address + Bytes, Instruction,
                                          Now};
    lastStoreNear(Address) = lastStoreNear(Address + Bytes - 1) = Now;
  }

  /// The instruction whose store the load has to wait for, or 0.
  uint64_t blocker(uint64_t Address, uint32_t Bytes, uint64_t Now) {
    uint64_t End = Address + Bytes;
    // Any store holds all of a single byte.
    if (Bytes == 1 || (Now - lastStoreNear(Address) > Lifetime &&
                       Now - lastStoreNear(End - 1) > Lifetime))
      return 0;
    for (size_t Age = 0; Age < Stores.size(); ++Age) {
      const Store &Earlier = Stores[(Youngest - Age) % Stores.size()];
      if (Now - Earlier.Time > Lifetime)
        break;
      if (Earlier.Begin < End && Address < Earlier.End)
        return Earlier.Begin <= Address && End <= Earlier.End
                   ? 0
                   : Earlier.Instruction;
    }
    return 0;
  }

private:
  /// About ten cycles' worth of instructions.
  static constexpr uint64_t Lifetime = 48;

  struct Store {
    uint64_t Begin = 0;
    uint64_t End = 0;
    uint64_t Instruction = 0;
    uint64_t Time = 0;
  };

  uint64_t &lastStoreNear(uint64_t Address) {
    uint64_t Line = Address >> format::LineBits;
    return LastStores[rt::fibonacciHash(Line, 8)];
  }

  std::array<Store, 16> Stores;
  size_t Youngest = 0;
  /// By a hash of the line. It spares most loads the search.
  std::array<uint64_t, 256> LastStores = {};
};

} // namespace loopreport::explain

#endif // LOOPREPORT_TOOLS_EXPLAIN_STOREBUFFER_H
