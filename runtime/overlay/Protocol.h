//===- Protocol.h - What tune and the overlay library share -----*- C++ -*-===//

#ifndef LOOPREPORT_RUNTIME_OVERLAY_PROTOCOL_H
#define LOOPREPORT_RUNTIME_OVERLAY_PROTOCOL_H

namespace loopreport::overlay {

inline constexpr char LibraryName[] = "libloopreport_overlay.so";

/// Names a folder that has these entries for each N from 0:
///
///   N          the text that compilers are to read
///   N.source   a symbolic link to the file whose place it takes
///   N.opened   made by the library when a compiler opens that file
inline constexpr char OverlayVariable[] = "LOOPREPORT_OVERLAY";
inline constexpr char SourceSuffix[] = ".source";
inline constexpr char OpenedSuffix[] = ".opened";

/// Names a folder in which each compiler process makes one file of strings that
/// end in a zero byte: its working directory, the number of its arguments, the
/// arguments, and the path of each file that it opened for reading.
inline constexpr char RecordsVariable[] = "LOOPREPORT_COMPILATIONS";

/// Each names the folder of the compile cache (CacheEntry.h): for a build that
/// fills it, and for one that is served from it.
inline constexpr char StoreVariable[] = "LOOPREPORT_STORE";
inline constexpr char ServeVariable[] = "LOOPREPORT_SERVE";
/// The options that the cache is to overlook, one a line.
inline constexpr char IgnoredVariable[] = "LOOPREPORT_IGNORED_OPTIONS";
/// The files with loops that those options affect, one a line and without their
/// directories. What may have code of theirs is compiled again.
inline constexpr char HintedVariable[] = "LOOPREPORT_HINTED_FILES";

} // namespace loopreport::overlay

#endif // LOOPREPORT_RUNTIME_OVERLAY_PROTOCOL_H
