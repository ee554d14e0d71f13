// One piece of source can stand for many instances, and conditions can nest. Each byte takes the worst of its
// statuses, so green means covered everywhere.

#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include "hil/core/encoding.hpp"
#include "host/evidence/html/parts.hpp"
#include "host/evidence/report/totals.hpp"

namespace hilt {
namespace {

/// Lines are laid out in groups, so that a browser can skip those that are out of sight.
constexpr std::size_t group_lines = 200;

struct Mark {
    int rank = 0;  ///< Higher is worse. 0 is no mark.
    Status status = Status::unknown;
    std::size_t point = 0;

    void worsen(Status other, std::size_t other_point) {
        const int other_rank = other == Status::covered       ? 1
                               : other == Status::unreachable ? 2
                               : other == Status::waived      ? 3
                                                              : 4;
        if (other_rank > rank) *this = {other_rank, other, other_point};
    }
    friend bool operator==(const Mark&, const Mark&) = default;
};

struct Line {
    std::string text;
    Mark whole;
    std::vector<Mark> bytes;
};

struct File {
    std::map<std::size_t, Line> lines;
    bool is_whole = false;
};

std::optional<std::string> source_text(const Provenance& provenance, const std::string& name) {
    for (const InputFile& input : provenance.inputs) {
        if (input.name == name && input.bytes) return as_text(*input.bytes);
    }
    const auto emitted = std::ranges::find(provenance.design.texts, name, &SourceText::name);
    return emitted == provenance.design.texts.end() ? std::nullopt : std::optional(emitted->text);
}

/// The file, if it has the lines that the front end saw. Otherwise only those lines.
File load(const std::optional<std::string>& whole, const std::vector<const Point*>& points) {
    File file;
    if (whole) {
        std::istringstream text(*whole);
        std::size_t number = 0;
        for (std::string line; std::getline(text, line);) file.lines[++number].text = line;
        file.is_whole = std::ranges::all_of(points, [&](const Point* point) {
            const auto found = file.lines.find(point->place.line);
            return found != file.lines.end() && found->second.text.find(point->source_line) != std::string::npos;
        });
    }
    if (file.is_whole) return file;
    file.lines.clear();
    for (const Point* point : points) file.lines[point->place.line].text = point->source_line;
    return file;
}

/// A condition whose text is not at its place, as in a macro, marks only its line's number.
void paint(File& file, const ObjectiveSource& condition, Status status, std::size_t point) {
    const auto found = file.lines.find(condition.place.line);
    if (found == file.lines.end()) return;
    Line& line = found->second;
    line.whole.worsen(status, point);
    // The text of a condition that spans lines has its white space joined, so match as far as the line goes.
    const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\n'; };
    const std::string& text = condition.text;
    const std::size_t begin = std::max<std::size_t>(condition.place.column, 1) - 1;
    std::size_t end = begin;
    for (const char c : text) {
        if (is_space(c)) continue;
        std::size_t next = end;
        while (next < line.text.size() && is_space(line.text[next])) ++next;
        if (next >= line.text.size() || (line.text[next] != c && line.text[next] == '/')) break;
        if (line.text[next] != c) return;
        end = next + 1;
    }
    line.bytes.resize(line.text.size());
    for (std::size_t i = begin; i < end; ++i) line.bytes[i].worsen(status, point);
}

std::string marked(const Mark& mark, std::string_view text) {
    if (mark.rank == 0) return escape_html(text);
    return fmt::format(R"(<a class="{}" href="#d{}">{}</a>)", to_text(mark.status), mark.point, escape_html(text));
}

std::string render(std::size_t number, const Line& line) {
    std::string text = "<i>" + marked(line.whole, std::to_string(number)) + "</i>";
    if (line.bytes.empty()) return text + escape_html(line.text) + '\n';
    for (std::size_t begin = 0, end = 0; begin < line.bytes.size(); begin = end) {
        while (end < line.bytes.size() && line.bytes[end] == line.bytes[begin]) ++end;
        text += marked(line.bytes[begin], std::string_view(line.text).substr(begin, end - begin));
    }
    return text + '\n';
}

}  // namespace

HtmlRows source_listings(const Report& report) {
    std::map<std::string, std::vector<const Point*>> points;
    for (const Point& point : report.points) points[point.place.file].push_back(&point);
    std::map<std::string, File> files;
    for (const auto& [name, held] : points) files[name] = load(source_text(report.provenance, name), held);

    for (const ObjectiveResult& result : report.coverage) {
        const ObjectiveSource source = source_of(result.objective, report.points);
        const Place& place = source.point.place;
        files[place.file].lines[place.line].whole.worsen(result.status, result.objective.point);
        if (result.objective.is_condition() && files.contains(source.place.file))
            paint(files[source.place.file], source, result.status, result.objective.point);
    }

    HtmlRows list;
    for (const auto& [name, file] : files) {
        HtmlRows groups;
        std::string text;
        std::size_t count = 0;
        for (const auto& [number, line] : file.lines) {
            text += render(number, line);
            ++count;
            if (count % group_lines == 0 || count == file.lines.size())
                groups.push_back({{"text", std::exchange(text, {})}});
        }
        list.push_back({{"name", escape_html(name)}, {"is_whole", file.is_whole}, {"groups", std::move(groups)}});
    }
    return list;
}

}  // namespace hilt
