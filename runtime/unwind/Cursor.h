//===- Cursor.h - Bounded reads of tables and of the stack ------*- C++ -*-===//
//
// The unwinder follows pointers that it cannot trust. These are its only two
// ways to read memory, and neither can fault on a bad address.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_UNWIND_CURSOR_H
#define LOOPREPORT_RUNTIME_UNWIND_CURSOR_H

#include "runtime/support/System.h"

namespace loopreport::rt {

/// Reads DWARF encodings from a range of a loaded image. Past the end it gives
/// zeros and is marked as failed.
class Cursor {
public:
  Cursor(uintptr_t Begin, uintptr_t End) : At(Begin), End(End) {}

  uintptr_t position() const { return At; }
  uintptr_t end() const { return End; }
  bool atEnd() const { return At >= End; }
  bool failed() const { return Failed; }

  void fail() {
    Failed = true;
    At = End;
  }

  /// Steps over Size bytes, and returns a cursor for them.
  Cursor take(uint64_t Size) {
    Cursor Part(At, At + Size);
    if (At > End || Size > End - At) {
      fail();
      return *this;
    }
    At += Size;
    return Part;
  }

  template <typename T> T fixed() {
    T Value = 0;
    Cursor Bytes = take(sizeof(T));
    if (!Bytes.Failed)
      __builtin_memcpy(&Value, toPointer<const char>(Bytes.At), sizeof(T));
    return Value;
  }

  uint8_t byte() { return fixed<uint8_t>(); }
  uint64_t uleb() { return leb(false); }
  int64_t sleb() { return static_cast<int64_t>(leb(true)); }

  /// A pointer in one of .eh_frame's DW_EH_PE encodings.
  uintptr_t pointer(uint8_t Encoding) {
    constexpr uint8_t RelativeToItself = 0x10;
    uint8_t Relation = Encoding & 0x70;
    uintptr_t Origin = Relation == RelativeToItself ? At : 0;
    if (Relation > RelativeToItself)
      fail();
    return Origin + number(Encoding);
  }

  /// The same, without the address that it is relative to.
  uint64_t number(uint8_t Encoding) {
    switch (Encoding & 0x0f) {
    case 0x00: // absptr
    case 0x04: // udata8
    case 0x0c: // sdata8
      return fixed<uint64_t>();
    case 0x01:
      return uleb();
    case 0x02:
      return fixed<uint16_t>();
    case 0x03:
      return fixed<uint32_t>();
    case 0x09:
      return sleb();
    case 0x0a:
      return fixed<int16_t>();
    case 0x0b:
      return fixed<int32_t>();
    default:
      fail();
      return 0;
    }
  }

private:
  uint64_t leb(bool Signed) {
    uint64_t Value = 0;
    for (unsigned Shift = 0; Shift < 64;) {
      uint8_t Byte = byte();
      Value |= uint64_t{Byte & 0x7fU} << Shift;
      Shift += 7;
      if (Byte & 0x80)
        continue;
      if (Signed && (Byte & 0x40) && Shift < 64)
        Value |= UINT64_MAX << Shift;
      return Value;
    }
    fail();
    return 0;
  }

  uintptr_t At;
  uintptr_t End;
  bool Failed = false;
};

/// Reads words at any address, first asking the kernel whether each new page is
/// readable. That serves for every kind of stack, coroutines' included. For use
/// only while all signals are blocked.
class CheckedMemory {
public:
  bool read(uintptr_t Address, uintptr_t &Word) {
    uintptr_t First = Address / machine::PageSize;
    uintptr_t Last = (Address + sizeof(Word) - 1) / machine::PageSize;
    if (First != GoodPage || Last != GoodPage) {
      // Blocking more signals changes nothing, but reads the set at Address.
      if (First == 0 ||
          sys(SYS_rt_sigprocmask, SIG_BLOCK, Address, nullptr, sizeof(Word)))
        return false;
      GoodPage = Last;
    }
    __builtin_memcpy(&Word, toPointer<const char>(Address), sizeof(Word));
    return true;
  }

private:
  uintptr_t GoodPage = UINTPTR_MAX;
};

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_UNWIND_CURSOR_H
