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
    std::visit([&](auto Element) { write(Element); }, Held);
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

  void group(llvm::StringRef Name, bool Known, const Fields &All) {
    if (Known)
      attributeObject(Name, [&] { fields(All); });
    else
      attribute(Name, nullptr);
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

  void strings(llvm::StringRef Name, llvm::ArrayRef<std::string> All) {
    list(Name, All, [&](llvm::StringRef Text) { write(Text); });
  }

private:
  void write(std::monostate) { value(nullptr); }
  void write(bool Held) { value(Held); }
  void write(uint64_t Held) { value(Held); }
  void write(double Held) { rawValue(exactDigits(Held)); }
  void write(llvm::StringRef Held) {
    if (llvm::json::isUTF8(Held))
      value(Held);
    else
      value(printable(Held));
  }
};

} // namespace loopreport::views

#endif // LOOPREPORT_TOOLS_VIEWS_JSON_WRITER_H
