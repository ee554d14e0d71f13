#include "host/evidence/review/waiver_file.hpp"

#include <algorithm>
#include <sstream>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>
#include <unistd.h>

#include "hil/core/encoding.hpp"
#include "host/model/text/names.hpp"
#include "host/model/text/terminal.hpp"
#include "host/model/text/utf8.hpp"

namespace hilt {
namespace {

std::vector<std::string> categories() {
    return {"test-shortcoming", "inadequate-requirement", "unused-function", "no-safety-effect"};
}

class Entry {
public:
    Entry(const fs::path& file, const toml::table& table) : file_(file.string()), table_(table) {
        const std::vector<std::string> keys{"instance", "decision", "occurrence", "conditions", "branches",
                                            "category", "reason",   "author",     "stamp"};
        for (const auto& [key, value] : table) {
            if (std::ranges::find(keys, key.str()) != keys.end()) continue;
            throw input_error("unknown-key"_name, place_of(value),
                              fmt::format("a waiver has no key {}", excerpt(key.str())),
                              did_you_mean(key.str(), keys, fmt::format("its keys are {}", fmt::join(keys, ", "))));
        }
    }

    [[nodiscard]] Waiver read() const {
        Waiver waiver{place_of(table_), text("instance"), text("decision"), occurrence()};
        for (const toml::node* node : items("conditions")) waiver.conditions.push_back(text(*node, "condition"));
        for (const toml::node* node : items("branches")) {
            if (!node->is_boolean())
                throw input_error("bad-branch"_name, place_of(*node), "this is not a branch",
                                  "write true or false, without quotes");
            waiver.branches.push_back(node->as_boolean()->get());
        }
        waiver.justification = {category(), text("reason"), text("author")};
        waiver.stamp = stamp();
        return waiver;
    }

private:
    [[nodiscard]] Place place_of(const toml::node& node) const {
        return {file_, node.source().begin.line, node.source().begin.column};
    }

    [[nodiscard]] std::string text(const toml::node& node, std::string_view key) const {
        const std::string_view value = trimmed(node.value_or(std::string_view()));
        if (!value.empty()) return std::string(value);
        throw input_error("missing-key"_name, place_of(node), fmt::format("this waiver has no {}", key),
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
            "bad-category"_name, place_of(table_.contains("category") ? *table_.get("category") : table_),
            name.empty() ? "this waiver has no category" : fmt::format("there is no category {}", excerpt(given)),
            fmt::format("choose one of {}", fmt::join(names, ", ")));
    }

    [[nodiscard]] std::string stamp() const {
        const toml::node* node = table_.get("stamp");
        if (node == nullptr || node->is_string()) return std::string(trimmed(table_["stamp"].value_or("")));
        throw input_error("bad-stamp"_name, place_of(*node), "this is not a stamp",
                          "put it between quotes, as 'hilt waive' wrote it");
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
        throw input_error("bad-value"_name, place_of(*node), "this is not an occurrence",
                          "write it like occurrence = \"2 of 3\"");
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

toml::table parse_waivers(const fs::path& file, const std::string& text) {
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        throw input_error("bad-toml"_name, {file.string(), error.source().begin.line, error.source().begin.column},
                          std::string(error.description()),
                          "begin each entry with [[waiver]], and put text between straight quotes");
    }
}

std::vector<Waiver> waivers_in(const fs::path& file, const toml::table& document) {
    std::vector<Waiver> waivers;
    for (const auto& [key, value] : document) {
        if (key.str() != "waiver" || !value.is_array_of_tables()) {
            throw input_error("unknown-key"_name, {file.string(), key.source().begin.line},
                              fmt::format("{} is no list of waivers", excerpt(key.str())),
                              "begin each entry with [[waiver]]");
        }
        for (const toml::node& entry : *value.as_array()) waivers.push_back(Entry(file, *entry.as_table()).read());
    }
    return waivers;
}

/// Finds the places for stamps in the text of a file.
class StampEditor {
public:
    explicit StampEditor(const std::string& text) : text_(text) {
        for (std::size_t at = 0; (at = text.find('\n', at)) != std::string::npos;) lines_.push_back(++at);
    }

    [[nodiscard]] TextEdit edit(const toml::table& entry, const std::string& stamp) const {
        const std::string value = literal(stamp);
        if (const toml::node* old = entry.get("stamp"))
            return {offset(old->source().begin), offset(old->source().end), value};
        if (entry.is_inline()) {
            const std::size_t inside = offset(entry.source().begin) + 1;
            return {inside, inside, fmt::format(" stamp = {},", value)};
        }
        toml::source_position key{};
        toml::source_position end{};
        for (const auto& [name, node] : entry) {
            key = std::max(key, name.source().begin);
            end = std::max(end, node.source().end);
        }
        const std::size_t start = lines_.at(key.line - 1);
        const std::string indent = text_.substr(start, text_.find_first_not_of(" \t", start) - start);
        const std::size_t after = std::min(text_.find('\n', offset(end)), text_.size());
        return {after, after, fmt::format("\n{}stamp = {}", indent, value)};
    }

private:
    /// Columns count characters.
    [[nodiscard]] std::size_t offset(toml::source_position position) const {
        const std::size_t start = lines_.at(position.line - 1);
        return start + first_characters(std::string_view(text_).substr(start), position.column - 1).size();
    }

    const std::string& text_;
    std::vector<std::size_t> lines_{0};  ///< Where each begins.
};

void replace_content(const fs::path& file, const std::string& bytes) {
    std::error_code code;
    const fs::path real = fs::canonical(file, code);
    const fs::file_status status = fs::status(real, code);
    if (!fs::is_regular_file(status) || access(real.c_str(), W_OK) != 0)
        throw input_error("read-only"_name, {file.string()}, "this file is read-only, so it cannot be stamped",
                          "make it writable");
    write_file(real, bytes);
    fs::permissions(real, status.permissions(), code);
}

}  // namespace

std::vector<Waiver> read_waivers(const fs::path& file) {
    return waivers_in(file, parse_waivers(file, read_text(file)));
}

void write_stamps(const fs::path& file, const std::vector<Waiver>& waivers,
                  const std::map<std::size_t, std::string>& stamps) {
    const std::string bytes = read_file(file);
    const std::string text = as_text(bytes).value_or("");
    toml::table document = parse_waivers(file, text);
    const auto is_same = [](const Waiver& a, const Waiver& b) {
        return std::tie(a.place, a.instance, a.decision, a.stamp) == std::tie(b.place, b.instance, b.decision, b.stamp);
    };
    if (!std::ranges::equal(waivers_in(file, document), waivers, is_same))
        throw input_error("file-changed"_name, {file.string()}, "this file has changed while hilt read it",
                          "run 'hilt waive' again");

    const StampEditor editor(text);
    std::vector<TextEdit> edits;
    for (const auto& [index, stamp] : stamps) {
        toml::table& entry = *document["waiver"][index].as_table();
        edits.push_back(editor.edit(entry, stamp));
        entry.insert_or_assign("stamp", stamp);
    }
    const std::string stamped = with_edits(bytes, edits);
    if (parse_waivers(file, as_text(stamped).value_or("")) != document) {
        throw tool_error(
            "internal"_name,
            fmt::format("stamps would have changed more than that in '{}', so it is as it was", file.string()),
            "this is a fault in hilt; please report it with the file");
    }
    replace_content(file, stamped);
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
        text += fmt::format("category = \"\"\nreason = \"\"\nauthor = \"\"\nstamp = {}\n", literal(waiver.stamp));
    }
    return text;
}

}  // namespace hilt
