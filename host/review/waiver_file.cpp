#include "host/review/waiver_file.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include "host/evidence/terminal.hpp"
#include "host/vectors/text.hpp"

namespace hilt::review {
namespace {

std::vector<std::string> categories() {
    return {"test-shortcoming", "inadequate-requirement", "unused-function", "no-safety-effect"};
}

class Entry {
public:
    Entry(const fs::path& file, const toml::table& table) : file_(file.string()), table_(table) {
        const std::vector<std::string> keys{"instance", "decision", "occurrence", "conditions",
                                            "branches", "category", "reason",     "author"};
        for (const auto& [key, value] : table) {
            if (std::ranges::find(keys, key.str()) != keys.end()) continue;
            throw input_error(place_of(value), fmt::format("a waiver has no key {}", excerpt(key.str())),
                              did_you_mean(key.str(), keys, fmt::format("its keys are {}", fmt::join(keys, ", "))));
        }
    }

    [[nodiscard]] Waiver read() const {
        Waiver waiver{place_of(table_), text("instance"), text("decision"), occurrence()};
        for (const toml::node* node : items("conditions")) waiver.conditions.push_back(text(*node, "condition"));
        for (const toml::node* node : items("branches")) {
            if (!node->is_boolean())
                throw input_error(place_of(*node), "this is not a branch", "write true or false, without quotes");
            waiver.branches.push_back(node->as_boolean()->get());
        }
        waiver.justification = {category(), text("reason"), text("author")};
        return waiver;
    }

private:
    [[nodiscard]] Place place_of(const toml::node& node) const {
        return {file_, node.source().begin.line, node.source().begin.column};
    }

    [[nodiscard]] std::string text(const toml::node& node, std::string_view key) const {
        const std::string_view value = trimmed(node.value_or(std::string_view()));
        if (!value.empty()) return std::string(value);
        throw input_error(place_of(node), fmt::format("this waiver has no {}", key),
                          fmt::format("write {} = \"...\"", key));
    }

    [[nodiscard]] std::string text(std::string_view key) const {
        const toml::node* node = table_.get(key);
        return text(node != nullptr ? *node : table_, key);
    }

    [[nodiscard]] std::vector<const toml::node*> items(std::string_view key) const {
        const toml::node* node = table_.get(key);
        if (node == nullptr) return {};
        if (!node->is_array()) return {node};
        std::vector<const toml::node*> nodes;
        for (const toml::node& item : *node->as_array()) nodes.push_back(&item);
        return nodes;
    }

    [[nodiscard]] std::string category() const {
        const std::string given = table_["category"].value_or("");
        std::string name = lower_case(trimmed(given));
        std::ranges::replace_if(name, [](char c) { return c == ' ' || c == '_'; }, '-');
        const std::vector<std::string> names = categories();
        if (std::ranges::find(names, name) != names.end()) return name;
        throw input_error(
            place_of(table_.contains("category") ? *table_.get("category") : table_),
            name.empty() ? "this waiver has no category" : fmt::format("there is no category {}", excerpt(given)),
            fmt::format("choose one of {}", fmt::join(names, ", ")));
    }

    [[nodiscard]] Waiver::Occurrence occurrence() const {
        Waiver::Occurrence occurrence;
        const toml::node* node = table_.get("occurrence");
        if (node == nullptr) return occurrence;
        std::istringstream words(node->value_or(std::string()));
        std::string of;
        if (words >> occurrence.number >> of >> occurrence.count && of == "of" && !(words >> of) &&
            occurrence.number >= 1 && occurrence.number <= occurrence.count)
            return occurrence;
        throw input_error(place_of(*node), "this is not an occurrence", "write it like occurrence = \"2 of 3\"");
    }

    std::string file_;
    const toml::table& table_;
};

std::string literal(const std::string& text) {
    std::ostringstream stream;
    stream << toml::toml_formatter(toml::value<std::string>(printable(text)),
                                   toml::format_flags::allow_unicode_strings);
    return stream.str();
}

}  // namespace

std::vector<Waiver> read_waivers(const fs::path& file) {
    toml::table document;
    try {
        document = toml::parse(read_text(file));
    } catch (const toml::parse_error& error) {
        throw input_error({file.string(), error.source().begin.line, error.source().begin.column},
                          std::string(error.description()),
                          "begin each entry with [[waiver]], and put text between straight quotes");
    }
    std::vector<Waiver> waivers;
    for (const auto& [key, value] : document) {
        if (key.str() != "waiver" || !value.is_array_of_tables()) {
            throw input_error({file.string(), key.source().begin.line},
                              fmt::format("{} is no list of waivers", excerpt(key.str())),
                              "begin each entry with [[waiver]]");
        }
        for (const toml::node& entry : *value.as_array()) waivers.push_back(Entry(file, *entry.as_table()).read());
    }
    return waivers;
}

std::string write_drafts(const std::vector<Waiver>& waivers) {
    std::string text =
        fmt::format("# Copy the entries that you can justify, and fill them in. The categories are:\n# {}\n",
                    fmt::join(categories(), ", "));
    for (const Waiver& waiver : waivers) {
        text += fmt::format("\n# {}\n[[waiver]]\ninstance = {}\ndecision = {}\n", printable(to_text(waiver.place)),
                            literal(waiver.instance), literal(waiver.decision));
        if (const auto [number, count] = waiver.occurrence; count > 1)
            text += fmt::format("occurrence = \"{} of {}\"\n", number, count);
        std::vector<std::string> conditions(waiver.conditions.size());
        std::ranges::transform(waiver.conditions, conditions.begin(), literal);
        if (!conditions.empty()) text += fmt::format("conditions = [{}]\n", fmt::join(conditions, ", "));
        if (!waiver.branches.empty()) text += fmt::format("branches = [{}]\n", fmt::join(waiver.branches, ", "));
        text += "category = \"\"\nreason = \"\"\nauthor = \"\"\n";
    }
    return text;
}

}  // namespace hilt::review
