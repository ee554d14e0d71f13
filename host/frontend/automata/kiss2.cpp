#include <map>
#include <sstream>

#include <fmt/format.h>

#include "host/frontend/automata/algorithms.hpp"
#include "host/frontend/automata/readers.hpp"
#include "host/model/text/lines.hpp"
#include "host/model/text/names.hpp"
#include "host/model/text/numbers.hpp"

namespace hilt::automata {
namespace {

/// Rows are compared in pairs, so there are fewer than an automaton may have transitions.
constexpr std::size_t max_rows = 16384;
constexpr std::size_t max_width = 4096;
/// Directives that name or encode things, and do not change the behaviour.
constexpr std::string_view ignored = " .ilb .ob .model .start_kiss .inputs .outputs .code .latch_order .type ";

std::vector<std::string> fields_of(const std::string& line) {
    std::vector<std::string> fields;
    std::istringstream stream(with_plain_spaces(line));
    for (std::string field; stream >> field && field[0] != '#';) {
        if (!trimmed(field).empty()) fields.emplace_back(trimmed(field));
    }
    return fields;
}

bool overlap(const Masked& left, const Masked& right) {
    for (std::size_t i = 0; i < left.value.words().size(); ++i) {
        if (((left.value.words()[i] ^ right.value.words()[i]) & left.care.words()[i] & right.care.words()[i]) != 0)
            return false;
    }
    return true;
}

class Kiss2Reader {
public:
    Kiss2Reader(const std::string& file, std::vector<Diagnostic>& warnings) : place_{file}, warnings_(warnings) {}

    StateTable read(const std::string& text, const std::string& initial) {
        check_line_lengths(text, place_.file);
        std::istringstream lines(text);
        for (std::string line; std::getline(lines, line);) {
            ++place_.line;
            const std::vector<std::string> fields = fields_of(line);
            if (fields.empty()) continue;
            if (ended_ && fields[0][0] != '.') {
                throw input_error("after-end"_name, place_, "this line comes after the end of the table",
                                  "remove it, or move it up");
            }
            if (fields[0][0] == '.') {
                add_directive(fields);
            } else {
                add_row(fields);
            }
        }
        if (table_.states.empty()) {
            throw input_error("no-states"_name, {place_.file}, "this table has no states",
                              "write rows like: 01- idle busy 1");
        }
        choose_initial(initial);
        check_count(".p", table_.rows.size(), "rows");
        check_count(".s", table_.states.size(), "states");
        check_conflicts();
        return table_;
    }

private:
    struct Directive {
        std::string value;
        Place place;
    };

    static std::size_t number_in(const Directive& directive) {
        std::size_t number = 0;
        if (read_number(directive.value, number)) return number;
        throw input_error("bad-number"_name, directive.place, excerpt(directive.value) + " is not a number",
                          "write it like: .i 4");
    }

    void add_directive(const std::vector<std::string>& fields) {
        const std::string name = lower_case(fields[0]);
        if (name == ".e" || name == ".end" || name == ".end_kiss") {
            ended_ = true;
        } else if (name == ".i" || name == ".o" || name == ".p" || name == ".s" || name == ".r") {
            if (fields.size() != 2 || !directives_.try_emplace(name, Directive{fields[1], place_}).second) {
                throw input_error("bad-directive"_name, place_, name + " takes one value, and is given once",
                                  "write it like: " + name + (name == ".r" ? " idle" : " 4"));
            }
        } else if (ignored.find(" " + name + " ") == std::string_view::npos) {
            throw input_error("bad-directive"_name, place_, excerpt(fields[0]) + " is not a KISS2 directive",
                              "use .i, .o, .p, .s, .r or .e");
        }
    }

