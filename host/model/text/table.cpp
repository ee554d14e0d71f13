#include "host/model/text/table.hpp"

#include <algorithm>

#include "host/model/text/lines.hpp"
#include "host/model/text/names.hpp"

namespace hilt::vectors {
namespace {

/// Leading apostrophes are passed over, so that text which only looks guarded is guarded again.
bool looks_like_formula(std::string_view text) {
    const std::size_t first = text.find_first_not_of('\'');
    return first != std::string_view::npos && text.find_first_of("=+-@") == first;
}

/// Whether the row is a Markdown code fence, such as ```csv, or the rule under the header of a Markdown table.
bool is_markdown(const Record& record, char delimiter) {
    constexpr auto none = std::string::npos;
    const std::string& first = record.front().text;
    if (record.size() == 1 && (first.starts_with("```") || first.starts_with("~~~"))) return true;
    return delimiter == '|' && std::ranges::all_of(record, [](const Cell& cell) {
               return cell.text.empty() || (cell.text.size() >= 3 && cell.text.find_first_not_of("-:") == none);
           });
}

}  // namespace

std::string_view TableReader::take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    for (const char c : taken) {
        if (c == '\n') {
            ++line_;
            column_ = 1;
        } else if ((static_cast<unsigned char>(c) & 0xc0U) != 0x80) {
            ++column_;
        }
    }
    return taken;
}

std::string TableReader::quoted_text(bool& closed) {
    std::string text;
    take(1);
    while (true) {
        text += take(rest_.find('"'));
        closed = !take(1).empty();
        if (!rest_.starts_with('"')) return text;
        text += take(1);
    }
}

Cell TableReader::next_cell() {
    take(rest_.find_first_not_of(delimiter_ == '\t' ? " " : " \t"));
    Cell cell{.line = line_, .column = column_};
    bool closed = true;
    std::string text = rest_.starts_with('"') ? quoted_text(closed) : "";
    const std::string_view tail = take(rest_.find_first_of(std::string{delimiter_, '\n'}));
    // A stray quote that the opening quote of a later row seems to close leaves text behind it.
    cell.unclosed = !closed || (line_ != cell.line && !trimmed(tail).empty());
    text += tail;
    // A pasted no-break space would make two tests of one name.
    cell.text = trimmed(with_plain_spaces(std::move(text)));
    return cell;
}

std::optional<Record> TableReader::next() {
    while (!rest_.empty()) {
        Record record{next_cell()};
        while (take(1).starts_with(delimiter_)) record.push_back(next_cell());
        const auto filled =
            std::ranges::count_if(record, [](const Cell& cell) { return !cell.text.empty() || cell.unclosed; });
        const bool is_comment = filled == 1 && record.front().text.starts_with('#') && !record.front().unclosed;
        if (filled > 0 && !is_comment && !is_markdown(record, delimiter_)) return record;
    }
    return std::nullopt;
}

std::string possible_delimiters(std::string_view text) {
    if (text.starts_with('"')) text.remove_prefix(1);
    if (text.size() > 4 && lower_case(text.substr(0, 4)) == "sep=" && text[4] != '\n') return {text[4]};
    return ",;\t|";
}

std::string quote_cell(std::string_view text) {
    if (text.find_first_of(",;\t|\"\n") == std::string_view::npos) return std::string(text);
    std::string cell = "\"";
    for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
    return cell + '"';
}

std::string guard_text(std::string_view text) {
    return (looks_like_formula(text) ? "'" : "") + std::string(text);
}

std::string_view unguard_text(std::string_view text) {
    return text.starts_with('\'') && looks_like_formula(text) ? text.substr(1) : text;
}

}  // namespace hilt::vectors
