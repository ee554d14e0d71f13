#pragma once

// A file of waivers. docs/guides/waivers.md has the format.

#include <map>
#include <string>
#include <vector>

#include "host/evidence/report/report.hpp"

namespace hilt {

struct Waiver {
    /// Which of the decisions that have one text in one instance, from the top.
    struct Occurrence {
        std::size_t number = 1;
        std::size_t count = 1;
    };

    Place place;
    std::string instance;
    std::string decision;
    Occurrence occurrence;
    std::vector<std::string> conditions;
    std::vector<bool> branches;  ///< With no conditions either, the waiver is of a case arm.
    Justification justification;
    std::string stamp;  ///< That of the point for which it was written. Empty if it has none.
};

/// Throws an input error, with its place, for an entry that lacks anything or has a key that means nothing.
std::vector<Waiver> read_waivers(const fs::path& file);

/// Puts stamps into the file that `waivers` were read from, by their indices. Every other byte stays, and so do the
/// file's permissions and any symbolic link to it.
void write_stamps(const fs::path& file, const std::vector<Waiver>& waivers,
                  const std::map<std::size_t, std::string>& stamps);

/// A file with these entries. Their justifications are left for a person to fill in.
std::string write_drafts(const std::vector<Waiver>& waivers);

}  // namespace hilt
