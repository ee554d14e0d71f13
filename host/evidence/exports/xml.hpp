#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include <pugixml.hpp>

namespace hilt {

using XmlAttributes = std::initializer_list<std::pair<const char*, std::string>>;

/// Sets attributes to any text. What XML cannot hold becomes `?`.
void add_attributes(pugi::xml_node node, XmlAttributes attributes);

/// Appends an element with these attributes and this text.
pugi::xml_node add_element(pugi::xml_node parent, const char* name, XmlAttributes attributes = {},
                           std::string_view text = {});

/// The whole file, in UTF-8.
std::string to_xml(const pugi::xml_document& document);

}  // namespace hilt
