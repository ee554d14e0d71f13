#pragma once

// What people add to a run's results: requirements and waivers.

#include <optional>
#include <vector>

#include "host/evidence/review/requirement_file.hpp"
#include "host/evidence/review/waiver_file.hpp"

namespace hilt {

class Review {
public:
    /// Reads the files at once, so that a fault in them costs no run. Either may be empty.
    Review(const fs::path& requirements, const fs::path& waivers);

    /// Traces and waives, and adds the files to the report's inputs. For a merged report, a file that was not named is
    /// the one among its inputs, if there is one.
    void apply(Report& report) const;

private:
    std::vector<ListedRequirement> requirements_;
    std::optional<std::vector<Waiver>> waivers_;
    Provenance files_;
};

}  // namespace hilt
