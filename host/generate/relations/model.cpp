#include "host/generate/relations/model.hpp"

#include <array>
#include <string_view>

namespace hilt::relations {
namespace {

std::string name_of(const Type& type) {
    constexpr std::array<std::string_view, 9> names{"Boolean", "bit",  "Int", "Double", "String",
                                                    "",        "List", "Set", "Bag"};
    if (type.of != nullptr) return type.of->name;
    const std::string name(names.at(static_cast<std::size_t>(type.kind)));
    return type.is_collection() ? name + " of " + name_of(*type.item) : name;
}

}  // namespace

std::string to_text(const Type& type) {
    const std::string name = name_of(type);
    return (name.starts_with('I') || name.starts_with('A') ? "an " : "a ") + name;
}

}  // namespace hilt::relations
