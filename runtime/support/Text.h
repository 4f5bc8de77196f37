//===- Text.h - Strings without libc or allocation --------------*- C++ -*-===//
//
// Sanitizers intercept libc's string functions, and their versions are not safe
// in a signal handler.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_SUPPORT_TEXT_H
#define LOOPREPORT_RUNTIME_SUPPORT_TEXT_H

#include <cstddef>
#include <cstdint>

namespace loopreport::rt {

inline size_t length(const char *String) {
  size_t Size = 0;
  while (String[Size] != 0)
    ++Size;
  return Size;
}

inline void copyBytes(void *To, const void *From, size_t Size) {
  for (size_t I = 0; I < Size; ++I)
    static_cast<char *>(To)[I] = static_cast<const char *>(From)[I];
}

/// Reads no further than the first difference.
inline bool equalBytes(const void *A, const void *B, size_t Size) {
  for (size_t I = 0; I < Size; ++I)
    if (static_cast<const char *>(A)[I] != static_cast<const char *>(B)[I])
      return false;
  return true;
}

/// Moves Digits past the number, or to the digit that takes it over Limit.
inline uint64_t parseNumber(const char *&Digits, uint64_t Limit) {
  uint64_t Value = 0;
  for (; *Digits >= '0' && *Digits <= '9'; ++Digits) {
    uint64_t Next = Value * 10 + (*Digits - '0');
    if (Next > Limit)
      break;
    Value = Next;
  }
  return Value;
}

/// A terminated string of under Capacity bytes. All zeros is the empty string.
template <size_t Capacity> class Text {
public:
  const char *data() const { return Bytes; }
  size_t size() const { return Size; }
  /// Whether anything did not fit.
  bool overflowed() const { return Overflowed; }

  void truncate(size_t NewSize) {
    Size = NewSize;
    Bytes[Size] = 0;
    Overflowed = false;
  }

  Text &operator<<(char Byte) {
    if (Size + 1 < Capacity)
      Bytes[Size++] = Byte;
    else
      Overflowed = true;
    Bytes[Size] = 0;
    return *this;
  }

  Text &operator<<(const char *String) {
    while (*String != 0)
      *this << *String++;
    return *this;
  }

  Text &number(uint64_t Value, unsigned Base = 10, unsigned MinDigits = 1) {
    char Digits[20];
    unsigned Count = 0;
    for (; Value != 0 || Count < MinDigits; Value /= Base)
      Digits[Count++] = "0123456789abcdef"[Value % Base];
    while (Count != 0)
      *this << Digits[--Count];
    return *this;
  }

  /// Appends up to Limit bytes, made safe for a file name.
  Text &name(const char *String, size_t Limit) {
    for (size_t I = 0; I < Limit && String[I] != 0; ++I) {
      char C = String[I];
      bool Plain = (C >= 'a' && C <= 'z') || (C >= 'A' && C <= 'Z') ||
                   (C >= '0' && C <= '9') || (I != 0 && (C == '-' || C == '.'));
      *this << (Plain ? C : '_');
    }
    return *this;
  }

private:
  size_t Size = 0;
  bool Overflowed = false;
  char Bytes[Capacity] = {};
};

using PathText = Text<4096>;

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_SUPPORT_TEXT_H
