// Programs write files of millions of rows, nearly all of them one line with a cell for each column. Such a line is
// split where it lies. Any other row, and any that is wrong, is split by the table, which knows the place of each cell.
// What a cell means is decided in one place for both.

#include "host/model/vectors/row_reader.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "host/model/text/names.hpp"
#include "host/model/text/utf8.hpp"
#include "host/model/vectors/clock_column.hpp"
#include "host/model/vectors/value.hpp"
#include "host/model/vectors/vector_file.hpp"

namespace hilt::vectors {
namespace {

using Kind = Column::Kind;
constexpr std::uint64_t all_bits = ~std::uint64_t{0};

constexpr std::array<std::uint8_t, 256> digit_values = [] {
    std::array<std::uint8_t, 256> values{};
    values.fill(16);
    for (std::uint8_t i = 0; i < 16; ++i) {
        values[static_cast<unsigned char>("0123456789abcdef"[i])] = i;
        values[static_cast<unsigned char>("0123456789ABCDEF"[i])] = i;
    }
    return values;
}();

/// Reads the digits at `at`, which something else must follow, and returns their end. The number may wrap around.
template <unsigned base>
const char* scan_digits(const char* at, std::uint64_t& number) {
    number = 0;
    for (unsigned digit = 0; (digit = digit_values[static_cast<unsigned char>(*at)]) < base; ++at)
        number = (number * base) + digit;
    return at;
}

/// The same for a decimal number, with no branch on its length. It reads eight bytes, of which the first is a digit,
/// and takes no more than seven.
inline const char* scan_short_decimal(const char* at, std::uint64_t& number) {
    static_assert(std::endian::native == std::endian::little);
    constexpr std::uint64_t each_byte = 0x0101010101010101;
    std::memcpy(&number, at, sizeof number);
    number ^= '0' * each_byte;
    const std::uint64_t others = (number | (number + (0x76 * each_byte))) & (0x80 * each_byte);
    const auto digits = static_cast<unsigned>(std::countr_zero(others | (std::uint64_t{1} << 63U))) / 8;
    number <<= 64 - (8 * digits);
    number = (number * (1 + (10 << 8)) >> 8U) & 0x00ff00ff00ff00ff;
    number = (number * (1 + (100 << 16)) >> 16U) & 0x0000ffff0000ffff;
    number = number * (1 + (std::uint64_t{10000} << 32U)) >> 32U;
    return at + digits;
}

/// Reads a decimal or hex number that surely fits, and returns its end; else null. `has_room` for eight bytes.
[[gnu::always_inline]] inline const char* scan_number(const char* at, bool has_room, std::size_t width,
                                                      std::uint64_t beyond, std::uint64_t& number) {
    number = static_cast<std::uint64_t>(*at - '0');
    if (number > 9 || beyond == 0) return nullptr;
    if (at[1] == 'x' && number == 0) {
        const char* const end = scan_digits<16>(at + 2, number);
        return end != at + 2 && end - at <= 18 && std::cmp_less_equal(std::bit_width(number), width) ? end : nullptr;
    }
    const char* end = at + 1;
    if (beyond > 10) {
        const bool starts_with_zero = number == 0;
        end = has_room && beyond < 10'000'000 ? scan_short_decimal(at, number) : scan_digits<10>(at, number);
        // A leading zero leaves the base unclear, and a spreadsheet may have rounded a longer number.
        if (end - at > (starts_with_zero ? 1 : 15)) return nullptr;
    }
    return number < beyond ? end : nullptr;
}

struct Layout {
    char delimiter = ',';
    std::size_t title_rows = 0;
    std::size_t headings = 0;
};

/// The header is the first of the opening rows that names the most columns, under any delimiter.
Layout find_layout(TableFile& file, const Interface& interface) {
    constexpr std::size_t rows_searched = 100;
    // Under a wrong delimiter, a quote may seem never to close. A file that is no table may have no rows at all.
    constexpr std::size_t enough_bytes = std::size_t{8} << 20U;
    Layout best;
    for (bool wants_more = true; wants_more && file.extend();) {
        const std::string_view text = file.lines().rest();
        best = {};
        wants_more = false;
        for (const char delimiter : possible_delimiters(text)) {
            TableReader table(text, delimiter);
            std::optional<Record> record;
            for (std::size_t row = 0; row < rows_searched && (record = table.next()); ++row) {
                const std::size_t headings = count_headings(*record, interface);
                if (headings > best.headings) best = {delimiter, row, headings};
            }
            wants_more = wants_more || !record || table.is_cut();
        }
        if (text.size() > enough_bytes) break;
    }
    return best;
}

Error no_header(const std::string& file, std::string_view text, const Interface& interface) {
    if (text.starts_with("PK\x03\x04"))
        return input_error("workbook"_name, {file}, "this is a workbook, not text", "save the sheet as CSV");
    return input_error("no-header"_name, {file, 1, 1},
                       trimmed(text).empty()
                           ? "this file is empty"
                           : fmt::format("there is no header that names the ports of '{}'", interface.top),
                       fmt::format("start the file with the row {}",
                                   trimmed(vectors_header(interface, always_needs_clocks(interface)))));
}

Error too_many_steps(Place place) {
    return input_error("too-many-steps"_name, std::move(place),
                       fmt::format("this takes the file past its limit of {} steps", max_vector_steps),
                       "lower the repeat counts, or shorten the design's timers with -G NAME=VALUE");
}

bool is_input_value(const Cell& cell, const Port& port) {
    try {
        return parse_value(cell.text, port, {}).care.any() || lower_case(cell.text) == "x";
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

RowReader::RowReader(const fs::path& path, const Interface& interface, std::size_t piece)
    : interface_(interface), table_(path, piece) {
    const Layout layout = find_layout(table_, interface);
    if (layout.headings == 0) throw no_header(table_.name(), table_.lines().rest(), interface);
    table_.set_delimiter(delimiter_ = layout.delimiter);
    splits_lines_ = possible_delimiters("").find(delimiter_) != std::string::npos;
    std::vector<Record> titles;
    while (titles.size() < layout.title_rows) titles.push_back(*table_.next());
    check_quotes(header_ = *table_.next());

    std::vector<Column> columns = read_columns(header_, interface, table_.name(), warnings);
    while (columns.back().kind == Kind::unnamed) columns.pop_back();
    for (const Column& column : columns) add_field(column, &column == &columns.back() ? '\n' : delimiter_);
    for (std::size_t i = fields_.size(); i-- > 0;) {
        const bool goes_on = i + 1 < fields_.size() && fields_[i + 1].offset / 64 == fields_[i].offset / 64;
        if (fields_[i].mask != 0) fields_[i].neighbours = 1 + (goes_on ? fields_[i + 1].neighbours : 0);
    }
    for (const Record& title : titles) check_title(title);
    row_.known.assign(words_for(interface.input_width()), all_bits);
    row_.known.resize(row_.known.size() + words_for(interface.output_width()));
    row_.values.resize(row_.known.size());
    row_.place.file = table_.name();
    if (has(Kind::clocks) || std::ranges::any_of(interface.clocks, &Clock::is_toggled))
        ticker_.emplace(interface, table_.name());
}

void RowReader::add_field(const Column& column, char end) {
    const std::string& heading = header_[fields_.size()].text;
    Field& field = fields_.emplace_back(Field{column, 0, 0, 0, end});
    const Port* port = column.port;
    if (port == nullptr) return;
    field.offset = port->offset + (column.kind == Kind::output ? words_for(interface_.input_width()) * 64 : 0);
    // A copy of the header must not be taken for values.
    if (heading.find_first_of("0123456789") == 0) return;
    if ((field.offset % 64) + port->width <= 64) field.mask = all_bits >> (64 - port->width) << (field.offset % 64);
    const std::size_t bits = port->is_signed && port->width > 1 ? port->width - 1 : port->width;
    field.beyond = std::uint64_t{1} << std::min<std::size_t>(bits, 63);
}

bool RowReader::has(Kind kind) const {
    return std::ranges::count(fields_, kind, &Field::kind) != 0;
}

bool RowReader::read_ticked() {
    if (ticker_->go_on(row_)) return true;
    if (!read_row()) return false;
    if (ticker_->doubles_steps()) steps_ += row_.repeat;
    if (steps_ > max_vector_steps) throw too_many_steps(ticker_->place());
    ticker_->begin(row_);
    return true;
}

bool RowReader::read_row() {
    if (steps_ != 0 && splits_lines_ && read_line()) return true;
    for (Field& field : fields_) field.spelling.clear();
    while (std::optional<Record> record = table_.next()) {
        if (read_record(std::move(*record))) return true;
    }
    if (steps_ != 0) return false;
    throw input_error("no-tests"_name, place_of(header_.front()), "there are no tests under this header",
                      "add one row for each step, or let 'hilt mcdc' generate tests");
}

/// False if the line is left to read_record(), which then writes again all that this has written.
bool RowReader::read_line() {
    TableReader& lines = table_.lines();
    if (lines.rest().empty()) return false;
    const char* const begin = lines.rest().data();
    const char* at = begin;
    const char* name = begin;
    const char* clocks = begin;
    bool is_step = false;
    for (Field *field = fields_.data(), *last = &fields_.back(); field <= last;) {
        if (field->mask != 0 && put_numbers(at, field)) {
            is_step = true;
            continue;
        }
        const char* const cell = at;
        if (field->kind == Kind::test) name = at;
        if (field->kind == Kind::clocks) clocks = at;
        if (const std::string& above = field->spelling;
            !above.empty() &&
            std::ranges::mismatch(above, std::string_view(at, lines.rest().end())).in1 == above.end()) {
            at += above.size();
        } else {
            if (!read_cell(at, *field, is_step)) return false;
            ++at;
            if (field->port == nullptr) field->spelling.assign(cell, at);
        }
        ++field;
    }
    if (!is_step || steps_ + row_.repeat > max_vector_steps) return false;
    steps_ += row_.repeat;
    row_.opens_test = !new_test_.empty();
    if (row_.opens_test) {
        row_.test = std::exchange(new_test_, {});
        row_.place.line = lines.line();
        row_.place.column = column_at(begin, name);
    }
    if (ticker_) ticker_->locate(lines.line(), column_at(begin, clocks));
    lines.skip_line(static_cast<std::size_t>(at - begin));
    return true;
}

std::size_t RowReader::column_at(const char* line, const char* cell) const {
    while (*cell == ' ' || (*cell == '\t' && delimiter_ != '\t')) ++cell;
    return 1 + character_count({line, cell});
}

/// Passes over the next cells for as long as they hold bare numbers for one word. False if the first does not.
[[gnu::always_inline]] inline bool RowReader::put_numbers(const char*& at, Field*& field) {
    const char* const limit = table_.lines().rest().end();
    const std::size_t word = field->offset / 64;
    std::uint64_t values = 0;
    std::uint64_t mask = 0;
    for (const Field* const stop = field + field->neighbours; field != stop; ++field) {
        auto number = static_cast<std::uint64_t>(*at - '0');
        const char* end = at + 1;
        if (field->beyond != 2 || number > 1 || *end != field->end) {
            end = scan_number(at, limit - at >= 8, field->port->width, field->beyond, number);
            if (end == nullptr || *end != field->end) break;
        }
        at = end + 1;
        values |= number << (field->offset % 64);
        mask |= field->mask;
    }
    row_.values[word] = (row_.values[word] & ~mask) | values;
    row_.known[word] |= mask;
    return mask != 0;
}

/// Leaves `at` at the cell's end. Only a value shows that a row is a step, and not one of those that are passed over.
bool RowReader::read_cell(const char*& at, const Field& field, bool& is_step) {
    const auto skip = [&](char other) {
        while (*at == ' ' || *at == other) ++at;
    };
    skip(delimiter_ == '\t' ? ' ' : '\t');
    const bool is_quoted = *at == '"';
    const char* const begin = at += is_quoted ? 1 : 0;
    for (const char end = is_quoted ? '"' : delimiter_; *at != end && *at != '\n';) ++at;
    std::string_view text(begin, at);
    if (is_quoted && *at++ != '"') return false;
    skip(field.end == '\n' ? delimiter_ : ' ');
    if (*at != field.end) return false;

    std::string tidy;
    const bool is_value = field.port != nullptr || field.kind == Kind::repeat || field.kind == Kind::clocks;
    if (std::ranges::any_of(text, [](char c) { return c <= ' ' || c > '~'; })) text = tidy = tidied(std::string(text));
    if (!text.empty() && (is_value || field.kind == Kind::unnamed)) {
        if (!is_value || text == header_[static_cast<std::size_t>(&field - fields_.data())].text) return false;
        is_step = true;
    }
    try {
        take(text, field, 0, 0);
    } catch (const Error&) {
        return false;
    }
    return true;
}

/// False if it is no step.
bool RowReader::read_record(Record record) {
    check_quotes(record);
    // Files that were joined, and sheets that were printed, repeat their header.
    if (fields_.size() > 1 && std::ranges::equal(record, header_, {}, &Cell::text, &Cell::text)) return false;
    check_length(record);
    record.resize(fields_.size(), Cell{.line = record.back().line, .column = record.back().column});
    new_test_ = steps_ == 0 ? "t0" : "";
    row_.place = place_of(record.front());
    if (ticker_) ticker_->locate(record.front().line, record.front().column);
    for (std::size_t i = 0; i < fields_.size(); ++i) {
        take(record[i].text, fields_[i], record[i].line, record[i].column);
        if (fields_[i].kind == Kind::test) row_.place = place_of(record[i]);
    }
    steps_ += row_.repeat;
    if (steps_ > max_vector_steps) throw too_many_steps(place_of(record.front()));
    row_.opens_test = !new_test_.empty();
    if (row_.opens_test) row_.test = std::exchange(new_test_, {});
    if (row_.test.empty())
        throw input_error("unnamed-test"_name, row_.place, "the first row names no test", "give it a name, such as t0");
    return true;
}

void RowReader::take(std::string_view text, const Field& field, std::size_t line, std::size_t column) {
    if (field.port != nullptr) {
        take_value(text, field, line, column);
    } else if (field.kind == Kind::test) {
        const std::string_view name = unguard_text(text);
        new_test_ = name == row_.test ? "" : name;
    } else if (field.kind == Kind::requirement) {
        row_.requirement = unguard_text(text);
    } else if (field.kind == Kind::repeat) {
        row_.repeat = text.empty() ? 1 : repeat_in(text, line, column);
    } else if (field.kind == Kind::clocks) {
        ticker_->locate(line, column);
        ticker_->take(text);
    } else if (field.kind == Kind::origin && text != to_cell(row_.origin)) {
        const std::array origins{Origin::person, Origin::model, Origin::recorded};
        const auto* const origin = std::ranges::find(origins, lower_case(text), to_cell);
        if (origin == origins.end()) {
            throw input_error("unknown-origin"_name, {table_.name(), line, column},
                              fmt::format("{} is not an origin", excerpt(text)),
                              "write 'recorded' or 'model', or leave the cell empty for values that you have approved");
        }
        row_.origin = *origin;
    }
}

void RowReader::take_value(std::string_view text, const Field& field, std::size_t line, std::size_t column) {
    const Port& port = *field.port;
    if (field.kind == Kind::input && text.empty()) {
        if (steps_ != 0) return;
        throw input_error("no-first-value"_name, {table_.name(), line, column},
                          fmt::format("the input '{}' has no value in the first row", port.name),
                          "give it one; only in later rows does an empty cell repeat the one above");
    }
    // In a table, a dash may mean "any value" or "as above".
    if (field.kind == Kind::input && text == "-") {
        throw input_error("dash-as-input"_name, {table_.name(), line, column},
                          fmt::format("the input '{}' cannot be {}", port.name, excerpt(text)),
                          "write a value, or x if nothing drives it, or leave the cell empty to repeat the one above");
    }
    const bool is_unknown = text.empty() || text == "x";
    if (std::uint64_t number = 0;
        is_unknown || scan_number(text.begin(), false, port.width, field.beyond, number) == text.end()) {
        for (std::size_t bit = 0; bit < port.width; bit += 64)
            put(field, bit, bit == 0 ? number : 0, is_unknown ? 0 : all_bits);
    } else if (!put_long_hex(text, field)) {
        const auto [value, known] = parse_value(text, port, {table_.name(), line, column});
        for (std::size_t bit = 0; bit < port.width; bit += 64)
            put(field, bit, value.words()[bit / 64], known.words()[bit / 64]);
    }
}

bool RowReader::put_long_hex(std::string_view text, const Field& field) {
    if (field.port->width <= 64 || text.size() < 3 || !text.starts_with("0x")) return false;
    text.remove_prefix(2);
    for (std::size_t done = 0; done < field.port->width; done += 64) {
        const std::size_t width = std::min<std::size_t>(64, field.port->width - done);
        const std::size_t digits = std::min<std::size_t>(16, text.size());
        std::uint64_t number = 0;
        if (std::from_chars(text.end() - digits, text.end(), number, 16).ptr != text.end() ||
            number > all_bits >> (64 - width))
            return false;
        put(field, done, number, all_bits);
        text.remove_suffix(digits);
    }
    return text.empty();
}

/// Writes up to 64 of the port's bits, from `bit` on.
void RowReader::put(const Field& field, std::size_t bit, std::uint64_t value, std::uint64_t known) {
    const std::size_t offset = field.offset + bit;
    const std::size_t width = std::min<std::size_t>(64, field.port->width - bit);
    const std::uint64_t mask = all_bits >> (64 - width);
    const std::size_t shift = offset % 64;
    for (const auto& [words, bits] : {std::pair(&row_.values[offset / 64], value), {&row_.known[offset / 64], known}}) {
        words[0] = (words[0] & ~(mask << shift)) | ((bits & mask) << shift);
        if (shift + width > 64) words[1] = (words[1] & ~(mask >> (64 - shift))) | ((bits & mask) >> (64 - shift));
    }
}

std::uint64_t RowReader::repeat_in(std::string_view text, std::size_t line, std::size_t column) const {
    std::uint64_t number = 0;
    if (text.size() < 8 && text.front() != '0' && scan_digits<10>(text.begin(), number) == text.end()) return number;
    const Place place{table_.name(), line, column};
    const Masked count = parse_value(text, {.name = "repeat", .width = 128}, place);
    if (!count.care.all() || !count.value.any() || count.value[127]) {
        throw input_error("bad-repeat"_name, place, fmt::format("{} is not a number of steps", excerpt(text)),
                          "write 1 or more, or leave the cell empty for 1");
    }
    if (count.value.words()[1] != 0 || count.value.words()[0] > max_vector_steps) throw too_many_steps(place);
    return count.value.words()[0];
}

/// A step above the header must not be dropped as a title.
void RowReader::check_title(const Record& record) const {
    check_quotes(record);
    if (record.size() < fields_.size() || interface_.inputs.empty()) return;
    for (std::size_t i = 0; i < fields_.size(); ++i) {
        if (fields_[i].kind == Kind::input && !is_input_value(record[i], *fields_[i].port)) return;
    }
    throw input_error(
        "step-above-header"_name, place_of(record.front()),
        fmt::format("this row looks like a step, but the header is below it, on line {}", header_.front().line),
        "move the header above the first step");
}

void RowReader::check_quotes(const Record& record) const {
    for (const Cell& cell : record) {
        if (!cell.unclosed) continue;
        throw input_error("unclosed"_name, place_of(cell), "this quote is not closed",
                          "end the cell with a quote, and write a quote inside it twice");
    }
}

void RowReader::check_length(const Record& record) {
    for (std::size_t i = 0; i < record.size(); ++i) {
        if (record[i].text.empty() || (i < fields_.size() && fields_[i].kind != Kind::unnamed)) continue;
        throw input_error("cell-without-heading"_name, place_of(record[i]),
                          fmt::format("{} is in a column with no heading", excerpt(record[i].text)),
                          "name or delete the column, and put quotes around text that holds the delimiter");
    }
    // A note under the table would otherwise become a test that holds the last inputs.
    const auto is_filled = [](const Cell& cell) { return !cell.text.empty(); };
    const auto first = std::ranges::find_if(record, is_filled);
    const Kind kind = fields_[static_cast<std::size_t>(first - record.begin())].kind;
    if (kind == Kind::test && !interface_.inputs.empty() && std::ranges::count_if(record, is_filled) == 1 &&
        unguard_text(first->text) != row_.test) {
        throw input_error("test-without-values"_name, place_of(*first),
                          fmt::format("{} opens a test, but its row has no values", excerpt(first->text)),
                          "give the test's first inputs in this row; if it is a note, start it with #");
    }
    if (record.size() < fields_.size() && !std::exchange(warned_of_short_row_, true)) {
        warnings.push_back(warning_of(
            "short-row"_name, place_of(record.back()),
            fmt::format("this row has {} of {} cells; the rest are taken as empty", record.size(), fields_.size()),
            "check that no value is missing from it, or from later rows"));
    }
}

}  // namespace hilt::vectors
