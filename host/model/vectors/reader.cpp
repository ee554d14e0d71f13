#include "host/model/vectors/reader.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "host/model/text/names.hpp"

namespace hilt {

VectorReader::VectorReader(const fs::path& path, const Interface& interface, ImpliedOrigins origins, std::size_t piece)
    : interface_(interface),
      origins_(std::move(origins)),
      reader_(path, interface, piece),
      has_row_(reader_.read()),
      has_origins_(reader_.has(vectors::Column::Kind::origin)),
      has_labels_(has_origins_ || origins_ || reader_.has(vectors::Column::Kind::requirement)) {}

bool VectorReader::next(Rows& rows, std::size_t most_rows) {
    if (!has_row_) return false;
    const vectors::PackedRow& row = reader_.row();
    const std::size_t opening = interface_.opening_steps();
    // A board plays a test in one burst only if it comes in one part.
    const std::size_t shortest_part = std::min<std::size_t>(most_rows, 1024);
    // The end of a test in the last quarter is near enough.
    do {
        if (row.opens_test) open_test();
        rows.begin_part(starts_.size() - 1, test_, step_);
        Rows::Part& part = rows.parts.back();
        do {
            add_row(rows);
            has_row_ = reader_.read();
        } while (has_row_ && !row.opens_test &&
                 (rows.count < std::max(most_rows, part.begin + shortest_part) || step_ < opening ||
                  (!opening_.is_over() && opening_.holds_resets())));
        part.count = rows.count - part.begin;
        part.ends_test = !has_row_ || row.opens_test;
        if (part.first_step == 0 && !opens_with_reset(rows, part, interface_) && without_reset_++ == 0)
            first_without_reset_ = test_;
    } while (has_row_ && rows.count < most_rows - (most_rows / 4));
    return true;
}

void VectorReader::open_test() {
    const vectors::PackedRow& row = reader_.row();
    const auto [earlier, is_new] = starts_.emplace(row.test, Start{row.place.line, row.place.column});
    if (!is_new) {
        throw input_error("test-comes-back"_name, row.place,
                          fmt::format("the test {} of line {} comes back after another test", excerpt(row.test),
                                      earlier->second.line),
                          "keep the rows of a test together, or give this one another name");
    }
    if (lower_case(row.test) == lower_case(test_)) {
        reader_.warnings.push_back(warning_of(
            "test-name-case"_name, row.place,
            fmt::format("{} opens a new test, as its letter case differs from the row above", excerpt(row.test)),
            "spell the name the same way if this is one test"));
    }
    test_ = row.test;
    step_ = 0;
    opening_ = OpeningCount(interface_);
    if (!has_origins_ && origins_) implied_ = origins_(test_);
    has_implied_recordings_ = has_implied_recordings_ || implied_ == Origin::recorded;
}

inline void VectorReader::add_row(Rows& rows) {
    const vectors::PackedRow& row = reader_.row();
    const std::size_t inputs = words_for(rows.input_width);
    // A column starts with the first word that is not zero.
    const auto add = [&](std::vector<std::uint64_t>& column, std::size_t before, std::uint64_t word, bool is_needed) {
        if (column.empty() && !is_needed) return;
        if (column.empty()) column.resize(before);
        column.push_back(word);
    };
    for (std::size_t i = 0; i < inputs; ++i) {
        rows.inputs.push_back(row.values[i]);
        add(rows.unknown, (rows.count * inputs) + i, ~row.known[i], ~row.known[i] != 0);
    }
    const std::size_t outputs = row.values.size() - inputs;
    for (std::size_t i = 0; i < outputs; ++i) {
        const std::uint64_t care = row.known[inputs + i];
        add(rows.expected, (rows.count * outputs) + i, row.values[inputs + i], care != 0);
        add(rows.care, (rows.count * outputs) + i, care, care != 0);
    }
    if (row.repeat != 1 || !rows.repeats.empty()) {
        if (rows.repeats.empty()) rows.repeats.resize(rows.count, 1);
        rows.repeats.push_back(row.repeat);
    }
    if (has_labels_) rows.label_from(rows.count, has_origins_ ? row.origin : implied_, row.requirement);
    if (!opening_.is_over()) {
        const auto last = [&](std::span<const std::uint64_t> column) {
            return column.last(column.empty() ? 0 : inputs);
        };
        opening_.take(last(rows.inputs), row.repeat, last(rows.unknown));
    }
    ++rows.count;
    step_ += row.repeat;
}

std::vector<Diagnostic> VectorReader::warnings() const {
    std::vector<Diagnostic> all = reader_.warnings;
    if (has_implied_recordings_) {
        all.push_back(warning_of(
            "implied-recordings"_name, {reader_.row().place.file},
            "this file has no column 'origin', and its bundle says that values in it were recorded from the design",
            "they can fail a test and never pass one; to approve them, review them and add an empty column 'origin'"));
    }
    if (without_reset_ != 0 && interface_.has_stated_resets()) all.push_back(missing_resets());
    return all;
}

Diagnostic VectorReader::missing_resets() const {
    std::string values;
    for (const Reset& reset : interface_.resets)
        values += fmt::format("{}{} = {:d}", values.empty() ? "" : " and ", reset.name, reset.active_high);
    const std::string name = excerpt(first_without_reset_);
    const std::size_t steps = interface_.opening_steps();
    const auto [line, column] = starts_.at(first_without_reset_);
    return warning_of("test-without-reset"_name, {reader_.row().place.file, line, column},
                      without_reset_ == 1
                          ? fmt::format("the test {} does not open with reset, so it earns no coverage", name)
                          : fmt::format("the test {} and {} more do not open with reset, so they earn no coverage",
                                        name, without_reset_ - 1),
                      fmt::format("start each test with {} step{} of {}{}", steps, steps == 1 ? "" : "s", values,
                                  interface_.rests().empty() ? "" : ", in which all clocks tick"));
}

void refuse_too_many_steps(const fs::path& path, const Interface& interface) {
    constexpr std::uint64_t sample_bytes = 1U << 17U;
    // A pipe has no size, and can be read only once.
    std::error_code code;
    const std::uintmax_t size = fs::file_size(path, code);
    if (code || size < sample_bytes) return;
    vectors::RowReader reader(path, interface, sample_bytes);
    const auto is_suspect = [&] {
        const double share = static_cast<double>(reader.bytes()) / static_cast<double>(size);
        return reader.bytes() < sample_bytes || static_cast<double>(reader.steps()) > 0.8 * max_vector_steps * share;
    };
    for (std::size_t rows = 0; reader.read(); ++rows) {
        if (rows % 1024 == 0 && !is_suspect()) return;
    }
}

VectorFile read_vectors(const fs::path& path, const Interface& interface, const ImpliedOrigins& origins) {
    refuse_too_many_steps(path, interface);
    VectorReader reader(path, interface, origins);
    Rows rows{interface.input_width(), interface.output_width()};
    reader.next(rows, max_vector_steps * 2);
    VectorFile file{{}, reader.warnings(), reader.has_origins()};
    for (const Rows::Part& part : rows.parts) file.tests.push_back(rows.test(part.test));
    return file;
}

}  // namespace hilt
