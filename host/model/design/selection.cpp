#include "host/model/design/selection.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

namespace hilt {

bool names_instance(std::string_view pattern, std::string_view instance, const std::string& top) {
    const std::size_t below_top = instance.starts_with(top + ".") ? top.size() + 1 : 0;
    for (std::size_t end = 1; end <= instance.size(); ++end) {
        if (end < instance.size() && instance[end] != '.' && instance[end] != '[') continue;
        const std::string_view path = instance.substr(0, end);
        if (matches_glob(pattern, path) || (end > below_top && matches_glob(pattern, path.substr(below_top))))
            return true;
    }
    return false;
}

namespace {

/// By the end of its path, so that the folder from which hilt is run does not matter.
bool names_file(std::string_view pattern, std::string_view file) {
    while (pattern.starts_with("./") || pattern.starts_with("../")) pattern.remove_prefix(pattern.find('/') + 1);
    for (std::size_t start = 0; start < file.size(); ++start) {
        if (start > 0 && file[start - 1] != '/') continue;
        // Else `*fifo*` would take every file in a folder with such a name.
        const bool is_comparable =
            pattern.find('/') != std::string_view::npos || file.find('/', start) == std::string::npos;
        if (is_comparable && matches_glob(pattern, file.substr(start))) return true;
    }
    return false;
}

class Selection {
public:
    Selection(const DesignOptions& options, const std::set<std::string>& libraries, const DecisionTable& table)
        : options_(options), libraries_(libraries), top_(table.top) {
        const std::map<fs::path, std::string> moved(options.given_names.begin(), options.given_names.end());
        for (const std::string& file : table.files) {
            const auto found = moved.empty() ? moved.end() : moved.find(fs::weakly_canonical(file));
            given_[file] = found == moved.end() ? file : found->second;
        }
    }

    void check(const char* option, const std::string& pattern, const std::set<std::string>& instances) const {
        if (std::ranges::any_of(instances, [&](const auto& path) { return names_instance(pattern, path, top_); }) ||
            std::ranges::any_of(given_, [&](const auto& file) { return names_file(pattern, file.second); }))
            return;
        constexpr std::size_t listed = 8;
        std::vector<std::string> some(instances.begin(), instances.end());
        std::ranges::stable_sort(some, {}, [](const std::string& path) { return std::ranges::count(path, '.'); });
        if (some.size() > listed) some.erase(some.begin() + listed, some.end() - 1)[0] = "...";
        throw input_error("no-match"_name, {},
                          fmt::format("{} '{}' matches no instance and no file of the design", option, pattern),
                          fmt::format("'*' stands for any text; the instances are {}", fmt::join(some, ", ")));
    }

    /// The entry that counts what is left out there, or null if it is kept.
    LeftOut* entry_for(const std::string& instance, const Place& place) {
        const auto found = given_.find(place.file);
        const std::string& file = found == given_.end() ? place.file : found->second;
        const auto [entry, is_new] = entries_.try_emplace({instance, file}, instance, file);
        if (is_new)
            entry->second.reason = libraries_.contains(place.file) ? "a library, by -v" : reason(instance, file);
        return entry->second.reason.empty() ? nullptr : &entry->second;
    }

    [[nodiscard]] std::vector<LeftOut> left_out() const {
        std::vector<LeftOut> list;
        for (const auto& [key, entry] : entries_) {
            if (!entry.reason.empty()) list.push_back(entry);
        }
        return list;
    }

private:
    [[nodiscard]] std::string reason(const std::string& instance, const std::string& file) const {
        const auto names_it = [&](const std::string& pattern) {
            return names_instance(pattern, instance, top_) || names_file(pattern, file);
        };
        const auto excluded = std::ranges::find_if(options_.exclude, names_it);
        if (excluded != options_.exclude.end()) return "--exclude " + *excluded;
        return options_.only.empty() || std::ranges::any_of(options_.only, names_it) ? "" : "not in --only";
    }

    const DesignOptions& options_;
    const std::set<std::string>& libraries_;
    std::string top_;
    std::map<std::string, std::string> given_;
    std::map<std::pair<std::string, std::string>, LeftOut> entries_;
};

}  // namespace

bool matches_glob(std::string_view pattern, std::string_view text) {
    // Paths have brackets and backslashes of their own.
    std::string escaped;
    for (const char letter : pattern)
        escaped += letter == '[' || letter == '\\' ? std::string{'\\', letter} : std::string{letter};
    return fnmatch(escaped.c_str(), std::string(text).c_str(), 0) == 0;
}

std::optional<std::size_t> zero_statement(const DesignOptions& options, const std::string& top,
                                          const std::string& name) {
    if (options.power_up == PowerUp::zero) return 0;
    const std::string path = top + "." + name;
    for (std::size_t i = 0; i < options.zero_patterns.size(); ++i) {
        if (names_instance(options.zero_patterns[i], path, top)) return i;
    }
    return std::nullopt;
}

void select_points(const DesignOptions& options, const std::set<std::string>& instances, DecisionTable& table,
                   const std::set<std::string>& libraries) {
    Selection selection(options, libraries, table);
    std::set<std::string> known = instances;
    for (const Point& point : table.points) known.insert(point.instance);
    for (const std::string& pattern : options.only) selection.check("--only", pattern, known);
    for (const std::string& pattern : options.exclude) selection.check("--exclude", pattern, known);

    std::vector<std::optional<PointId>> ids;
    std::vector<FaultSite> sites;
    for (Point& point : std::exchange(table.points, {})) {
        if (LeftOut* entry = selection.entry_for(point.instance, point.place)) {
            entry->conditions += point.conditions.size();
            entry->branches += point.is_arm() ? 1 : 2;
            ids.emplace_back();
            continue;
        }
        if (table.faults) sites.push_back(table.faults->decisions[ids.size()]);
        ids.emplace_back(static_cast<PointId>(table.points.size()));
        table.points.push_back(std::move(point));
    }
    if (table.points.empty() && !ids.empty() && options.only.size() + options.exclude.size() != 0)
        throw input_error("nothing-to-test"_name, {}, "--only and --exclude leave no decision to count",
                          "widen the patterns");

    const auto renumber = [&](std::optional<Branch>& branch) {
        if (!branch) return;
        const std::optional<PointId> id = ids[branch->point];
        branch = id ? std::optional(Branch{*id, branch->outcome}) : std::nullopt;
    };
    for (Point& point : table.points) renumber(point.enclosing);
    for (auto& [key, point] : table.keys) {
        const std::optional<PointId> id = point ? ids[point->id] : std::nullopt;
        point = id ? std::optional(ProbedPoint{*id, point->conditions}) : std::nullopt;
    }
    std::erase_if(table.skipped, [&](const Skipped& skipped) {
        LeftOut* entry = selection.entry_for(skipped.instance, skipped.place);
        if (entry != nullptr) ++entry->skipped;
        return entry != nullptr;
    });
    table.omissions.only = options.only;
    table.omissions.exclude = options.exclude;
    table.omissions.left_out = selection.left_out();
    if (!table.faults) return;
    table.faults->decisions = std::move(sites);
    std::erase_if(table.faults->assignments, [&](const AssignmentSite& site) {
        return selection.entry_for(site.instance, site.place) != nullptr;
    });
    for (AssignmentSite& site : table.faults->assignments) renumber(site.enclosing);
}

}  // namespace hilt
