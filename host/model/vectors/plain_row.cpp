#include "host/model/vectors/plain_row.hpp"

#include <algorithm>
#include <array>

namespace hilt::vectors {
namespace {

constexpr std::array<std::uint8_t, 256> digit_values = [] {
    std::array<std::uint8_t, 256> values{};
    values.fill(16);
    for (std::uint8_t i = 0; i < 16; ++i) {
        values[static_cast<unsigned char>("0123456789abcdef"[i])] = i;
        values[static_cast<unsigned char>("0123456789ABCDEF"[i])] = i;
    }
    return values;
}();

/// The digits must be few enough for 64 bits.
bool read_digits(std::string_view digits, unsigned base, std::uint64_t& number) {
    number = 0;
    for (const char digit : digits) {
        const std::uint8_t value = digit_values[static_cast<unsigned char>(digit)];
        if (value >= base) return false;
        number = (number * base) + value;
    }
    return true;
}

/// A spreadsheet may have rounded a longer number, and a leading zero leaves the base unclear.
bool read_decimal(std::string_view cell, std::uint64_t& number) {
    return cell.size() <= 15 && (cell.size() == 1 || cell.front() != '0') && read_digits(cell, 10, number);
}

void put(std::uint64_t* words, std::size_t offset, std::size_t width, std::uint64_t value) {
    const std::uint64_t mask = ~std::uint64_t{0} >> (64 - width);
    const std::size_t shift = offset % 64;
    words += offset / 64;
    words[0] = (words[0] & ~(mask << shift)) | ((value & mask) << shift);
    if (shift + width > 64) words[1] = (words[1] & ~(mask >> (64 - shift))) | ((value & mask) >> (64 - shift));
}

bool read_value(std::string_view cell, const Port& port, std::uint64_t* words) {
    const bool is_hex = cell.size() > 2 && cell[0] == '0' && cell[1] == 'x';
    if (is_hex) cell.remove_prefix(2);
    for (std::size_t done = 0; done < port.width; done += 64) {
        const std::size_t width = std::min<std::size_t>(64, port.width - done);
        const std::size_t digits = is_hex ? std::min<std::size_t>(16, cell.size()) : cell.size();
        std::uint64_t number = 0;
        const std::string_view last = cell.substr(cell.size() - digits);
        if (digits != 0 && !(is_hex ? read_digits(last, 16, number) : read_decimal(last, number))) return false;
        const std::size_t room = !is_hex && port.is_signed && port.width > 1 ? width - 1 : width;
        if (room < 64 && number >> room != 0) return false;
        put(words, port.offset + done, width, number);
        cell.remove_suffix(digits);
    }
    return cell.empty();
}

/// Whether the general reader would take the cell for this text, which it has tidied before.
bool spells(std::string_view cell, std::string_view text) {
    return cell == text && cell.front() != '"' && cell.front() != '\'';
}

}  // namespace

PlainRowReader::PlainRowReader(std::span<const Column> columns, const Interface& interface, char delimiter)
    : columns_(columns),
      input_width_(interface.input_width()),
      output_width_(interface.output_width()),
      delimiter_(delimiter),
      inputs_(words_for(input_width_)),
      value_(words_for(output_width_)),
      care_(value_.size()) {}

std::optional<Row> PlainRowReader::read(std::string_view line, const Test& test) {
    const Row& above = test.rows.back();
    if (above.unknown.width() != 0) return std::nullopt;
    for (std::size_t i = 0; i < inputs_.size(); ++i) inputs_[i] = above.inputs.words()[i];
    for (std::size_t i = 0; i < value_.size(); ++i) value_[i] = care_[i] = 0;
    repeat_ = 1;
    origin_ = Origin::person;
    has_requirement_ = has_number_ = false;
    std::size_t begin = 0;
    for (const Column& column : columns_) {
        if (begin > line.size()) return std::nullopt;
        std::size_t end = begin;
        while (end < line.size() && line[end] != delimiter_) ++end;
        if (end != begin && !read_cell({line.data() + begin, end - begin}, column, test)) return std::nullopt;
        begin = end + 1;
    }
    if (begin <= line.size() || !has_number_) return std::nullopt;
    return Row{Bits::from_words(input_width_, inputs_),
               {Bits::from_words(output_width_, value_), Bits::from_words(output_width_, care_)},
               repeat_,
               has_requirement_ ? above.requirement : std::string(),
               origin_};
}

bool PlainRowReader::read_cell(std::string_view cell, const Column& column, const Test& test) {
    switch (column.kind) {
        case Column::Kind::test:
            return spells(cell, test.name);
        case Column::Kind::requirement:
            has_requirement_ = true;
            return spells(cell, test.rows.back().requirement);
        case Column::Kind::repeat:
            has_number_ = true;
            return read_decimal(cell, repeat_) && repeat_ != 0;
        case Column::Kind::origin:
            origin_ = cell.front() == 'm' ? Origin::model : Origin::recorded;
            return cell == to_cell(origin_);
        case Column::Kind::input:
            has_number_ = true;
            return read_value(cell, *column.port, inputs_.data());
        case Column::Kind::output:
            if (cell == "x") return true;
            has_number_ = true;
            for (std::size_t done = 0; done < column.port->width; done += 64) {
                put(care_.data(), column.port->offset + done, std::min<std::size_t>(64, column.port->width - done),
                    ~std::uint64_t{0});
            }
            return read_value(cell, *column.port, value_.data());
        default:
            return false;
    }
}

}  // namespace hilt::vectors
