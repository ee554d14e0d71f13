#include "hil/core/rows.hpp"

#include <algorithm>
#include <utility>

#include "hil/core/opening.hpp"

namespace hilt {

void Rows::clear() {
    count = 0;
    parts.clear();
    names.clear();
    name_of = nullptr;
    labels.clear();
    for (auto* column : {&inputs, &unknown, &expected, &care, &repeats}) column->clear();
}

void Rows::begin_part(std::size_t test, std::string name, std::uint64_t first_step) {
    parts.push_back({test, first_step, count});
    names.push_back(std::move(name));
}

void Rows::add(const Row& row) {
    const auto put = [&](std::vector<std::uint64_t>& column, std::size_t width, const Bits& bits, bool is_needed) {
        if (!is_needed && column.empty()) return;
        column.resize((count + 1) * words_for(width));
        std::ranges::copy(bits.words(), column.data() + (count * words_for(width)));
    };
    const bool expects = row.expected.care.any();
    put(inputs, input_width, row.inputs, true);
    put(unknown, input_width, row.unknown, row.unknown.any());
    put(expected, output_width, expects ? row.expected.value & row.expected.care : Bits(), expects);
    put(care, output_width, expects ? row.expected.care : Bits(), expects);
    if (row.repeat != 1 || !repeats.empty()) {
        repeats.resize(count, 1);
        repeats.push_back(row.repeat);
    }
    label_from(count++, row.origin, row.requirement);
    ++parts.back().count;
}

void Rows::label_from(std::size_t begin, Origin origin, std::string_view requirement) {
    const bool is_same = labels.empty() ? origin == Origin::person && requirement.empty()
                                        : origin == labels.back().origin && requirement == labels.back().requirement;
    if (!is_same) labels.push_back({begin, origin, std::string(requirement)});
}

const Rows::Label& Rows::label(std::size_t row) const {
    static const Label none;
    const auto after = std::ranges::upper_bound(labels, row, {}, &Label::begin);
    return after == labels.begin() ? none : *std::prev(after);
}

Row Rows::row(std::size_t index) const {
    const auto bits = [&](std::span<const std::uint64_t> column, std::size_t width) {
        return column.empty() ? Bits(width) : Bits::from_words(width, column.subspan(index * words_for(width)));
    };
    const Label& own = label(index);
    Row row{bits(inputs, input_width),
            {bits(expected, output_width), bits(care, output_width)},
            repeat(index),
            own.requirement,
            own.origin};
    if (Bits undriven = unknown.empty() ? Bits() : bits(unknown, input_width); undriven.any())
        row.unknown = std::move(undriven);
    return row;
}

const Rows::Part& Rows::part_of(std::size_t test) const {
    return *std::ranges::lower_bound(parts, test, {}, &Part::test);
}

std::string Rows::name(std::size_t test) const {
    return name_of ? name_of(test) : names[static_cast<std::size_t>(&part_of(test) - parts.data())];
}

Test Rows::test(std::size_t number) const {
    const Part& part = part_of(number);
    Test test{name(number)};
    test.rows.reserve(part.count);
    for (std::size_t i = 0; i < part.count; ++i) test.rows.push_back(row(part.begin + i));
    return test;
}

Rows rows_of(std::span<const Test> tests, std::size_t input_width, std::size_t output_width) {
    Rows rows{input_width, output_width};
    for (const Test& test : tests) {
        rows.begin_part(rows.parts.size(), test.name);
        for (const Row& row : test.rows) rows.add(row);
    }
    return rows;
}

bool opens_with_reset(const Rows& rows, const Rows::Part& part, const Interface& interface) {
    return interface.opening_steps() == 0 || opening_length(rows, part, interface) != 0;
}

}  // namespace hilt
