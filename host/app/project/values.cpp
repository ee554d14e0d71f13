#include "host/app/project/values.hpp"

#include <algorithm>
#include <cctype>
#include <cstring>
#include <iterator>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/model/text/names.hpp"
#include "host/model/text/numbers.hpp"

namespace hilt::cli {
namespace {

Error bad_value(const Setting& setting, std::string_view wanted, std::string hint = {}) {
    const Option& option = *setting.option;
    const bool is_flag = setting.place.file.empty();
    if (hint.empty()) {
        std::string example(option.example);
        std::erase_if(example, [](char c) { return c == '"' || c == '[' || c == ']'; });
        hint = is_flag ? fmt::format("for example, --{} {}", option.name, example)
                       : fmt::format("for example, {}", example);
    }
    return input_error(
        "bad-value"_name, setting.place,
        fmt::format("{}{} takes {}, not {}", is_flag ? "--" : "", option.name, wanted, excerpt(setting.text)), hint);
}

/// For an error in the text: its first character in a project file, or else the flag.
Place text_place(const Setting& setting, std::size_t offset = 0) {
    if (setting.place.file.empty()) return {fmt::format("--{}", setting.option->name)};
    return {setting.place.file, setting.place.line, setting.place.column + 1 + offset};
}

bool is_name(const std::string& word) {
    const auto fits = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
    return std::ranges::all_of(word, fits) && std::isdigit(static_cast<unsigned char>(word.front())) == 0;
}

/// Where the name in `NAME[:PERIOD[:PHASE]]` ends. An escaped identifier may hold colons, so it is the first one that
/// no letter follows.
std::size_t end_of_clock_name(std::string_view text) {
    std::size_t colon = text.find(':');
    while (colon < text.size() - 1 && std::isalpha(static_cast<unsigned char>(text[colon + 1])) != 0)
        colon = text.find(':', colon + 1);
    return std::min(colon, text.size());
}

GivenClock read_clock(const Setting& setting) {
    constexpr std::uint64_t longest_period = 1'000'000'000'000;
    std::string_view text = trimmed(setting.text);
    const bool is_escaped = text.starts_with('\\');
    if (is_escaped) text.remove_prefix(1);
    const std::size_t end = is_escaped ? std::min(text.find(' '), text.size()) : end_of_clock_name(text);
    GivenClock clock{std::string(trimmed(text.substr(0, end)))};
    if (clock.name.empty()) throw bad_value(setting, "NAME[:PERIOD[:PHASE]]");
    text = trimmed(text.substr(end));
    if (text.empty()) return clock;
    const std::size_t colon = std::min(text.find(':', 1), text.size());
    if (!text.starts_with(':') || !read_number(trimmed(text.substr(1, colon - 1)), clock.period) || clock.period == 0 ||
        clock.period > longest_period) {
        throw bad_value(setting, fmt::format("a period from 1 to {}", longest_period),
                        "give all periods as whole numbers in one unit, as in fast:25 and slow:100");
    }
    if (colon < text.size() &&
        (!read_number(trimmed(text.substr(colon + 1)), clock.phase) || clock.phase >= clock.period)) {
        throw bad_value(setting, fmt::format("a phase from 0 to {}", clock.period - 1),
                        "give the time of the clock's first active edge, in the unit of its period");
    }
    return clock;
}

}  // namespace

std::uint64_t whole_number(const Setting& setting, std::uint64_t least, std::uint64_t most) {
    std::uint64_t value = 0;
    if (read_number(setting.text, value) && value >= least && value <= most) return value;
    throw bad_value(setting, fmt::format("a whole number from {} to {}", least, most));
}

double seconds(const Setting& setting) {
    double value = 0;
    if (read_number(setting.text, value) && value > 0 && value <= 1e6) return value;
    throw bad_value(setting, "a number of seconds, above 0 and up to 1000000");
}

double percentage(const Setting& setting) {
    std::string_view text = setting.text;
    if (text.ends_with('%')) text.remove_suffix(1);
    double value = 0;
    if (read_number(text, value) && value >= 0 && value <= 100) return value;
    throw bad_value(setting, "a percentage from 0 to 100");
}

double hertz(const Setting& setting) {
    std::string text = lower_case(setting.text);
    std::erase(text, ' ');
    for (const auto& [unit, scale] :
         {std::pair("mhz", 1e6), {"khz", 1e3}, {"hz", 1.0}, {"m", 1e6}, {"k", 1e3}, {"", 1e6}}) {
        double value = 0;
        const bool is_number = text.ends_with(unit) &&
                               read_number(std::string_view(text).substr(0, text.size() - std::strlen(unit)), value);
        if (is_number && value * scale >= 1 && value * scale <= 1e9) return value * scale;
    }
    throw bad_value(setting, "a frequency with Hz, kHz or MHz after it");
}

std::size_t choice(const Setting& setting, const std::vector<std::string>& names) {
    const auto found = std::ranges::find(names, setting.text);
    if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
    throw bad_value(setting, fmt::format("'{}'", fmt::join(names, "' or '")), did_you_mean(setting.text, names, ""));
}

void assign(std::vector<std::string>& assignments, const Setting& setting, bool needs_value) {
    const auto name_in = [](std::string_view text) { return text.substr(0, text.find('=')); };
    const std::string_view name = name_in(setting.text);
    if (name.empty() || name.find_first_of(" \t\n") != std::string_view::npos ||
        (needs_value && name.size() + 1 >= setting.text.size())) {
        throw bad_value(setting, needs_value ? "NAME=VALUE" : "NAME or NAME=VALUE");
    }
    std::erase_if(assignments, [&](const std::string& earlier) { return name_in(earlier) == name; });
    assignments.push_back(setting.text);
}

void add_clock(std::vector<GivenClock>& clocks, const Setting& setting) {
    GivenClock clock = read_clock(setting);
    const auto earlier = std::ranges::find(clocks, clock.name, &GivenClock::name);
    if (earlier == clocks.end()) {
        clocks.push_back(std::move(clock));
    } else if (*earlier != clock) {
        throw input_error("duplicate"_name, setting.place,
                          fmt::format("the clock {} is named twice, with different timing", excerpt(clock.name)),
                          "leave out one of them");
    }
}

std::string clock_setting(const std::string& name) {
    return name.starts_with('\\') || name.find(':') != std::string::npos ? '\\' + name : name;
}

void add_name(std::vector<std::string>& names, const Setting& setting) {
    if (std::ranges::find(names, setting.text) == names.end()) names.push_back(setting.text);
}

void add_path(std::vector<fs::path>& paths, const Setting& setting) {
    const fs::path path = setting.path();
    const auto is_same = [&](const fs::path& other) {
        std::error_code ignored;
        return other.filename() == path.filename() && fs::equivalent(other, path, ignored);
    };
    if (std::ranges::none_of(paths, is_same)) paths.push_back(path);
}

Shard shard(const Setting& setting) {
    const std::size_t slash = setting.text.find('/');
    if (slash == std::string::npos) {
        throw input_error("bad-value"_name, setting.place, fmt::format("{} is not a shard", excerpt(setting.text)),
                          "write 2/4 for the second of four");
    }
    Setting part = setting;
    part.text = setting.text.substr(slash + 1);
    const std::size_t count = whole_number(part, 1, 100'000);
    part.text = setting.text.substr(0, slash);
    return {whole_number(part, 1, count) - 1, count};
}

Assignment assignment(const Setting& setting) {
    return {setting.text, text_place(setting)};
}

void add_predicate(std::vector<Predicate>& predicates, const Setting& setting, Predicate::Role role) {
    Predicate predicate{role};
    std::size_t start = 0;
    if (role != Predicate::Role::assumption) {
        start = setting.text.find(':') + 1;
        std::istringstream label(setting.text.substr(0, start - 1));
        const std::vector<std::string> words{std::istream_iterator<std::string>(label), {}};
        const bool refines = role == Predicate::Role::proposition && words.size() == 3 && words[1] == "if";
        if (start == 0 || (words.size() != 1 && !refines) || !std::ranges::all_of(words, is_name))
            throw bad_value(setting,
                            role == Predicate::Role::state ? "NAME: EXPR" : "NAME: EXPR or NAME if PARENT: EXPR");
        predicate.name = words.front();
        if (refines) predicate.parent = words.back();
        const auto is_same = [&](const Predicate& other) { return other.role == role && other.name == predicate.name; };
        if (std::ranges::any_of(predicates, is_same)) {
            throw input_error("duplicate"_name, text_place(setting),
                              fmt::format("another {} is also named '{}'", setting.option->name, predicate.name),
                              "rename one of them");
        }
    }
    predicate.text = trimmed(std::string_view(setting.text).substr(start));
    if (predicate.text.empty()) throw bad_value(setting, "an expression");
    predicate.place = text_place(setting, setting.text.find(predicate.text, start));
    predicates.push_back(std::move(predicate));
}

}  // namespace hilt::cli
