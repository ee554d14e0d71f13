#include <algorithm>
#include <charconv>

#include "host/model/text/table.hpp"
#include "host/model/vectors/columns.hpp"
#include "host/model/vectors/vector_file.hpp"

namespace hilt {
namespace {

/// Up to 64 bits of a packed vector.
inline std::uint64_t bits_at(const std::uint64_t* words, std::size_t offset, std::size_t width) {
    words += offset / 64;
    std::uint64_t part = words[0] >> (offset % 64);
    if ((offset % 64) + width > 64) part |= words[1] << (64 - (offset % 64));
    return part & (~std::uint64_t{0} >> (64 - width));
}

/// One row of the inputs or of the outputs. The bits of `mask` that differ from `flip` are known.
struct Cells {
    const std::uint64_t* values;
    const std::uint64_t* mask;
    std::uint64_t flip;

    [[nodiscard]] std::uint64_t known(std::size_t offset, std::size_t width) const {
        return bits_at(mask, offset, width) ^ (flip >> (64 - width));
    }

    /// Writes a comma and what to_text() gives, for each port. Returns the end.
    char* put(char* to, std::span<const Port> ports) const {
        for (const Port& port : ports) {
            const std::size_t offset = port.offset;
            const std::size_t width = port.width;
            bool is_all = true;
            bool is_any = false;
            for (std::size_t done = 0; done < width; done += 64) {
                const std::size_t size = std::min<std::size_t>(64, width - done);
                const std::uint64_t part = known(offset + done, size);
                is_all = is_all && part == ~std::uint64_t{0} >> (64 - size);
                is_any = is_any || part != 0;
            }
            *to++ = ',';
            if (is_all) {
                to = put_hex(to, offset, width);
            } else if (!is_any) {
                *to++ = 'x';
            } else {
                to = std::copy_n("0b", 2, to);
                for (std::size_t bit = offset + width; bit-- > offset;)
                    *to++ = known(bit, 1) == 0 ? 'x' : "01"[bits_at(values, bit, 1)];
            }
        }
        return to;
    }

    char* put_hex(char* to, std::size_t offset, std::size_t width) const {
        if (width > 1) to = std::copy_n("0x", 2, to);
        for (std::size_t left = width; left > 0;) {
            const std::size_t size = ((left - 1) % 64) + 1;
            const std::uint64_t part = bits_at(values, offset + (left -= size), size);
            for (std::size_t i = (size + 3) / 4; i-- > 0;) *to++ = "0123456789abcdef"[(part >> (i * 4)) & 15U];
        }
        return to;
    }
};

std::string text_cell(std::string_view text) {
    return vectors::quote_cell(vectors::guard_text(text)) + ',';
}

/// Appends the rows from `begin` to `end`, each between `head` and `tail`.
void append_lines(std::string& text, const Rows& rows, std::size_t begin, std::size_t end, const Interface& interface,
                  std::string_view head, std::string_view tail) {
    constexpr std::size_t count_digits = 20;
    const std::size_t ports = interface.inputs.size() + interface.outputs.size();
    const std::size_t longest =
        head.size() + count_digits + (3 * ports) + rows.input_width + rows.output_width + tail.size();
    const std::vector<std::uint64_t> zeros(words_for(std::max(rows.input_width, rows.output_width)));
    for (std::size_t row = begin; row < end;) {
        const auto words = [&](const std::vector<std::uint64_t>& column, std::size_t width) {
            return column.empty() ? zeros.data() : column.data() + (row * words_for(width));
        };
        const std::size_t size = text.size();
        text.resize(size + (longest * std::min(end - row, 1 + (16384 / longest))));
        char* to = text.data() + size;
        for (const char* last = text.data() + text.size() - longest; row < end && to <= last; ++row) {
            to = std::ranges::copy(head, to).out;
            to = std::to_chars(to, to + count_digits, rows.repeat(row)).ptr;
            to = Cells{words(rows.inputs, rows.input_width), words(rows.unknown, rows.input_width), ~std::uint64_t{0}}
                     .put(to, interface.inputs);
            to = Cells{words(rows.expected, rows.output_width), words(rows.care, rows.output_width), 0}.put(
                to, interface.outputs);
            to = std::ranges::copy(tail, to).out;
        }
        text.resize(static_cast<std::size_t>(to - text.data()));
    }
}

}  // namespace

std::string vectors_header(const Interface& interface) {
    std::string text = "test,requirement,repeat";
    for (const Port& port : interface.inputs) text += ',' + vectors::quote_cell(vectors::heading_of(port));
    for (const Port& port : interface.outputs) text += ',' + vectors::quote_cell(vectors::heading_of(port));
    return text + ",origin\n";
}

void append_rows(std::string& text, const Rows& rows, const Interface& interface) {
    for (const Rows::Part& part : rows.parts) {
        const std::string name = text_cell(rows.name(part.test));
        for (std::size_t row = part.begin, end = 0; row < part.begin + part.count; row = end) {
            const auto next = std::ranges::upper_bound(rows.labels, row, {}, &Rows::Label::begin);
            end = std::min(part.begin + part.count, next == rows.labels.end() ? rows.count : next->begin);
            const Rows::Label& label = rows.label(row);
            append_lines(text, rows, row, end, interface, name + text_cell(label.requirement),
                         ',' + std::string(vectors::to_cell(label.origin)) + '\n');
        }
    }
}

std::string write_vectors(std::span<const Test> tests, const Interface& interface) {
    std::string text = vectors_header(interface);
    append_rows(text, rows_of(tests, interface.input_width(), interface.output_width()), interface);
    return text;
}

}  // namespace hilt
