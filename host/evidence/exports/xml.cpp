#include "host/evidence/exports/xml.hpp"

#include <sstream>

#include "host/model/text/terminal.hpp"

namespace hilt::exports {
namespace {

/// Whether the text starts with an overlong form, a surrogate, U+FFFE, U+FFFF or a code past U+10FFFF.
bool starts_with_no_character(std::string_view text) {
    const auto between = [&](std::string_view first, std::string_view last) { return text >= first && text < last; };
    return between("\xe0", "\xe0\xa0") || between("\xed\xa0", "\xee") || between("\xef\xbf\xbe", "\xf0\x90") ||
           text >= "\xf4\x90";
}

/// pugixml escapes markup, but writes any other byte, and a single bad one makes a parser refuse the file.
std::string legal(std::string text) {
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (starts_with_no_character(std::string_view(text).substr(i))) text[i] = '?';
    }
    return printable_lines(text);
}

}  // namespace

void add_attributes(pugi::xml_node node, Attributes attributes) {
    for (const auto& [name, value] : attributes) node.append_attribute(name) = legal(printable(value)).c_str();
}

pugi::xml_node add_element(pugi::xml_node parent, const char* name, Attributes attributes, std::string_view text) {
    const pugi::xml_node node = parent.append_child(name);
    add_attributes(node, attributes);
    if (!text.empty()) node.text() = legal(std::string(text)).c_str();
    return node;
}

std::string to_xml(const pugi::xml_document& document) {
    std::ostringstream text;
    document.save(text, "  ");
    return text.str();
}

}  // namespace hilt::exports
