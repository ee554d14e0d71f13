#pragma once

// The legal tests among some of a source's numbers.

#include <optional>
#include <vector>

#include "hil/core/block.hpp"
#include "host/generate/reach/legal_rows.hpp"
#include "host/model/vectors/test_source.hpp"

namespace hilt {

class Batch {
public:
    /// With `whole`, it makes tests, and not only their block. The source and the design must outlive it.
    Batch(const TestSource& source, const Design& design, bool whole);

    /// Takes the legal tests among the numbers from `begin` up to `end`.
    void gather(std::uint64_t begin, std::uint64_t end);

    /// It has a piece for each test.
    [[nodiscard]] const Block& block() const { return block_; }
    [[nodiscard]] const std::vector<std::uint64_t>& numbers() const { return numbers_; }
    /// Only with `whole`.
    [[nodiscard]] const std::vector<Test>& tests() const { return tests_; }

private:
    void gather_tests(std::uint64_t begin, std::uint64_t end);

    const TestSource& source_;
    std::size_t input_width_;
    std::optional<Screen> screen_;  ///< Present if it makes tests.
    Test sample_;
    std::vector<Test> tests_;
    std::vector<std::uint64_t> numbers_;
    Block block_;
};

}  // namespace hilt
