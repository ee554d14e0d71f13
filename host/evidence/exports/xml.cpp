#include "host/evidence/exports/xml.hpp"

#include <sstream>

#include <boost/algorithm/string/replace.hpp>

#include "host/model/text/terminal.hpp"

namespace hilt {
namespace {

/// pugixml escapes markup, but writes any other byte, and a single bad one makes a parser refuse the file.
std::string legal(std::string_view text) {
    std::string result = printable_lines(text);
    for (const char* no_character : {"\ufffe", "\uffff"}) boost::replace_all(result, no_character, "???");
    return result;
}

}  // namespace

void add_attributes(pugi::xml_node node, XmlAttributes attributes) {
    for (const auto& [name, value] : attributes) node.append_attribute(name) = legal(printable(value)).c_str();
}

pugi::xml_node add_element(pugi::xml_node parent, const char* name, XmlAttributes attributes, std::string_view text) {
    const pugi::xml_node node = parent.append_child(name);
    add_attributes(node, attributes);
    if (!text.empty()) node.text() = legal(text).c_str();
    return node;
}

std::string to_xml(const pugi::xml_document& document) {
    std::ostringstream text;
    document.save(text, "  ");
    return text.str();
}

}  // namespace hilt
