#pragma once

// A circuit's assertions and targets. A search proposes, and only a measured step refutes or reaches one.

#include <optional>
#include <set>
#include <vector>

#include "host/engine/search/search.hpp"
#include "host/evidence/report/report.hpp"
#include "host/generate/reach/certificate.hpp"
#include "host/model/design/design.hpp"

namespace hilt {

class Properties {
public:
    /// The design must outlive it.
    explicit Properties(const Design& design);

    [[nodiscard]] bool empty() const { return entries_.empty(); }
    /// Proves what it can, and returns a test for each assertion that can fail and each target that can be reached.
    std::vector<Test> search(const SearchSettings& settings);
    /// Takes a step that earns coverage. Throws a tool error if it shows what was proved impossible.
    void measure(std::size_t test, std::uint64_t step, const Masked& predicates);
    /// Whether an assertion was false in a step of the test.
    [[nodiscard]] bool is_refuted_by(std::size_t test) const;
    /// Those of its proofs.
    [[nodiscard]] Certificates certificates() const;
    /// With `tests_fail`, it lists the tests that refute each assertion as failed.
    [[nodiscard]] Section section(const std::vector<Test>& tests, bool tests_fail) const;

private:
    struct Entry {
        std::size_t predicate = 0;
        bool is_target = false;  ///< The value that is sought: true for a target, false for an assertion.
        Finding finding{.reason = "no measured test shows it; 'hilt mcdc' searches for a test or a proof"};
        bool has_test = false;
        std::optional<std::pair<std::size_t, std::uint64_t>> seen;  ///< The test and the step.
        std::set<std::size_t> refuting_tests;
    };

    const Design& design_;
    std::vector<Entry> entries_;
};

}  // namespace hilt
