#pragma once

#include <span>
#include <string>

#include "host/evidence/report/section.hpp"

namespace hilt {

/// What one run has under a key.
struct Contribution {
    std::string job;
    std::size_t shard = 0;
    Section section;
};

/// The shards of the first job make one result. Of other runs, lists are joined and failures count, and the rest stays
/// in their folders.
Section united_section(std::span<const Contribution> all);

}  // namespace hilt
