#pragma once

// One run, read back from its folder. Only .cpp files include this.

#include <map>
#include <string>
#include <vector>

#include "host/evidence/bundle/bundle.hpp"
#include "host/evidence/report/json_text.hpp"
#include "host/evidence/report/report.hpp"
#include "host/model/vectors/stored_test.hpp"

namespace hilt {

/// Throws an input error for any file of the bundle that is not as it was written.
void verify_hashes(const Bundle& bundle);

/// Its members throw an input error if the folder is damaged, or a JSON exception if its report is.
struct StoredRun {
    explicit StoredRun(Bundle stored);

    /// The tests with their results, failures and evaluations, and the warnings. Only `tests` gets the rows.
    [[nodiscard]] Report read_tests(const Design& design, std::vector<StoredTest>& tests) const;
    /// Why each hole is one, without any waiver.
    [[nodiscard]] Findings findings(const Design& design) const;
    /// `tests` has the merged report's index for each of this run's names.
    [[nodiscard]] ClassResults classes(const std::map<std::string, std::size_t>& tests) const;
    /// All that makes its folder a bundle.
    [[nodiscard]] std::vector<Attachment> files() const;

    /// What shards of one job have in common, and other runs do not.
    [[nodiscard]] std::string job() const;
    [[nodiscard]] Shard shard() const;
    [[nodiscard]] std::string measured_on() const;

    Bundle bundle;
    Json report;
};

}  // namespace hilt
