#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace hilt {

struct TemplateField;
/// The named values that a template refers to.
using TemplateData = std::vector<TemplateField>;

struct TemplateField {
    TemplateField(std::string key, std::string text) : name(std::move(key)), value(std::move(text)) {}
    TemplateField(std::string key, std::vector<TemplateData> list) : name(std::move(key)), value(std::move(list)) {}
    template <std::integral T>
    TemplateField(std::string key, T number) : name(std::move(key)) {
        if constexpr (std::same_as<T, bool>) {
            value = number;
        } else {
            value = static_cast<std::int64_t>(number);
        }
    }

    std::string name;
    std::variant<bool, std::int64_t, std::string, std::vector<TemplateData>> value;
};

/// Renders an inja template. A line that holds only a `{% statement %}` leaves nothing behind. Values are inserted
/// as they are, so the caller escapes them for the language of the output.
std::string render_template(std::string_view text, const TemplateData& data);

}  // namespace hilt
