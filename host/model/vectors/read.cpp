#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "host/model/text/lines.hpp"
#include "host/model/text/names.hpp"
#include "host/model/text/table.hpp"
#include "host/model/vectors/columns.hpp"
#include "host/model/vectors/plain_row.hpp"
#include "host/model/vectors/stream.hpp"
#include "host/model/vectors/value.hpp"
#include "host/model/vectors/vector_file.hpp"

namespace hilt {
namespace {

using namespace vectors;
using Kind = Column::Kind;

struct Layout {
    char delimiter = ',';
    std::size_t title_rows = 0;
    std::size_t headings = 0;
};

/// The header is the first of the opening rows that names the most columns, under any delimiter.
Layout find_layout(std::string_view text, const Interface& interface) {
    constexpr std::size_t rows_searched = 100;
    Layout best;
    for (const char delimiter : possible_delimiters(text)) {
        TableReader table(text, delimiter);
        for (std::size_t row = 0; row < rows_searched; ++row) {
            const std::optional<Record> record = table.next();
            if (!record) break;
            const std::size_t headings = count_headings(*record, interface);
            if (headings > best.headings) best = {delimiter, row, headings};
        }
    }
    return best;
}

/// Turns the rows under a header into tests.
class TestBuilder {
public:
    TestBuilder(std::string file, const Interface& interface, Record header, char delimiter)
        : file_(std::move(file)), interface_(interface), header_(std::move(header)) {
        check_quotes(header_);
        columns_ = read_columns(header_, interface_, file_, result_.warnings);
        while (columns_.back().kind == Kind::unnamed) columns_.pop_back();
        result_.has_origins = std::ranges::count(columns_, Kind::origin, &Column::kind) != 0;
        // A plain row must not be a copy of the header.
        const auto is_number = [](const Cell& cell) { return cell.text.find_first_of("0123456789") == 0; };
        if (possible_delimiters("").find(delimiter) != std::string::npos && std::ranges::none_of(header_, is_number))
            plain_.emplace(columns_, interface_, delimiter);
    }

    /// A step above the header must not be dropped as a title.
    void check_title(const Record& record) const {
        check_quotes(record);
        if (record.size() < columns_.size() || interface_.inputs.empty()) return;
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            if (columns_[i].kind == Kind::input && !is_input_value(record[i], *columns_[i].port)) return;
        }
        throw input_error(
            place_of(record.front()),
            fmt::format("this row looks like a step, but the header is below it, on line {}", header_.front().line),
            "move the header above the first step");
    }

    void add(Record record) {
        check_quotes(record);
        // Files that were joined, and sheets that were printed, repeat their header.
        if (columns_.size() > 1 && std::ranges::equal(record, header_, {}, &Cell::text, &Cell::text)) return;
        check_length(record);
        record.resize(columns_.size(), Cell{.line = record.back().line, .column = record.back().column});

        Row row{.inputs = Bits(interface_.input_width()), .expected = Masked::unchecked(interface_.output_width())};
        const Cell* name = nullptr;
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            const Cell& cell = record[i];
            const Port* port = columns_[i].port;
            if (columns_[i].kind == Kind::test) {
                name = &cell;
            } else if (columns_[i].kind == Kind::requirement) {
                row.requirement = unguard_text(cell.text);
            } else if (columns_[i].kind == Kind::repeat) {
                row.repeat = repeat_in(cell);
            } else if (columns_[i].kind == Kind::origin) {
                row.origin = origin_in(cell);
            } else if (columns_[i].kind == Kind::input) {
                set_input(row, *port, input_in(cell, *port));
            } else if (columns_[i].kind == Kind::output) {
                const Masked expected = parse_value(cell.text, *port, place_of(cell));
                row.expected.value.assign(port->offset, expected.value);
                row.expected.care.assign(port->offset, expected.care);
            }
        }
        steps_ += row.repeat;
        if (steps_ > max_vector_steps) throw too_many_steps(record.front());
        test_for(name, record.front()).rows.push_back(std::move(row));
    }

    void add_all(TableReader& table) {
        for (add_plain(table); std::optional<Record> record = table.next(); add_plain(table)) add(std::move(*record));
    }

