#pragma once

// The files that a run reads, taken when it reads them.

#include <string>

#include "host/evidence/report/provenance.hpp"
#include "host/model/design/design.hpp"

namespace hilt {

/// The design's options, hash and sources.
Provenance provenance_of(const Design& design, const DesignOptions& options);

/// Adds a file for the bundle to hold, and for a model the headers beside it that it includes.
void keep_input(Provenance& provenance, const std::string& role, const fs::path& file);
/// Adds only the hash of a file, which may be of any size.
void note_input(Provenance& provenance, const std::string& role, const fs::path& file);

/// As InputFile::path, for a file or a folder.
fs::path place_among_inputs(const fs::path& path);

}  // namespace hilt
