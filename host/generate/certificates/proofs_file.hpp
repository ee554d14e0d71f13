#pragma once

// Certificates as entries of proofs.json. docs/reference/certificates.md has the format.

#include <set>
#include <span>
#include <string>
#include <string_view>

#include "host/generate/reach/certificate.hpp"
#include "host/model/coverage/halves.hpp"

namespace hilt::certificates {

/// What an entry about outputs is about.
struct Flip {
    std::string decision;
    Half half;
    std::set<std::string> registers;  ///< Those that it may change.
};

/// The text of one entry. With a flip, the design is that of the twins.
std::string entry_of(const Design& design, const Certificate& certificate, const Flip* flip = nullptr);

/// The text of the whole file.
std::string proofs_file(std::span<const std::string> entries);

/// Adds the entries of a file that can be about this design. They are only worth trying, so a damaged one is left out.
void read_hints(std::string_view text, const Design& design, Certificates& hints);

}  // namespace hilt::certificates
