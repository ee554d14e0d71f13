#include <algorithm>
#include <charconv>

#include "host/model/text/table.hpp"
#include "host/model/vectors/columns.hpp"
#include "host/model/vectors/stream.hpp"
#include "host/model/vectors/vector_file.hpp"

namespace hilt {
namespace {

/// Up to 64 bits of a vector.
inline std::uint64_t part_of(const Bits& bits, std::size_t offset, std::size_t width) {
    const std::uint64_t* const words = bits.words().data() + (offset / 64);
    std::uint64_t part = words[0] >> (offset % 64);
    if ((offset % 64) + width > 64) part |= words[1] << (64 - (offset % 64));
    return part & (~std::uint64_t{0} >> (64 - width));
}

/// Writes a comma, and what to_text() gives for the port's bits. A null `care` has them all. Returns the end.
char* put_cell(char* to, const Port& port, const Bits& value, const Bits* care) {
    *to++ = ',';
    if (port.width > 64 ||
        (care != nullptr && part_of(*care, port.offset, port.width) != ~std::uint64_t{0} >> (64 - port.width))) {
        const Bits own = value.slice(port.offset, port.width);
        const std::string text = care == nullptr ? to_text(own) : to_text({own, care->slice(port.offset, port.width)});
        return std::ranges::copy(text, to).out;
    }
    const std::uint64_t part = part_of(value, port.offset, port.width);
    if (port.width > 1) {
        *to++ = '0';
        *to++ = 'x';
    }
    for (std::size_t i = (port.width + 3) / 4; i-- > 0;) *to++ = "0123456789abcdef"[(part >> (i * 4)) & 15U];
    return to;
}

}  // namespace

void append_rows(std::string& text, const std::string& test, std::span<const Row> rows, const Interface& interface) {
    constexpr std::size_t count_digits = 20;
    const std::string name = vectors::quote_cell(vectors::guard_text(test)) + ',';
    const std::size_t ports = interface.inputs.size() + interface.outputs.size();
    const std::size_t origin_size = 1 + vectors::to_cell(Origin::recorded).size();
    std::string values(
        2 + count_digits + origin_size + (3 * ports) + interface.input_width() + interface.output_width(), ',');
    for (const Row& row : rows) {
        text += name;
        if (!row.requirement.empty()) text += vectors::quote_cell(vectors::guard_text(row.requirement));
        char* end = std::to_chars(&values[1], &values[1 + count_digits], row.repeat).ptr;
        const Bits known = ~row.unknown;
        for (const Port& port : interface.inputs)
            end = put_cell(end, port, row.inputs, known.width() == 0 ? nullptr : &known);
        for (const Port& port : interface.outputs) end = put_cell(end, port, row.expected.value, &row.expected.care);
        *end++ = ',';
        end = std::ranges::copy(vectors::to_cell(row.origin), end).out;
        *end++ = '\n';
        text.append(values.data(), static_cast<std::size_t>(end - values.data()));
    }
}

std::string write_vectors(std::span<const Test> tests, const Interface& interface) {
    using vectors::heading_of;
    using vectors::quote_cell;

    std::string text = "test,requirement,repeat";
    for (const Port& port : interface.inputs) text += ',' + quote_cell(heading_of(port));
    for (const Port& port : interface.outputs) text += ',' + quote_cell(heading_of(port));
    text += ",origin\n";

    const std::size_t ports = interface.inputs.size() + interface.outputs.size();
    const std::size_t bits = interface.input_width() + interface.output_width();
    std::size_t likely_size = text.size();
    for (const Test& test : tests) likely_size += test.rows.size() * (test.name.size() + 17 + (4 * ports) + (bits / 4));
    text.reserve(likely_size);
    for (const Test& test : tests) append_rows(text, test.name, test.rows, interface);
    return text;
}

}  // namespace hilt
