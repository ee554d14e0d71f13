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

std::string TableReader::quoted_text() {
    std::string text;
    take(1);
    while (true) {
        text += take(rest_.find('"'));
        is_cut_ = take(1).empty();
        if (!rest_.starts_with('"')) return text;
        text += take(1);
    }
}

Cell TableReader::next_cell() {
    take(rest_.find_first_not_of(delimiter_ == '\t' ? " " : " \t"));
    Cell cell{.line = line_, .column = column_};
    std::string text = rest_.starts_with('"') ? quoted_text() : "";
    const auto* const end = std::ranges::find_if(rest_, [&](char c) { return c == delimiter_ || c == '\n'; });
    const std::string_view tail = take(static_cast<std::size_t>(end - rest_.begin()));
    // A stray quote that the opening quote of a later row seems to close leaves text behind it.
    cell.unclosed = is_cut_ || (line_ != cell.line && !trimmed(tail).empty());
    cell.text = tidied(std::move(text += tail));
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

std::optional<Record> TableFile::next() {
    while (true) {
        const TableReader before = lines_;
        std::optional<Record> record = lines_.next();
        if (lines_.is_cut() && record->back().text.size() <= longest_line) {
            lines_ = before;
        } else if (record) {
            return record;
        }
        if (!extend()) return lines_.next();
    }
}

bool TableFile::extend() {
    const std::size_t kept = lines_.rest().size();
    dropped_ += whole_ - kept;
    text_.erase(0, whole_ - kept);
    // Doubling keeps the time linear if a quoted cell is read again and again.
    for (whole_ = 0; whole_ <= 2 * kept;) {
        const std::size_t searched = text_.size();
        if (!file_.read(text_)) {
            if (text_.ends_with('\x1a')) text_.pop_back();  // The end-of-file mark of DOS tools.
            if (!text_.empty() && text_.back() != '\n') text_ += '\n';
            whole_ = text_.size();
            break;
        }
        check_line_lengths(text_, name_, lines_.line());
        const std::size_t end = std::string_view(text_).substr(searched).rfind('\n');
        if (end != std::string_view::npos) whole_ = searched + end + 1;
    }
    lines_ = {std::string_view(text_).substr(0, whole_), delimiter_, lines_.line()};
    return whole_ > kept;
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

std::string tidied(std::string text) {
    // A pasted no-break space would make two tests of one name.
    return std::string(trimmed(with_plain_spaces(std::move(text))));
}

}  // namespace hilt::vectors
