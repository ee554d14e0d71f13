#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hil/core/interface.hpp"
#include "hil/core/test.hpp"
#include "host/model/vectors/mismatch.hpp"

namespace hilt {

/// How many mismatches a verdict lists.
inline constexpr std::size_t listed_mismatches = 20;

/// How one test's responses compare with what was expected.
struct Verdict {
    std::vector<Mismatch> mismatches;  ///< The earliest ones, by step and then by port.
    std::uint64_t mismatch_count = 0;  ///< All of them, listed or not: one for each port and step.
    std::uint64_t checked_bits = 0;    ///< Output bits that were compared, over all steps.

    /// Adds a mismatch like `where` for each port of one step that is wrong. An expected bit is also wrong if it is
    /// `unknown`.
    void compare(Mismatch where, const Interface& interface, const Masked& expected, const Bits& actual,
                 const Bits& unknown);
};

/// Compares the checked bits of every step. `source` says who expected them, as in Mismatch. Throws a tool error
/// unless both traces have the test's length and the outputs' width.
Verdict judge(const Test& test, const Interface& interface, const MaskedTrace& expected, const Trace& actual,
              std::string_view source);

/// One vector of a column of a block.
inline Bits bits_at(std::span<const std::uint64_t> column, std::size_t width, std::size_t index) {
    return Bits::from_words(width, column.subspan(index * words_for(width)));
}

/// The expected values in a test's own rows, repeats expanded.
MaskedTrace expected_of(const Test& test, std::size_t output_width);

/// The same steps with other expected values, in as few rows as they allow. `expected` has the test's length.
Test with_expected(const Test& test, const MaskedTrace& expected);

/// A test without what follows its first steps.
Test first_steps(const Test& test, std::uint64_t steps);

/// The same test with one origin in all its rows.
Test with_origin(Test test, Origin origin);

/// The output that a mismatch is about.
const Port& port_of(const Mismatch& mismatch, const Interface& interface);

/// One line that names the test, the step, the port, the expected and actual values, and any rule or cause.
std::string to_text(const Mismatch& mismatch);

}  // namespace hilt
