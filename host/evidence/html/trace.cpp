#include <algorithm>

#include <fmt/format.h>

#include "host/evidence/html/parts.hpp"
#include "host/evidence/report/totals.hpp"

namespace hilt {
namespace {

constexpr std::size_t most_test_columns = 12;
/// A requirement's tests execute most decisions, so whole lists would grow with the product of the two.
constexpr std::size_t most_links = 24;

template <typename Item, typename Link>
std::string some_links(const std::vector<Item>& items, const Link& link) {
    std::string text;
    for (std::size_t i = 0; i < std::min(items.size(), most_links); ++i) text += (i == 0 ? "" : ", ") + link(items[i]);
    return items.size() > most_links ? fmt::format("{} and {} more", text, items.size() - most_links) : text;
}

std::string tag(const std::string& verdict) {
    return fmt::format(R"(<span class="tag {0}">{0}</span>)", verdict);
}

std::vector<std::size_t> columns(const Report& report) {
    std::vector<std::size_t> tests;
    for (std::size_t test = 0; test < report.results.size(); ++test) {
        if (!report.results[test].requirements.empty()) tests.push_back(test);
    }
    return tests.size() <= most_test_columns ? tests : std::vector<std::size_t>();
}

}  // namespace

std::string requirement_heads(const Report& report) {
    std::string heads;
    for (const std::size_t test : columns(report)) heads += "<th>" + escape_html(report.tests[test].name);
    return heads;
}

HtmlRows requirement_rows(const Report& report) {
    HtmlRows rows;
    if (!report.trace) return rows;
    const std::vector<std::size_t> tests = columns(report);
    const auto test_link = [&](std::size_t test) {
        return escape_html(report.tests[test].name) + " " + tag(verdict_of(report.results[test]));
    };
    const auto point_link = [&](PointId id) {
        const Point& point = report.points[id];
        return fmt::format(R"(<a href="#d{}" title="{} in {}">{}</a>)", id, escape_html(point.text),
                           escape_html(point.instance), point.place.line);
    };
    for (const Requirement& requirement : report.trace->requirements) {
        std::string cells = tests.empty() ? "<td>" + some_links(requirement.tests, test_link) : "";
        for (const std::size_t test : tests)
            cells += "<td>" +
                     (std::ranges::binary_search(requirement.tests, test) ? tag(verdict_of(report.results[test])) : "");
        rows.push_back({{"number", rows.size()},
                        {"id", escape_html(requirement.id)},
                        {"text", escape_html(requirement.text)},
                        {"verdict", tag(requirement.verdict)},
                        {"cells", std::move(cells)},
                        {"decisions", some_links(requirement.points, point_link)}});
    }
    return rows;
}

std::string requirement_links(const Report& report, std::size_t point) {
    if (!report.trace) return "";
    const auto link = [&](std::size_t number) {
        return fmt::format(R"(<a href="#r{}">{}</a>)", number, escape_html(report.trace->requirements[number].id));
    };
    const std::vector<std::size_t>& numbers = report.trace->by_point[point];
    return numbers.empty() ? "<b>none</b>" : some_links(numbers, link);
}

}  // namespace hilt
