#pragma once

// The tests of a vector file, for those who need their rows more than once or out of order.

#include <cstdint>
#include <memory>
#include <ranges>
#include <set>
#include <string>
#include <vector>

#include "host/model/vectors/vector_file.hpp"

namespace hilt {

/// A test whose rows are in a scratch file, unless the vector file was short.
class StoredTest {
public:
    std::string name;
    std::uint64_t steps = 0;
    std::size_t row_count = 0;
    bool opens_with_reset = false;
    std::uint64_t opening_steps = 0;  ///< 0 unless it does.
    std::set<std::string> requirements;
    Bits judged;  ///< The output bits of which some row expects a value that can make it pass.

    [[nodiscard]] std::size_t parts() const { return first_steps_.size(); }
    /// Some thousand rows, as those of a test with this number. A long opening may take several parts.
    [[nodiscard]] Rows part(std::size_t index, std::size_t number = 0) const;
    /// All the rows, for one pass.
    [[nodiscard]] auto rows() const {
        return std::views::iota(std::size_t{0}, parts()) |
               std::views::transform([this](std::size_t index) { return part(index).test(0).rows; }) | std::views::join;
    }
    /// The test with no more than its first rows.
    [[nodiscard]] Test head(std::size_t most_rows) const;
    [[nodiscard]] bool has_rows_of(const StoredTest& other) const;

private:
    friend struct StoredTests;
    struct Store;

    std::shared_ptr<const Store> store_;
    std::size_t first_row_ = 0;               ///< In the store.
    std::vector<std::uint64_t> first_steps_;  ///< By part.
};

struct StoredTests {
    /// Reads as read_vectors() does.
    static StoredTests read(const fs::path& path, const Interface& interface, const ImpliedOrigins& origins = {});

    std::vector<StoredTest> tests;
    bool has_origins = false;
};

}  // namespace hilt
