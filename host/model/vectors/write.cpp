// Rows in which the same bits are known differ only in their digits. So a line is a copy of a pattern, filled in.

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <map>

#include "host/model/text/table.hpp"
#include "host/model/vectors/clock_column.hpp"
#include "host/model/vectors/columns.hpp"
#include "host/model/vectors/vector_file.hpp"

namespace hilt {
namespace {

using Words = std::vector<std::uint64_t>;

/// The cells of all ports.
struct LinePattern {
    struct Digit {
        std::size_t place = 0;
        std::size_t byte = 0;  ///< Among the words of the inputs and then of the outputs.
        unsigned shift = 0;
        unsigned mask = 0;
    };

    std::string text;
    std::vector<Digit> digits;

    void add(std::span<const Port> ports, const Bits& known, std::size_t first_bit) {
        for (const Port& port : ports) {
            const std::string cell = to_text(Masked{Bits(port.width), known.slice(port.offset, port.width)});
            const std::size_t step = cell.starts_with("0x") ? 4 : 1;
            text += ',' + cell;
            for (std::size_t bit = 0; bit < port.width; bit += step) {
                if (!known[port.offset + bit]) continue;
                const std::size_t at = first_bit + port.offset + bit;
                digits.push_back({text.size() - 1 - (bit / step), at / 8, static_cast<unsigned>(at % 8),
                                  (1U << std::min(step, port.width - bit)) - 1});
            }
        }
    }

    /// Returns the end. A byte must follow the last that the digits name.
    char* fill(char* to, const std::uint64_t* words) const {
        static_assert(std::endian::native == std::endian::little);
        char* const end = std::ranges::copy(text, to).out;
        for (const auto [place, byte, shift, mask] : digits) {
            std::uint16_t bits = 0;
            std::memcpy(&bits, reinterpret_cast<const char*>(words) + byte, sizeof bits);
            to[place] = "0123456789abcdef"[(bits >> shift) & mask];
        }
        return end;
    }
};

class LineWriter {
public:
    LineWriter(const Rows& rows, const Interface& interface, vectors::ClockColumn* clocks)
        : rows_(rows),
          interface_(interface),
          clocks_(clocks),
          longest_clocks_(clocks == nullptr ? 0 : clocks->longest() + 1) {}

    /// Appends the rows from `row` to `end`, each between `head` and `tail`.
    void append(std::string& text, std::size_t row, std::size_t end, std::string_view head, std::string_view tail) {
        constexpr std::size_t count_digits = 20;
        const std::size_t longest = head.size() + count_digits + longest_clocks_ + tail.size() + rows_.input_width +
                                    rows_.output_width + (3 * (interface_.inputs.size() + interface_.outputs.size()));
        while (row < end) {
            const std::size_t size = text.size();
            text.resize(size + (longest * std::min(end - row, 1 + (16384 / longest))));
            char* to = text.data() + size;
            for (const char* last = text.data() + text.size() - longest; row < end && to <= last; ++row) {
                to = std::ranges::copy(head, to).out;
                const std::uint64_t repeat = rows_.repeat(row);
                to = repeat == 1 ? std::copy_n("1", 1, to) : std::to_chars(to, to + count_digits, repeat).ptr;
                if (clocks_ != nullptr) {
                    *to++ = ',';
                    const auto inputs = std::span(rows_.inputs).subspan(row * inputs_, inputs_);
                    to = std::ranges::copy(clocks_->next(inputs, repeat), to).out;
                }
                to = load(row).fill(to, values_.data());
                to = std::ranges::copy(tail, to).out;
            }
            text.resize(static_cast<std::size_t>(to - text.data()));
        }
    }

private:
    /// Takes the row's words, and gives its pattern.
    const LinePattern& load(std::size_t row) {
        std::uint64_t change = pattern_ == nullptr ? 1 : 0;
        const auto copy = [&](const Words& values, const Words& masks, std::size_t first, std::size_t count) {
            for (std::size_t i = 0; i < count; ++i) {
                values_[first + i] = values.empty() ? 0 : values[(row * count) + i];
                if (masks.empty()) continue;
                change |= masks_[first + i] ^ masks[(row * count) + i];
                masks_[first + i] = masks[(row * count) + i];
            }
        };
        copy(rows_.inputs, rows_.unknown, 0, inputs_);
        copy(rows_.expected, rows_.care, inputs_, masks_.size() - inputs_);
        if (change != 0) choose_pattern();
        return *pattern_;
    }

    void choose_pattern() {
        constexpr std::size_t most_patterns = 256;
        if (patterns_.size() == most_patterns) patterns_.clear();
        const auto [entry, is_new] = patterns_.try_emplace(masks_);
        pattern_ = &entry->second;
        if (!is_new) return;
        pattern_->add(interface_.inputs, ~Bits::from_words(rows_.input_width, masks_), 0);
        pattern_->add(interface_.outputs, Bits::from_words(rows_.output_width, std::span(masks_).subspan(inputs_)),
                      inputs_ * 64);
    }

    const Rows& rows_;
    const Interface& interface_;
    vectors::ClockColumn* clocks_;
    std::size_t longest_clocks_;
    std::size_t inputs_ = words_for(rows_.input_width);
    Words masks_ = Words(inputs_ + words_for(rows_.output_width));  ///< The unknown inputs, and the checked outputs.
    Words values_ = Words(masks_.size() + 1);
    std::map<Words, LinePattern> patterns_;
    LinePattern* pattern_ = nullptr;
};

std::string text_cell(std::string_view text) {
    return vectors::quote_cell(vectors::guard_text(text)) + ',';
}

}  // namespace

std::string vectors_header(const Interface& interface, bool has_clocks) {
    std::string text = has_clocks ? "test,requirement,repeat,clocks" : "test,requirement,repeat";
    for (const Port& port : interface.inputs) text += ',' + vectors::quote_cell(vectors::heading_of(port));
    for (const Port& port : interface.outputs) text += ',' + vectors::quote_cell(vectors::heading_of(port));
    return text + ",origin\n";
}

void append_rows(std::string& text, const Rows& rows, const Interface& interface, vectors::ClockColumn* clocks) {
    LineWriter writer(rows, interface, clocks);
    for (const Rows::Part& part : rows.parts) {
        if (clocks != nullptr && part.first_step == 0) clocks->begin_test();
        const std::string name = text_cell(rows.name(part.test));
        for (std::size_t row = part.begin, end = 0; row < part.begin + part.count; row = end) {
            const auto next = std::ranges::upper_bound(rows.labels, row, {}, &Rows::Label::begin);
            end = std::min(part.begin + part.count, next == rows.labels.end() ? rows.count : next->begin);
            const Rows::Label& label = rows.label(row);
            writer.append(text, row, end, name + text_cell(label.requirement),
                          ',' + std::string(vectors::to_cell(label.origin)) + '\n');
        }
    }
}

std::string write_vectors(std::span<const Test> tests, const Interface& interface) {
    const Rows rows = rows_of(tests, interface.input_width(), interface.output_width());
    const bool has_clocks = vectors::needs_clocks(rows, interface);
    vectors::ClockColumn clocks(interface);
    std::string text = vectors_header(interface, has_clocks);
    append_rows(text, rows, interface, has_clocks ? &clocks : nullptr);
    return text;
}

}  // namespace hilt
