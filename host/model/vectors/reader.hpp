#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "hil/core/opening.hpp"
#include "hil/core/rows.hpp"
#include "host/model/vectors/row_reader.hpp"
#include "host/model/vectors/vector_file.hpp"

namespace hilt {

/// The tests of a vector file or a pipe, numbered from 0. Its memory grows only with their names.
class VectorReader : public Source {
public:
    /// Reads up to the first row, and later `piece` bytes at a time. Throws as read_vectors() does, like next(). The
    /// interface must outlive it.
    VectorReader(const fs::path& path, const Interface& interface, ImpliedOrigins origins = {},
                 std::size_t piece = std::size_t{1} << 18U);

    /// Gives more than `most_rows` only to keep an opening or a short test whole. No part is empty.
    bool next(Rows& rows, std::size_t most_rows) override;

    /// Those of the rows that have been read. Among them are the tests that do not open with reset.
    [[nodiscard]] std::vector<Diagnostic> warnings() const;
    /// Whether the file has the column `origin`.
    [[nodiscard]] bool has_origins() const { return has_origins_; }

private:
    struct Start {
        std::size_t line = 0;
        std::size_t column = 0;
    };

    void open_test();
    void add_row(Rows& rows);
    [[nodiscard]] Diagnostic missing_resets() const;

    const Interface& interface_;
    ImpliedOrigins origins_;
    vectors::RowReader reader_;  ///< It is one row ahead, which tells whether a test has ended.
    bool has_row_;
    bool has_origins_;
    bool has_labels_;
    std::unordered_map<std::string, Start> starts_;
    std::string test_;
    std::uint64_t step_ = 0;
    OpeningCount opening_{interface_};
    Origin implied_ = Origin::person;
    bool has_implied_recordings_ = false;
    std::size_t without_reset_ = 0;
    std::string first_without_reset_;
};

}  // namespace hilt
