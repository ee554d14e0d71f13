#include "host/app/project/resumption.hpp"

#include <algorithm>
#include <cctype>
#include <string_view>

#include <fmt/format.h>

namespace hilt::cli {
namespace {

std::string shell_word(std::string_view word) {
    const auto is_plain = [](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
               std::string_view("_-+=:,./@").find(c) != std::string_view::npos;
    };
    if (std::ranges::all_of(word, is_plain)) return std::string(word);
    std::string quoted = "'";
    for (const char c : word) quoted += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
    return quoted + "'";
}

std::string flag_with(std::string_view name, const std::string& value) {
    if (value.empty()) return fmt::format(" --{} ''", name);
    const bool looks_like_flag = value.starts_with('-') || value.starts_with('+');
    if (name == "design" && !looks_like_flag) return " " + shell_word(value);
    return fmt::format(" --{}{}{}", name, looks_like_flag ? '=' : ' ', shell_word(value));
}

}  // namespace

std::string resuming_command(const Invocation& invocation, double timeout) {
    const auto& [settings, project_file] = invocation.arguments;
    std::string command = "hilt mcdc";
    if (!project_file.empty()) command += flag_with("project", project_file.string());
    for (const Setting& setting : settings) {
        const Option& option = *setting.option;
        // The results hold all that they were made from.
        if (option.name == "from" || option.name == "timeout") continue;
        command += option.type == Option::Type::flag ? fmt::format(" --{}", option.name)
                                                     : flag_with(option.name, setting.text);
    }
    return command + flag_with("from", invocation.project.out.string()) + fmt::format(" --timeout {}", timeout);
}

}  // namespace hilt::cli