    /// For the rows that have been read so far.
    void imply(const ImpliedOrigins& origins) {
        if (result_.has_origins || !origins) return;
        for (Test& test : result_.tests) {
            const Origin origin = origins(test.name);
            for (Row& row : test.rows) row.origin = origin;
            if (origin != Origin::recorded || std::exchange(has_implied_recordings_, true)) continue;
            result_.warnings.push_back({{file_},
                                        "this file has no column 'origin', and its bundle says that values in it were "
                                        "recorded from the design",
                                        "they can fail a test and never pass one; to approve them, review them and add "
                                        "an empty column 'origin'"});
        }
    }

    /// Gives `visit` all but the last row, which later ones may refer to, and then drops those. It keeps the last test
    /// if that would cut its opening. Returns false if `visit` does.
    bool hand_over(const std::function<bool(const Excerpt&)>& visit) {
        std::vector<Test>& tests = result_.tests;
        if (tests.empty()) return true;
        const std::uint64_t steps =
            (tests.size() == 1 ? first_step_ : 0) + tests.back().steps() - tests.back().rows.back().repeat;
        if (tests.back().rows.size() < 2 || steps < interface_.opening_steps()) return hand_over_whole(visit);
        Row last = std::move(tests.back().rows.back());
        tests.back().rows.pop_back();
        count_missing_resets();
        const bool wants_more = visit({tests, first_test_, first_step_, true});
        first_test_ += tests.size() - 1;
        first_step_ = steps;
        tests.erase(tests.begin(), tests.end() - 1);
        tests.back().rows.assign(1, last);
        return wants_more;
    }

    /// What hand_over() has not given yet.
    [[nodiscard]] Excerpt rest() const { return {result_.tests, first_test_, first_step_}; }

    VectorFile& finish() {
        if (result_.tests.empty()) {
            throw input_error(place_of(header_.front()), "there are no tests under this header",
                              "add one row for each step, or let 'hilt mcdc' generate tests");
        }
        warn_of_missing_resets();
        return result_;
    }

private:
    bool hand_over_whole(const std::function<bool(const Excerpt&)>& visit) {
        std::vector<Test>& tests = result_.tests;
        if (tests.size() < 2) return true;
        Test last = std::move(tests.back());
        tests.pop_back();
        count_missing_resets();
        const bool wants_more = visit({tests, first_test_, first_step_});
        first_test_ += tests.size();
        first_step_ = 0;
        tests.clear();
        tests.push_back(std::move(last));
        return wants_more;
    }

    [[nodiscard]] Place place_of(const Cell& cell) const { return {file_, cell.line, cell.column}; }

    /// Takes the next lines for as long as they are plain rows of the last test.
    void add_plain(TableReader& table) {
        if (!plain_ || result_.tests.empty()) return;
        Test& test = result_.tests.back();
        for (std::size_t end = 0; (end = table.rest().find('\n')) != std::string_view::npos; table.skip_line(end + 1)) {
            std::optional<Row> row = plain_->read(table.rest().substr(0, end), test);
            if (!row || steps_ + row->repeat > max_vector_steps) return;
            steps_ += row->repeat;
            // Moving a row takes as long as reading it, and memory that is not written to is not taken.
            if (test.rows.size() == test.rows.capacity() && test.rows.size() >= 1024)
                test.rows.reserve(test.rows.size() +
                                  std::min(test.rows.size() * 63,
                                           1 + (table.rest().size() / (end + 1) * 9 / 8) + (test.rows.size() / 2)));
            test.rows.push_back(std::move(*row));
        }
    }

    [[nodiscard]] Error too_many_steps(const Cell& cell) const {
        return input_error(place_of(cell),
                           fmt::format("this takes the file past its limit of {} steps", max_vector_steps),
                           "lower the repeat counts, or shorten the design's timers with -G NAME=VALUE");
    }

    void check_quotes(const Record& record) const {
        for (const Cell& cell : record) {
            if (!cell.unclosed) continue;
            throw input_error(place_of(cell), "this quote is not closed",
                              "end the cell with a quote, and write a quote inside it twice");
        }
    }

