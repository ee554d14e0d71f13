#include "host/vectors/table.hpp"

#include <algorithm>

#include "host/vectors/text.hpp"

namespace hilt::vectors {
namespace {

/// Leading apostrophes are passed over, so that text which only looks guarded is guarded again.
bool looks_like_formula(std::string_view text) {
    const std::size_t first = text.find_first_not_of('\'');
    return first != std::string_view::npos && text.find_first_of("=+-@") == first;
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
    constexpr std::string_view no_break = "\u00a0";
    for (std::size_t at = text.find(no_break); at != std::string::npos; at = text.find(no_break, at)) {
        text.replace(at, no_break.size(), " ");
    }
    cell.text = trimmed(text);
    return cell;
}

std::optional<Record> TableReader::next() {
    while (!rest_.empty()) {
        Record record{next_cell()};
        while (take(1).starts_with(delimiter_)) record.push_back(next_cell());
        const auto filled =
            std::ranges::count_if(record, [](const Cell& cell) { return !cell.text.empty() || cell.unclosed; });
        const bool is_comment = filled == 1 && record.front().text.starts_with('#') && !record.front().unclosed;
        if (filled > 0 && !is_comment) return record;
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
