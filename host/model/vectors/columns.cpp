#include "host/model/vectors/columns.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/model/text/names.hpp"

namespace hilt::vectors {
namespace {

using Kind = Column::Kind;
constexpr std::string_view port_prefix = "port.";

std::optional<Kind> own_column(std::string_view name) {
    if (name == "test") return Kind::test;
    if (name == "requirement") return Kind::requirement;
    if (name == "repeat") return Kind::repeat;
    if (name == "origin") return Kind::origin;
    if (name == "clocks") return Kind::clocks;
    return std::nullopt;
}

std::string_view without_prefix(std::string_view heading) {
    return lower_case(heading).starts_with(port_prefix) ? heading.substr(port_prefix.size()) : heading;
}

template <typename Predicate>
std::vector<Column> ports_where(const Interface& interface, const Predicate& matches) {
    std::vector<Column> found;
    for (const Port& port : interface.inputs) {
        if (matches(port.name)) found.push_back({Kind::input, &port});
    }
    for (const Port& port : interface.outputs) {
        if (matches(port.name)) found.push_back({Kind::output, &port});
    }
    return found;
}

/// Everything that a heading may mean. An exact spelling wins over one in other letter case.
std::vector<Column> meanings(std::string_view heading, const Interface& interface) {
    if (const auto kind = own_column(heading)) return {{*kind}};
    const std::string_view name = without_prefix(heading);
    std::vector<Column> exact = ports_where(interface, [&](const std::string& port) { return port == name; });
    if (!exact.empty()) return exact;
    if (const auto kind = own_column(lower_case(heading))) return {{*kind}};
    if (std::ranges::any_of(interface.clocks, [&](const Clock& clock) { return clock.name == name; })) return {};
    const std::string lower = lower_case(name);
    return ports_where(interface, [&](const std::string& port) { return lower_case(port) == lower; });
}

/// The port that a bare heading `origin` means. It is hilt's own column only if the design has no such port, or if
/// the port has another column, since files of the first release give the port that heading.
std::optional<Column> origin_port(const std::string& heading, const Record& header, const Interface& interface) {
    if (lower_case(heading) != "origin") return std::nullopt;
    const std::vector<Column> ports = meanings(std::string(port_prefix) + heading, interface);
    const auto names_it = [&](const Cell& cell) {
        return cell.text != heading && meanings(cell.text, interface) == ports;
    };
    if (ports.size() != 1 || std::ranges::any_of(header, names_it)) return std::nullopt;
    return ports.front();
}

bool names_clock(std::string_view heading, const Interface& interface) {
    const std::string name = lower_case(without_prefix(heading));
    return std::ranges::any_of(interface.clocks, [&](const Clock& clock) { return lower_case(clock.name) == name; });
}

Error unknown_heading(const std::string& heading, const Interface& interface, const Place& place) {
    if (names_clock(heading, interface)) {
        return input_error(
            "clock-column"_name, place, fmt::format("{} is a clock, which has no column of its own", excerpt(heading)),
            interface.has_plain_clock() ? "delete the column, and keep one row for each clock cycle"
                                        : "delete the column, and list what ticks in the column 'clocks'");
    }
    std::vector<std::string> names{"test", "requirement", "repeat", "clocks", "origin"};
    for (const Column& column : ports_where(interface, [](const std::string&) { return true; })) {
        names.push_back(heading_of(*column.port));
    }
    constexpr std::size_t listed = 16;
    const std::string all = fmt::format("rename or delete it; the columns are {}{}",
                                        fmt::join(std::span(names).first(std::min(names.size(), listed)), ", "),
                                        names.size() > listed ? ", ..." : "");
    return input_error("unknown-column"_name, place,
                       fmt::format("the column {} is no port of '{}'", excerpt(heading), interface.top),
                       did_you_mean(heading, names, all));
}

Column read_column(const std::string& heading, const Interface& interface, const Place& place) {
    const std::vector<Column> found = meanings(heading, interface);
    if (found.empty()) throw unknown_heading(heading, interface, place);
    if (found.size() > 1) {
        throw input_error("ambiguous-column"_name, place,
                          fmt::format("the column {} could be the port '{}' or '{}'", excerpt(heading),
                                      found[0].port->name, found[1].port->name),
                          "write the name in the same letter case as the design does");
    }
    return found.front();
}

}  // namespace

std::string_view to_cell(Origin origin) {
    if (origin == Origin::person) return "";
    return origin == Origin::model ? "model" : "recorded";
}

std::string heading_of(const Port& port) {
    const std::string lower = lower_case(port.name);
    const bool is_plain = !own_column(lower) && !lower.starts_with(port_prefix) && guard_text(lower) == lower;
    return is_plain ? port.name : std::string(port_prefix) + port.name;
}

std::size_t count_headings(const Record& record, const Interface& interface) {
    std::vector<Column> seen;
    for (const Cell& cell : record) {
        if (cell.text.empty()) continue;
        const std::vector<Column> found = meanings(cell.text, interface);
        if (!found.empty() && std::ranges::find(seen, found.front()) == seen.end()) seen.push_back(found.front());
    }
    return seen.size();
}

std::vector<Column> read_columns(const Record& header, const Interface& interface, const std::string& file,
                                 std::vector<Diagnostic>& warnings) {
    std::vector<Column> columns;
    const auto has = [&](const Column& column) { return std::ranges::find(columns, column) != columns.end(); };
    for (const Cell& cell : header) {
        const Place place{file, cell.line, cell.column};
        const Column meant = cell.text.empty() ? Column{} : read_column(cell.text, interface, place);
        const Column column = origin_port(cell.text, header, interface).value_or(meant);
        if (column.kind != Kind::unnamed && has(column)) {
            throw input_error(
                "duplicate"_name, place, fmt::format("there is a second column for {}", excerpt(cell.text)),
                column.port != nullptr
                    ? "delete one of them"
                    : fmt::format("delete one of them, or write 'port.{}' for a port of that name", cell.text));
        }
        columns.push_back(column);
    }

    // Where a port has this name and no other column, the heading could mean either.
    const auto clocks = std::ranges::find(columns, Kind::clocks, &Column::kind);
    for (const Column& port : meanings("port.clocks", interface)) {
        if (clocks == columns.end() || has(port)) continue;
        const Cell& cell = header[static_cast<std::size_t>(clocks - columns.begin())];
        throw input_error(
            "reserved-column"_name, {file, cell.line, cell.column},
            fmt::format("the column {} says what ticks, and the design has a port of that name", excerpt(cell.text)),
            fmt::format("give the port the heading '{}'", heading_of(*port.port)));
    }

    const Place start{file, header.front().line, 1};
    std::vector<std::string> missing;
    for (const Port& port : interface.inputs) {
        if (!has({Kind::input, &port})) missing.push_back(heading_of(port));
    }
    if (!missing.empty()) {
        throw input_error("missing-column"_name, start,
                          fmt::format("there is no column for the input{} '{}'", missing.size() == 1 ? "" : "s",
                                      fmt::join(missing, "', '")),
                          "every input needs a column; a value in the first row holds until you give another");
    }
    for (const Port& port : interface.outputs) {
        const auto kind = own_column(lower_case(port.name));
        if (kind && has({*kind}) && !has({Kind::output, &port})) {
            warnings.push_back(
                warning_of("unchecked-output"_name, start,
                           fmt::format("the output '{}' is not checked: hilt's own column has its name", port.name),
                           fmt::format("to check it, add a column '{}'", heading_of(port))));
        }
    }
    return columns;
}

}  // namespace hilt::vectors