    void check_length(const Record& record) {
        for (std::size_t i = 0; i < record.size(); ++i) {
            if (record[i].text.empty() || (i < columns_.size() && columns_[i].kind != Kind::unnamed)) continue;
            throw input_error(place_of(record[i]),
                              fmt::format("{} is in a column with no heading", excerpt(record[i].text)),
                              "name or delete the column, and put quotes around text that holds the delimiter");
        }
        // A note under the table would otherwise become a test that holds the last inputs.
        const auto is_filled = [](const Cell& cell) { return !cell.text.empty(); };
        const auto first = std::ranges::find_if(record, is_filled);
        const Kind kind = columns_[static_cast<std::size_t>(first - record.begin())].kind;
        if (kind == Kind::test && !interface_.inputs.empty() && std::ranges::count_if(record, is_filled) == 1 &&
            !continues_test(*first)) {
            throw input_error(place_of(*first),
                              fmt::format("{} opens a test, but its row has no values", excerpt(first->text)),
                              "give the test's first inputs in this row; if it is a note, start it with #");
        }
        if (record.size() < columns_.size() && !std::exchange(warned_of_short_row_, true)) {
            result_.warnings.push_back({place_of(record.back()),
                                        fmt::format("this row has {} of {} cells; the rest are taken as empty",
                                                    record.size(), columns_.size()),
                                        "check that no value is missing from it, or from later rows"});
        }
    }

    [[nodiscard]] bool is_input_value(const Cell& cell, const Port& port) const {
        try {
            return parse_value(cell.text, port, place_of(cell)).care.any() || lower_case(cell.text) == "x";
        } catch (const Error&) {
            return false;
        }
    }

    [[nodiscard]] std::uint64_t repeat_in(const Cell& cell) const {
        if (cell.text.empty()) return 1;
        const Masked count = parse_value(cell.text, {.name = "repeat", .width = 128}, place_of(cell));
        if (!count.care.all() || !count.value.any() || count.value[127]) {
            throw input_error(place_of(cell), fmt::format("{} is not a number of steps", excerpt(cell.text)),
                              "write 1 or more, or leave the cell empty for 1");
        }
        if (count.value.words()[1] != 0 || count.value.words()[0] > max_vector_steps) throw too_many_steps(cell);
        return count.value.words()[0];
    }

    [[nodiscard]] Origin origin_in(const Cell& cell) const {
        for (const Origin origin : {Origin::person, Origin::model, Origin::recorded}) {
            if (lower_case(cell.text) == to_cell(origin)) return origin;
        }
        throw input_error(place_of(cell), fmt::format("{} is not an origin", excerpt(cell.text)),
                          "write 'recorded' or 'model', or leave the cell empty for values that you have approved");
    }

    static void set_input(Row& row, const Port& port, const Masked& input) {
        row.inputs.assign(port.offset, input.value);
        if (input.care.all()) return;
        if (row.unknown.width() == 0) row.unknown = Bits(row.inputs.width());
        row.unknown.assign(port.offset, ~input.care);
    }

    [[nodiscard]] Masked input_in(const Cell& cell, const Port& port) const {
        if (cell.text.empty()) {
            if (!result_.tests.empty())
                return result_.tests.back().rows.back().known_inputs().slice(port.offset, port.width);
            throw input_error(place_of(cell), fmt::format("the input '{}' has no value in the first row", port.name),
                              "give it one; only in later rows does an empty cell repeat the one above");
        }
        // In a table, a dash may mean "any value" or "as above".
        if (cell.text == "-") {
            throw input_error(
                place_of(cell), fmt::format("the input '{}' cannot be {}", port.name, excerpt(cell.text)),
                "write a value, or x if nothing drives it, or leave the cell empty to repeat the one above");
        }
        return parse_value(cell.text, port, place_of(cell));
    }

    [[nodiscard]] bool continues_test(const Cell& name) const {
        return !result_.tests.empty() && (name.text.empty() || unguard_text(name.text) == result_.tests.back().name);
    }

    /// `name` is null if the file has no test column, and so holds one test.
    Test& test_for(const Cell* name, const Cell& first) {
        if (name == nullptr ? !result_.tests.empty() : continues_test(*name)) return result_.tests.back();
        const Place place = place_of(name == nullptr ? first : *name);
        const std::string text(name == nullptr ? "t0" : unguard_text(name->text));
        if (text.empty()) throw input_error(place, "the first row names no test", "give it a name, such as t0");
        const auto [earlier, is_new] = starts_.emplace(text, place);
        if (!is_new) {
            throw input_error(place,
                              fmt::format("the test {} of line {} comes back after another test", excerpt(text),
                                          earlier->second.line),
                              "keep the rows of a test together, or give this one another name");
        }
        if (!result_.tests.empty() && lower_case(text) == lower_case(result_.tests.back().name)) {
            result_.warnings.push_back(
                {place,
                 fmt::format("{} opens a new test, as its letter case differs from the row above", excerpt(text)),
                 "spell the name the same way if this is one test"});
        }
        return result_.tests.emplace_back(Test{.name = text});
    }

