#pragma once

#include <cstddef>
#include <cstdint>

#include "hil/core/test.hpp"

namespace hilt {

/// Too many tests to keep. They all open with reset, and differ only in their names and inputs.
class TestSource {
public:
    TestSource() = default;
    TestSource(const TestSource&) = delete;
    TestSource& operator=(const TestSource&) = delete;
    virtual ~TestSource() = default;

    [[nodiscard]] virtual std::uint64_t count() const = 0;
    /// A test is of no use unless this many rows keep to the assumptions. Any later row only shows their effect.
    [[nodiscard]] virtual std::size_t needed_rows() const = 0;
    /// Makes `test` the one with this index. It is quickest if `test` was another of them.
    virtual void fill(std::uint64_t index, Test& test) const = 0;
    /// Writes only the test's inputs, as a packed vector for each step. The design must have no assumptions.
    virtual void fill_inputs(std::uint64_t index, std::uint64_t* words) const = 0;
};

}  // namespace hilt
