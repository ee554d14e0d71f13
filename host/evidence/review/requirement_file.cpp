#include "host/evidence/review/requirement_file.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include <fmt/format.h>

#include "host/model/text/lines.hpp"
#include "host/model/text/names.hpp"
#include "host/model/text/table.hpp"
#include "host/model/vectors/vector_file.hpp"

namespace hilt {
namespace {

using vectors::Cell;
using vectors::Record;
using vectors::TableReader;

struct Layout {
    char delimiter = ',';
    std::size_t title_rows = 0;
    std::optional<std::size_t> id;
    std::optional<std::size_t> text;
    std::optional<std::size_t> tests;

    [[nodiscard]] int headings() const { return id ? 1 + (text ? 1 : 0) + (tests ? 1 : 0) : 0; }
};

/// The column with the first of the names that any has, whatever its case and spacing.
std::optional<std::size_t> column(const Record& header, std::initializer_list<std::string_view> names,
                                  std::optional<std::size_t> taken = {}) {
    for (const std::string_view name : names) {
        for (std::size_t i = 0; i < header.size(); ++i) {
            std::string heading = lower_case(header[i].text);
            std::erase_if(heading, [](char c) { return c < 'a' || c > 'z'; });
            if (heading == name && i != taken) return i;
        }
    }
    return std::nullopt;
}

// The checker has its own list of these headings.
Layout find_layout(std::string_view text) {
    constexpr std::size_t rows_searched = 100;
    Layout best;
    for (const char delimiter : vectors::possible_delimiters(text)) {
        TableReader table(text, delimiter);
        for (std::size_t row = 0; row < rows_searched; ++row) {
            const std::optional<Record> header = table.next();
            if (!header) break;
            Layout layout{delimiter, row,
                          column(*header, {"id", "requirementid", "reqid", "identifier", "key", "requirement"})};
            layout.text = column(
                *header, {"text", "requirementtext", "objecttext", "description", "requirement", "summary", "title"},
                layout.id);
            layout.tests = column(*header, {"tests", "test", "testcases", "testcase", "verifiedby"});
            if (layout.headings() > best.headings()) best = layout;
        }
    }
    return best;
}

}  // namespace

std::vector<ListedRequirement> read_requirements(const fs::path& file) {
    const std::string text = read_lines(file);
    const Layout layout = find_layout(text);
    if (!layout.id)
        throw input_error("missing-column"_name, {file.string(), 1}, "no column is headed 'id'",
                          "begin with the row: id,text");
    TableReader table(text, layout.delimiter);
    Record header;
    for (std::size_t row = 0; row <= layout.title_rows; ++row) header = table.next().value_or(Record());

    std::vector<ListedRequirement> requirements;
    std::map<std::string, std::size_t> lines;
    while (const std::optional<Record> row = table.next()) {
        const auto place_of = [&](const Cell& cell) { return Place{file.string(), cell.line, cell.column}; };
        if (const auto open = std::ranges::find(*row, true, &Cell::unclosed); open != row->end())
            throw input_error("unclosed"_name, place_of(*open), "this quote is never closed",
                              "write a quote within a cell as \"\"");
        if (std::ranges::equal(*row, header, {}, &Cell::text, &Cell::text)) continue;
        for (std::size_t i = header.size(); i < row->size(); ++i) {
            if ((*row)[i].text.empty()) continue;
            throw input_error("stray-cell"_name, place_of((*row)[i]), "this row has more cells than the header",
                              fmt::format("put quotes around a cell that holds '{}'", layout.delimiter));
        }
        const auto cell = [&](std::optional<std::size_t> index) {
            return std::string(index && *index < row->size() ? vectors::unguard_text((*row)[*index].text) : "");
        };
        ListedRequirement requirement{cell(layout.id), cell(layout.text), split_ids(cell(layout.tests)),
                                      place_of(row->at(std::min(*layout.id, row->size() - 1)))};
        if (split_ids(requirement.id) != std::set{requirement.id}) {
            throw input_error("bad-id"_name, requirement.place,
                              requirement.id.empty() ? "this requirement has no id"
                                                     : fmt::format("{} is not one id", excerpt(requirement.id)),
                              "give each row one id, without a comma or a semicolon; start a heading with #");
        }
        if (const auto [first, is_new] = lines.emplace(requirement.id, requirement.place.line); !is_new) {
            throw input_error("duplicate"_name, requirement.place,
                              fmt::format("{} is on line {} too", excerpt(requirement.id), first->second),
                              "give each requirement one row, and separate its tests with semicolons");
        }
        requirements.push_back(std::move(requirement));
    }
    if (requirements.empty())
        throw input_error("no-requirements"_name, {file.string()}, "there are no requirements under the header",
                          "add a row for each");
    return requirements;
}

}  // namespace hilt