    /// The width is that of the directive, or else of the first row.
    Masked cube(const std::string& text, const std::string& directive, std::size_t& width) const {
        if (table_.rows.empty()) {
            width = directives_.contains(directive) ? number_in(directives_.at(directive)) : text.size();
        }
        if (text.size() != width || text.find_first_not_of("01-") != std::string::npos) {
            throw input_error(
                "wrong-width"_name, place_,
                fmt::format("{} is not {} {} bits", excerpt(text), width, directive == ".i" ? "input" : "output"),
                fmt::format("write a 0, 1 or - for each of the bits that {} declares", directive));
        }
        if (width > max_width) {
            throw input_error("too-large"_name, place_,
                              fmt::format("this cube has more than {} bits, which is the limit", max_width),
                              "use a narrower table");
        }
        return cube_of(text);
    }

    std::optional<std::size_t> state(const std::string& name) {
        if (name == "*" || name == "-" || name == "ANY") return std::nullopt;
        const auto [entry, is_new] = numbers_.try_emplace(name, table_.states.size());
        if (is_new) table_.states.push_back(name);
        check_size(place_, table_.states.size(), 0, 0);
        return entry->second;
    }

    void add_row(const std::vector<std::string>& fields) {
        if (fields.size() != 4) {
            throw input_error("bad-row"_name, place_, fmt::format("this row has {} fields, not 4", fields.size()),
                              "write the input bits, the state, the next state and the output bits: 01- idle busy 1");
        }
        if (table_.rows.size() == max_rows) {
            throw input_error("too-many"_name, place_,
                              fmt::format("this table has more than {} rows, which is the limit", max_rows),
                              "use a smaller one");
        }
        table_.rows.push_back({cube(fields[0], ".i", table_.input_width), state(fields[1]), state(fields[2]),
                               cube(fields[3], ".o", table_.output_width), place_.line});
    }

    /// Without `.r`, the format starts in the first state that the table names.
    void choose_initial(const std::string& option) {
        if (option.empty() && !directives_.contains(".r")) return;
        const Directive wanted = option.empty() ? directives_.at(".r") : Directive{option, {place_.file}};
        if (!numbers_.contains(wanted.value)) {
            throw input_error("unknown-state"_name, wanted.place,
                              "the table has no state named " + excerpt(wanted.value),
                              did_you_mean(wanted.value, table_.states, "name one of its states with --initial STATE"));
        }
        table_.initial = numbers_.at(wanted.value);
    }

    void check_count(const std::string& name, std::size_t count, const char* what) {
        if (!directives_.contains(name) || number_in(directives_.at(name)) == count) return;
        const Directive& directive = directives_.at(name);
        warnings_.push_back(
            warning_of("wrong-count"_name, directive.place,
                       fmt::format("{} says {} {}, but the table has {}", name, directive.value, what, count),
                       "check that no part of the file is missing"));
    }

    void check_conflicts() const {
        for (std::size_t i = 0; i < table_.rows.size(); ++i) {
            const StateTable::Row& row = table_.rows[i];
            for (const StateTable::Row& earlier : std::span(table_.rows).first(i)) {
                if ((row.from && earlier.from && row.from != earlier.from) || !overlap(row.input, earlier.input))
                    continue;
                const bool states_differ = row.to && earlier.to && row.to != earlier.to;
                if (!states_differ && overlap(row.output, earlier.output)) continue;
                const std::size_t state = row.from.value_or(earlier.from.value_or(0));
                throw input_error(
                    "nondeterministic"_name, {place_.file, row.line},
                    fmt::format("in state {}, the input {} has different {} here and on line {}",
                                excerpt(table_.states[state]), (row.input.value | earlier.input.value).binary(),
                                states_differ ? "next states" : "outputs", earlier.line),
                    "narrow one of the two rows' inputs, or make the rows agree");
            }
        }
    }

    Place place_;
    std::vector<Diagnostic>& warnings_;
    StateTable table_;
    std::map<std::string, Directive> directives_;
    std::map<std::string, std::size_t> numbers_;
    bool ended_ = false;
};

}  // namespace

StateTable read_kiss2(const std::string& text, const std::string& file, const ReadOptions& options,
                      std::vector<Diagnostic>& warnings) {
    return Kiss2Reader(file, warnings).read(text, options.initial);
}

}  // namespace hilt::automata