    void count_missing_resets() {
        for (const Test& test : std::span(result_.tests).subspan(first_step_ == 0 ? 0 : 1)) {
            if (!opens_with_reset(test, interface_) && missing_resets_++ == 0) first_without_reset_ = test.name;
        }
    }

    void warn_of_missing_resets() {
        count_missing_resets();
        if (missing_resets_ == 0 || !interface_.has_stated_resets()) return;
        std::string values;
        for (const Reset& reset : interface_.resets) {
            values += fmt::format("{}{} = {:d}", values.empty() ? "" : " and ", reset.name, reset.active_high);
        }
        const std::string name = excerpt(first_without_reset_);
        const std::size_t steps = interface_.opening_steps();
        result_.warnings.push_back(
            {starts_.at(first_without_reset_),
             missing_resets_ == 1
                 ? fmt::format("the test {} does not open with reset, so it earns no coverage", name)
                 : fmt::format("the test {} and {} more do not open with reset, so they earn no coverage", name,
                               missing_resets_ - 1),
             fmt::format("start each test with {} step{} of {}", steps, steps == 1 ? "" : "s", values)});
    }

    std::string file_;
    const Interface& interface_;
    Record header_;
    std::vector<Column> columns_;
    std::optional<PlainRowReader> plain_;
    std::map<std::string, Place> starts_;
    std::uint64_t steps_ = 0;
    std::size_t first_test_ = 0;  ///< Of the tests that have not been handed over.
    std::uint64_t first_step_ = 0;
    std::size_t missing_resets_ = 0;
    std::string first_without_reset_;
    bool warned_of_short_row_ = false;
    VectorFile result_;
    bool has_implied_recordings_ = false;
};

Error no_header(const std::string& file, std::string_view text, const Interface& interface) {
    if (text.starts_with("PK\x03\x04"))
        return input_error({file}, "this is a workbook, not text", "save the sheet as CSV");
    const std::string header = write_vectors({}, interface);
    return input_error({file, 1, 1},
                       trimmed(text).empty()
                           ? "this file is empty"
                           : fmt::format("there is no header that names the ports of '{}'", interface.top),
                       fmt::format("start the file with the row {}", trimmed(header)));
}

/// Reads `text`, which is the start of the file, and then calls `finish(builder, table)`.
template <typename Finish>
auto read_table(const fs::path& path, std::string_view text, const Interface& interface, const Finish& finish) {
    const Layout layout = find_layout(text, interface);
    if (layout.headings == 0) throw no_header(path.string(), text, interface);

    TableReader table(text, layout.delimiter);
    std::vector<Record> titles;
    while (titles.size() < layout.title_rows) titles.push_back(*table.next());
    TestBuilder builder(path.string(), interface, *table.next(), layout.delimiter);
    for (const Record& title : titles) builder.check_title(title);
    builder.add_all(table);
    return finish(builder, table);
}

}  // namespace

VectorFile read_vectors(const fs::path& path, const Interface& interface, const ImpliedOrigins& origins) {
    std::string text = read_lines(path);
    if (text.ends_with('\x1a')) text.pop_back();  // The end-of-file mark of DOS tools.
    return read_table(path, text, interface, [&](TestBuilder& builder, TableReader&) {
        builder.imply(origins);
        return std::move(builder.finish());
    });
}

std::vector<Diagnostic> stream_vectors(const fs::path& path, const Interface& interface, std::size_t part_bytes,
                                       const std::function<bool(const Excerpt&)>& visit,
                                       const ImpliedOrigins& origins) {
    std::ifstream file(path, std::ios::binary);
    std::string text = next_lines(file, path, part_bytes);
    return read_table(path, text, interface, [&](TestBuilder& builder, TableReader& table) {
        builder.imply(origins);
        while (!(text = next_lines(file, path, part_bytes)).empty()) {
            if (!builder.hand_over(visit)) return std::vector<Diagnostic>();
            table.refill(text);
            builder.add_all(table);
            builder.imply(origins);
        }
        std::vector<Diagnostic> warnings = std::move(builder.finish().warnings);
        visit(builder.rest());
        return warnings;
    });
}

}  // namespace hilt
