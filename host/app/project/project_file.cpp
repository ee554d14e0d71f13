#include "host/app/project/project_file.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include "host/model/text/names.hpp"

namespace hilt::cli {
namespace {

Place place_of(const fs::path& path, const toml::source_region& source) {
    return {path.string(), source.begin.line, source.begin.column};
}

constexpr std::string_view power_up_comment =
    "# What a register with no initial value holds until it is reset. Say \"zero\" only if the hardware clears it, as "
    "an\n"
    "# SRAM FPGA does, or [\"zero:PATTERN\"] for some registers and memories. Proofs then list that as a premise.\n";

/// Text pasted from a document can look right and yet not be TOML.
std::string hint_for(std::string_view text, std::size_t line) {
    for (; line > 1 && text.find('\n') != std::string_view::npos; --line) text.remove_prefix(text.find('\n') + 1);
    const auto has = [&](std::string_view part) { return text.find(part) < text.find('\n'); };
    if (has("\u00a0")) return "this line has a no-break space; type its spaces again";
    if (has("\u201c") || has("\u2018")) return "this line has curly quotes; use straight ones";
    if (has("\\")) return "separate folders with /, since \\ starts an escape sequence";
    return R"(write each key once, as top = "uart" or design = ["a.sv", "rtl/b.sv"])";
}

toml::table parse_project(const fs::path& path) {
    const std::string text = read_text(path);
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        throw input_error("bad-toml"_name, place_of(path, error.source()), std::string(error.description()),
                          hint_for(text, error.source().begin.line));
    }
}

const Option& option_for_key(const toml::key& key, const toml::node& node, const Place& place) {
    std::string name(key.str());
    std::ranges::replace(name, '_', '-');
    if (const Option* option = find_option(name)) return *option;
    std::vector<std::string> names;
    for (const Option& option : all_options()) names.emplace_back(option.name);
    throw input_error("unknown-key"_name, place, fmt::format("there is no key {}", excerpt(key.str())),
                      node.is_table() ? "remove the heading: a project file has no sections"
                                      : did_you_mean(name, names, "the keys are the long flags in 'hilt init --help'"));
}

std::string text_of(const toml::node& node, const Option& option, const Place& place) {
    if (option.type == Option::Type::flag) {
        if (node.is_boolean()) return node.as_boolean()->get() ? "true" : "false";
    } else if (node.is_string()) {
        if (!node.as_string()->get().empty() || option.name == "word") return node.as_string()->get();
    } else if (option.type == Option::Type::number) {
        if (node.is_integer()) return std::to_string(node.as_integer()->get());
        if (node.is_floating_point()) return fmt::format("{}", node.as_floating_point()->get());
    }
    throw input_error("bad-value"_name, place, fmt::format("'{}' cannot have this value", option.name),
                      fmt::format("write it like {} = {}", option.name, option.example));
}

std::string string_literal(const std::string& text) {
    std::ostringstream stream;
    stream << toml::toml_formatter(toml::value<std::string>(text), toml::format_flags::allow_unicode_strings);
    return stream.str();
}

std::string literal_for(const Setting& setting, const fs::path& folder) {
    switch (setting.option->type) {
        case Option::Type::flag:
            return setting.text;
        case Option::Type::path: {
            const fs::path path = setting.path();
            return string_literal(
                (path.is_absolute() || folder.empty() ? path : fs::relative(fs::absolute(path), fs::absolute(folder)))
                    .string());
        }
        case Option::Type::number:
            // TOML has no `95%`, no `.5` and no integer of 64 unsigned bits; as strings they read back the same.
            try {
                if (toml::parse("n = " + setting.text)["n"].is_number()) return setting.text;
            } catch (const toml::parse_error&) {
                return string_literal(setting.text);
            }
            break;
        case Option::Type::text:
            break;
    }
    return string_literal(setting.text);
}

}  // namespace

std::vector<Setting> read_project_file(const fs::path& path) {
    std::vector<Setting> settings;
    std::set<const Option*> seen;
    const toml::table table = parse_project(path);
    for (const auto& [key, node] : table) {
        const Place key_place = place_of(path, key.source());
        const Option& option = option_for_key(key, node, key_place);
        if (!seen.insert(&option).second) {
            throw input_error("duplicate"_name, key_place,
                              fmt::format("'{}' is set twice, once with - and once with _", option.name),
                              "delete one of them");
        }
        const auto add = [&](const toml::node& value) {
            const Place place = place_of(path, value.source());
            settings.push_back({&option, text_of(value, option, place), place, path.parent_path()});
        };
        if (node.is_array() && option.count != Option::Count::one) {
            for (const toml::node& element : *node.as_array()) add(element);
        } else {
            add(node);
        }
    }
    std::ranges::stable_sort(settings, {}, &Setting::place);
    return settings;
}

std::string write_project_file(std::span<const Setting> settings, const fs::path& folder) {
    std::string text =
        "# A hilt project. Paths are relative to this file, and a flag of the same name overrides a key.\n\n";
    // The order of the keys that are set is kept, since a package must come before the files that import it.
    std::vector<const Option*> given;
    for (const Setting& setting : settings) {
        if (std::ranges::find(given, setting.option) == given.end()) given.push_back(setting.option);
    }
    for (const Option* option : given) {
        std::vector<std::string> values;
        for (const Setting& setting : settings) {
            if (setting.option == option) values.push_back(literal_for(setting, folder));
        }
        std::string value =
            option->count == Option::Count::one ? values.back() : fmt::format("[{}]", fmt::join(values, ", "));
        if (value.size() > 80 && option->count != Option::Count::one)
            value = fmt::format("[\n    {},\n]", fmt::join(values, ",\n    "));
        if (option->name == "power-up") text += power_up_comment;
        if (values.size() == 1 && (option->name == "power-up" || option->name == "clock")) value = values.front();
        text += fmt::format("{} = {}\n", option->name, value);
    }
    text += '\n';
    for (const Option& option : all_options()) {
        if (std::ranges::find(given, &option) != given.end()) continue;
        text += fmt::format("# {:<36} # {}\n", fmt::format("{} = {}", option.name, option.example), option.help);
    }
    return text;
}

}  // namespace hilt::cli
