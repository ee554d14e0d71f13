#include "hil/core/template.hpp"

#include <type_traits>

#include <inja/inja.hpp>

namespace hilt {
namespace {

nlohmann::json to_json(const TemplateData& data) {
    nlohmann::json object = nlohmann::json::object();
    for (const TemplateField& field : data) {
        const auto convert = [](const auto& value) -> nlohmann::json {
            if constexpr (std::is_same_v<decltype(value), const std::vector<TemplateData>&>) {
                nlohmann::json list = nlohmann::json::array();
                for (const TemplateData& item : value) list.push_back(to_json(item));
                return list;
            } else {
                return value;
            }
        };
        object[field.name] = std::visit(convert, field.value);
    }
    return object;
}

}  // namespace

std::string render_template(std::string_view text, const TemplateData& data) {
    inja::Environment environment;
    environment.set_trim_blocks(true);
    environment.set_lstrip_blocks(true);
    return environment.render(text, to_json(data));
}

}  // namespace hilt
