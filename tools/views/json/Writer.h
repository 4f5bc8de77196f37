//===- Writer.h - Fields as JSON --------------------------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_VIEWS_JSON_WRITER_H
#define LOOPREPORT_TOOLS_VIEWS_JSON_WRITER_H

#include "tools/support/Strings.h"
#include "tools/views/Fields.h"

#include "llvm/Support/JSON.h"

namespace loopreport::views {

class JsonWriter : public llvm::json::OStream {
public:
  using OStream::OStream;

  void field(const Field::Value &Held) {
    std::visit([&](const auto &Element) { write(Element); }, Held);
  }

  void fields(const Fields &All) {
    for (const Field &Field : All) {
      attributeBegin(Field.Name);
      field(Field.Held);
      attributeEnd();
    }
  }

  /// For a name that the user chose.
  void named(llvm::StringRef Name, const Field::Value &Held) {
    fields({{printable(Name), Held}});
  }

  /// An object that Write fills, or null unless \p Known.
  void objectIf(llvm::StringRef Name, bool Known, Block Write) {
    if (Known)
      attributeObject(Name, Write);
    else
      attribute(Name, nullptr);
  }

  void group(llvm::StringRef Name, bool Known, const Fields &All) {
    objectIf(Name, Known, [&] { fields(All); });
  }

  /// An array, with what Write writes for each of All.
  template <typename Range, typename Writer>
  void list(llvm::StringRef Name, const Range &All, Writer Write) {
    attributeArray(Name, [&] {
      for (const auto &Element : All)
        Write(Element);
    });
  }

  template <typename Range, typename Writer>
  void objects(llvm::StringRef Name, const Range &All, Writer Write) {
    list(Name, All,
         [&](const auto &Element) { object([&] { Write(Element); }); });
  }

  /// An array of texts or numbers.
  template <typename Range>
  void values(llvm::StringRef Name, const Range &All) {
    list(Name, All, [&](const auto &Element) { field(Element); });
  }

private:
  void write(std::monostate) { value(nullptr); }
  void write(bool Held) { value(Held); }
  void write(uint64_t Held) { value(Held); }
  void write(double Held) { rawValue(exactDigits(Held)); }
  void write(const std::string &Held) {
    if (llvm::json::isUTF8(Held))
      value(llvm::StringRef(Held));
    else
      value(printable(Held));
  }
};

} // namespace loopreport::views

#endif // LOOPREPORT_TOOLS_VIEWS_JSON_WRITER_H
