#pragma once

// Tests travel as columns of packed words, some rows at a time, so that their length costs no memory and a row no
// allocation.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "hil/core/test.hpp"

namespace hilt {

/// The rows of consecutive tests, end to end. The first test may have begun earlier, and the last may go on.
struct Rows {
    /// The rows of one test. Its first part has all of its opening.
    struct Part {
        std::size_t test = 0;          ///< Its number among all of its source's. Numbers only rise.
        std::uint64_t first_step = 0;  ///< In the test.
        std::size_t begin = 0;
        std::size_t count = 0;
        bool ends_test = true;
    };
    /// What the rows say beside their values, from one of them up to the next label.
    struct Label {
        std::size_t begin = 0;
        Origin origin = Origin::person;
        std::string requirement;
    };

    std::size_t input_width = 0;
    std::size_t output_width = 0;
    std::size_t count = 0;
    std::vector<Part> parts;
    std::vector<std::string> names;  ///< By part, unless there is `name_of`.
    /// For tests that are too many to name until a name is needed. Any thread may call it.
    std::function<std::string(std::size_t test)> name_of;

    // Each has a packed vector for each row, as in Trace. All but the first may be empty, which stands for zeros.
    std::vector<std::uint64_t> inputs;
    std::vector<std::uint64_t> unknown;
    std::vector<std::uint64_t> expected;  ///< 0 outside `care`. The two are empty together.
    std::vector<std::uint64_t> care;
    std::vector<std::uint64_t> repeats;  ///< By row, or empty if all are 1.
    std::vector<Label> labels;           ///< Rows before the first are a person's, and have no requirement.

    /// Keeps the widths, and the memory.
    void clear();
    /// Starts a part, which ends its test unless the caller says otherwise.
    void begin_part(std::size_t test, std::string name, std::uint64_t first_step = 0);
    /// Adds a row to the last part.
    void add(const Row& row);
    /// Gives the rows from `begin` on this label. None may lie past that row yet.
    void label_from(std::size_t begin, Origin origin, std::string_view requirement);

    [[nodiscard]] std::uint64_t repeat(std::size_t row) const { return repeats.empty() ? 1 : repeats[row]; }
    [[nodiscard]] const Label& label(std::size_t row) const;
    [[nodiscard]] Row row(std::size_t index) const;
    [[nodiscard]] const Part& part_of(std::size_t test) const;
    [[nodiscard]] std::string name(std::size_t test) const;
    /// As much of a test as is here.
    [[nodiscard]] Test test(std::size_t number) const;
};

/// Whole tests, numbered from 0.
Rows rows_of(std::span<const Test> tests, std::size_t input_width, std::size_t output_width);

/// As for a Test. The part must be the first of its test.
bool opens_with_reset(const Rows& rows, const Rows::Part& part, const Interface& interface);

/// Where the tests of a run come from.
class Source {
public:
    Source() = default;
    Source(const Source&) = delete;
    Source& operator=(const Source&) = delete;
    virtual ~Source() = default;

    /// Fills `rows`, which is clear and has its widths, with about `most_rows` rows. Tests that it need not cut can run
    /// side by side. False if nothing is left. Calls come one at a time, from any thread. Throws Error.
    virtual bool next(Rows& rows, std::size_t most_rows) = 0;
    /// Does what next() has left undone of those rows. Several threads call it at once, each for rows of its own.
    virtual void complete(Rows& /*rows*/) {}
};

}  // namespace hilt
