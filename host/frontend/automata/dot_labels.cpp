#include "host/frontend/automata/dot_labels.hpp"

#include <array>
#include <optional>

#include <fmt/format.h>

#include "host/frontend/automata/symbols.hpp"
#include "host/model/text/names.hpp"
#include "host/model/text/numbers.hpp"

namespace hilt::automata {
namespace {

std::optional<std::string> entity(std::string_view name) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 7> named{
        {{"amp", "&"}, {"lt", "<"}, {"gt", ">"}, {"quot", "\""}, {"apos", "'"}, {"epsilon", "ε"}, {"lambda", "λ"}}};
    for (const auto& [key, value] : named) {
        if (key == name) return std::string(value);
    }
    if (!name.starts_with('#')) return std::nullopt;
    const bool is_hex = name.starts_with("#x") || name.starts_with("#X");
    name.remove_prefix(is_hex ? 2 : 1);
    unsigned code = 0;
    if (!read_number(name, code, is_hex ? 16 : 10) || code > 0x10ffff) return std::nullopt;
    return character_for(code);
}

}  // namespace

std::string escaped_label(std::string_view text) {
    const bool whole = trimmed(text) != text || is_empty_mark(text);
    std::string special = "/|\\\"&";
    if (split_outside_brackets(text, ',').size() > 1) special += ',';
    // An open bracket would hide the separator that follows this part.
    if (split_outside_brackets(std::string(text) + "/)]}", '/').back() != ")]}" || text.starts_with('{'))
        special += "([{,";
    std::string result;
    for (const std::string& character : characters_of(text)) {
        const bool escape = whole || code_point(character) < ' ' || special.find(character) != std::string::npos;
        result += escape ? fmt::format("&#{};", static_cast<unsigned>(code_point(character))) : character;
    }
    return result;
}

std::string plain_label(std::string_view text) {
    text = trimmed(text);
    std::string result;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const std::size_t length = text[i] == '&' ? text.substr(i, 12).find(';') : std::string_view::npos;
        const auto character = length == std::string_view::npos ? std::nullopt : entity(text.substr(i + 1, length - 1));
        if (character) {
            result += *character;
            i += length;
        } else {
            if (text[i] == '\\' && i + 1 < text.size()) ++i;
            result += text[i];
        }
    }
    return result;
}

std::vector<std::string> label_lines(const DotGraph::Label& label) {
    const std::string& text = label.text;
    std::vector<std::string> lines(1);
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (label.is_html && text[i] == '<') {
            if (lower_case(text.substr(i, 3)) == "<br") lines.emplace_back();
            i = std::min(text.find('>', i), text.size());
        } else if (label.is_html) {
            lines.back() += text[i] == '\\' ? "\\\\" : text.substr(i, 1);
        } else if (text[i] == '\\' && i + 1 < text.size()) {
            if (const char next = text[++i]; next == 'n' || next == 'l' || next == 'r') {
                lines.emplace_back();
            } else {
                lines.back() += {'\\', next};
            }
        } else if (text[i] == '\n') {
            lines.emplace_back();
        } else {
            lines.back() += text[i];
        }
    }
    std::erase_if(lines, [](const std::string& line) { return trimmed(line).empty(); });
    return lines;
}

}  // namespace hilt::automata
