#pragma once

#include <memory>

#include "host/evidence/report/totals.hpp"
#include "host/model/vectors/reader.hpp"
#include "host/model/vectors/vector_file.hpp"
#include "host/run/sources/test_list.hpp"

namespace hilt {

/// The rows of a report's tests, whether or not they are in memory. Of more steps than a vector file may have, it gives
/// only those that are. The report must outlive the source.
inline std::unique_ptr<Source> tests_of(const Report& report) {
    if (report.spool && totals_of(report).steps <= max_vector_steps)
        return std::make_unique<VectorReader>(report.spool->vectors(), report.interface);
    return std::make_unique<TestList>(report.tests);
}

}  // namespace hilt
