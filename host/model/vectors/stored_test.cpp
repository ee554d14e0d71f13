#include "host/model/vectors/stored_test.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <map>
#include <optional>
#include <utility>

#include "hil/core/disk.hpp"
#include "hil/core/opening.hpp"
#include "host/model/vectors/reader.hpp"

namespace hilt {
namespace {

constexpr std::size_t part_rows = 4096;
constexpr std::size_t most_held_words = std::size_t{1} << 17U;

/// The packed columns of some rows, each with its words for a row.
template <typename AnyRows>
auto columns_of(AnyRows& rows) {
    const std::size_t inputs = words_for(rows.input_width);
    const std::size_t outputs = words_for(rows.output_width);
    return std::array{std::pair(&rows.inputs, inputs), std::pair(&rows.unknown, inputs),
                      std::pair(&rows.expected, outputs), std::pair(&rows.care, outputs)};
}

}  // namespace

/// Each row is a record of the same size: its repeat count, the number of its label, and its columns.
struct StoredTest::Store {
    std::size_t input_width = 0;
    std::size_t output_width = 0;
    std::vector<Rows::Label> labels;
    std::optional<ScratchFolder> folder;
    std::size_t written = 0;          ///< The words that are in its file.
    std::vector<std::uint64_t> held;  ///< Those that follow.

    [[nodiscard]] std::size_t record() const { return 2 * (1 + words_for(input_width) + words_for(output_width)); }

    void add(const Rows& rows, std::size_t row, std::size_t label) {
        held.insert(held.end(), {rows.repeat(row), label});
        for (const auto& [column, words] : columns_of(rows)) {
            for (std::size_t i = 0; i < words; ++i) held.push_back(column->empty() ? 0 : (*column)[(row * words) + i]);
        }
        if (held.size() < most_held_words) return;
        if (!folder) folder.emplace();
        std::ofstream file(folder->path() / "rows", std::ios::binary | std::ios::app);
        file.write(reinterpret_cast<const char*>(held.data()), std::ssize(held) * 8);
        if (!file.flush()) throw write_error(folder->path(), errno);
        written += held.size();
        held.clear();
    }

    [[nodiscard]] std::vector<std::uint64_t> read(std::size_t first_row, std::size_t count) const {
        const std::size_t begin = first_row * record();
        std::vector<std::uint64_t> words(count * record());
        const std::size_t filed = std::min(words.size(), written - std::min(begin, written));
        if (filed != 0) {
            std::ifstream file(folder->path() / "rows", std::ios::binary);
            file.seekg(static_cast<std::streamoff>(begin * 8));
            if (!file.read(reinterpret_cast<char*>(words.data()), static_cast<std::streamsize>(filed * 8))) {
                throw tool_error("scratch-file-lost"_name, "cannot read back " + folder->path().string(),
                                 "check that nothing clears that folder while hilt runs, or set TMPDIR");
            }
        }
        for (std::size_t i = filed; i < words.size(); ++i) words[i] = held[begin + i - written];
        return words;
    }
};

Rows StoredTest::part(std::size_t index, std::size_t number) const {
    Rows own{store_->input_width, store_->output_width, std::min(part_rows, row_count - (index * part_rows))};
    own.parts = {{number, first_steps_[index], 0, own.count, index + 1 == parts()}};
    own.names = {name};
    const std::vector<std::uint64_t> records = store_->read(first_row_ + (index * part_rows), own.count);
    auto word = records.begin();
    for (std::size_t row = 0; row < own.count; ++row) {
        own.repeats.push_back(*word++);
        const Rows::Label& label = store_->labels[*word++];
        own.label_from(row, label.origin, label.requirement);
        for (const auto& [column, words] : columns_of(own)) {
            for (std::size_t i = 0; i < words; ++i) column->push_back(*word++);
        }
    }
    return own;
}

Test StoredTest::head(std::size_t most_rows) const {
    Test test{name};
    for (std::size_t index = 0; index < parts() && test.rows.size() < most_rows; ++index) {
        const Rows own = part(index);
        for (std::size_t row = 0; row < own.count && test.rows.size() < most_rows; ++row)
            test.rows.push_back(own.row(row));
    }
    return test;
}

bool StoredTest::has_rows_of(const StoredTest& other) const {
    return row_count == other.row_count && std::ranges::equal(rows(), other.rows());
}

StoredTests StoredTests::read(const fs::path& path, const Interface& interface, const ImpliedOrigins& origins) {
    VectorReader reader(path, interface, origins);
    StoredTests all{.has_origins = reader.has_origins()};
    const auto store = std::make_shared<StoredTest::Store>(interface.input_width(), interface.output_width());
    std::map<std::pair<Origin, std::string>, std::size_t> numbers;
    std::size_t number = 0;
    for (Rows rows{store->input_width, store->output_width}; reader.next(rows, part_rows); rows.clear()) {
        for (const Rows::Part& part : rows.parts) {
            StoredTest& test = part.first_step == 0 ? all.tests.emplace_back() : all.tests.back();
            if (part.first_step == 0) {
                test.name = rows.name(part.test);
                test.opens_with_reset = opens_with_reset(rows, part, interface);
                test.opening_steps = opening_length(rows, part, interface);
                test.judged = Bits(rows.output_width);
                test.store_ = store;
                test.first_row_ = (store->written + store->held.size()) / store->record();
            }
            const Rows::Label* label = nullptr;
            for (std::size_t row = part.begin; row < part.begin + part.count; ++row) {
                if (const Rows::Label* own = &rows.label(row); std::exchange(label, own) != own) {
                    number = numbers.try_emplace({own->origin, own->requirement}, numbers.size()).first->second;
                    if (number == store->labels.size()) store->labels.push_back(*own);
                    test.requirements.merge(split_ids(own->requirement));
                }
                if (label->origin != Origin::recorded && !rows.care.empty()) {
                    const auto care = std::span(rows.care).subspan(row * words_for(rows.output_width));
                    test.judged = std::move(test.judged) | Bits::from_words(rows.output_width, care);
                }
                if (test.row_count++ % part_rows == 0) test.first_steps_.push_back(test.steps);
                test.steps += rows.repeat(row);
                store->add(rows, row, number);
            }
        }
    }
    return all;
}

}  // namespace hilt
