// The verdict and the figures are read from report.json's text, so that the two cannot disagree. What a kind of check
// adds to that file is laid out as tables by its shape, so a new kind needs nothing here.

#include "host/evidence/html/html.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "embedded/report_css.hpp"
#include "embedded/report_html.hpp"
#include "host/evidence/html/parts.hpp"
#include "host/evidence/report/json_text.hpp"
#include "host/evidence/report/totals.hpp"
#include "host/evidence/views/clock_notes.hpp"
#include "host/evidence/views/omission_notes.hpp"

namespace hilt {
namespace {

constexpr std::size_t most_rows = 2000;

std::string label_of(std::string key) {
    std::ranges::replace(key, '_', ' ');
    return escape_html(key);
}

std::string text_of(const Json& value) {  // NOLINT(misc-no-recursion)
    if (value.is_string()) return escape_html(value.get_ref<const std::string&>());
    if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
    if (value.is_number_float()) return fmt::format("{:.10g}", value.get<double>());
    if (value.is_number()) return json_line(value);
    std::string text;
    for (auto item = value.begin(); item != value.end(); ++item) {
        std::string part = text_of(*item);
        if (part.empty()) continue;
        if (item->is_structured()) part = fmt::format("<div class=\"nested\">{}</div>", part);
        if (!text.empty() && !text.ends_with("</div>")) text += item->is_structured() ? "<br>" : ", ";
        // A key this deep may be the name of a port, so it stays as it is.
        text += value.is_object() ? escape_html(item.key()) + ": " + part : part;
    }
    return text;
}

bool is_table(const Json& value) {
    return value.is_array() && !value.empty() && std::ranges::all_of(value, &Json::is_object);
}

/// The cells of a row, by heading. A place is one cell, and so are a test and its step.
std::vector<std::pair<std::string, std::string>> cells_of(const Json& row, Waveforms& waveforms) {
    const auto has = [&](const char* text, const char* number) {
        return row.contains(text) && row[text].is_string() && row.contains(number) && row[number].is_number();
    };
    const bool has_step = has("test", "step");
    const bool has_place = has("file", "line");
    std::vector<std::pair<std::string, std::string>> cells;
    for (auto item = row.begin(); item != row.end(); ++item) {
        const std::string& key = item.key();
        std::string text = text_of(*item);
        if (text.empty() || (has_step && key == "step") || (has_place && (key == "line" || key == "column"))) continue;
        if (has_step && key == "test")
            text = waveforms.link(item->get<std::string>(), row["step"].get<std::uint64_t>());
        if (has_place && key == "file" && row["line"] != 0) text += ":" + text_of(row["line"]);
        if ((key == "status" || key == "verdict") && item->is_string())
            text = fmt::format("<span class=\"tag {0}\">{0}</span>", text);
        cells.emplace_back(key, std::move(text));
    }
    return cells;
}

bool needs_attention(const Json& row) {
    const Json status = row.value("status", Json());
    return status == "survived" || status == "violated" || status == "refuted" || status == "unknown" ||
           status == "stale" || status == "unstamped";
}

/// Rows that need attention come first, so that they are the last to be cut.
TemplateData table_of(const std::string& title, const Json& list, Waveforms& waveforms) {
    std::vector<const Json*> rows;
    for (const bool first : {true, false}) {
        for (const Json& row : list) {
            if (needs_attention(row) == first) rows.push_back(&row);
        }
    }
    std::vector<std::string> keys;
    std::vector<std::map<std::string, std::string>> shown(std::min(rows.size(), most_rows));
    for (std::size_t i = 0; i < shown.size(); ++i) {
        for (auto& [key, text] : cells_of(*rows[i], waveforms)) {
            if (std::ranges::find(keys, key) == keys.end()) keys.push_back(key);
            shown[i][key] = std::move(text);
        }
    }
    std::string heads;
    for (const std::string& key : keys) heads += "<th>" + label_of(key);
    HtmlRows lines;
    for (auto& row : shown) {
        std::string cells;
        for (const std::string& key : keys) cells += "<td>" + row[key];
        lines.push_back({{"cells", std::move(cells)}});
    }
    return {
        {"title", label_of(title)}, {"heads", heads}, {"rows", std::move(lines)}, {"more", rows.size() - shown.size()}};
}

/// Adds a key of report.json as a chapter, unless it holds nothing.
void add_chapter(HtmlRows& chapters, const std::string& key, const Json& value, Waveforms& waveforms) {
    if (value.empty()) return;
    HtmlRows facts;
    HtmlRows tables;
    const auto add = [&](const std::string& name, const Json& part) {
        if (is_table(part)) {
            tables.push_back(table_of(name, part, waveforms));
        } else if (std::string text = text_of(part); !text.empty()) {
            facts.push_back({{"label", label_of(name)}, {"text", std::move(text)}});
        }
    };
    if (value.is_object()) {
        for (auto item = value.begin(); item != value.end(); ++item) add(item.key(), *item);
    } else {
        add("", value);
    }
    if (facts.empty() && tables.empty()) return;
    chapters.push_back({{"id", escape_html(key)},
                        {"title", label_of(key)},
                        {"facts", std::move(facts)},
                        {"tables", std::move(tables)}});
}

/// Gives each pair of a state and a class a row of its own.
void flatten_states(Json& classes) {
    if (classes.is_null()) return;
    Json pairs = Json::array();
    for (Json& state : classes.at("states")) {
        for (std::size_t i = 0; i < state.at("classes").size(); ++i) {
            Json row{{"state", state.at("name")}, {"class", classes.at("table").at(i).at("name")}};
            row.update(state.at("classes")[i]);
            pairs.push_back(std::move(row));
        }
        state.erase("classes");
    }
    classes["classes_in_each_state"] = std::move(pairs);
}

/// What a reader must know before trusting the verdict and the figures.
HtmlRows caveats_of(const Report& report) {
    HtmlRows caveats;
    const auto add = [&](const std::string& text) {
        if (!text.empty()) caveats.push_back({{"text", escape_html(text)}});
    };
    if (report.target.is_virtual) add("The board was virtual: an emulator ran the tests, and no hardware did.");
    if (report.board && !report.board->probes) add("Coverage comes from simulation, not from the board.");
    if (report.board && report.board->failure) add("The run ended early: " + report.board->failure->message);
    if (const auto [index, count] = report.shard; count > 1)
        add(fmt::format("This is only shard {} of {}.", index + 1, count));
    if (report.oracle == OracleKind::recorded)
        add("The expected values are the design's own outputs, and check nothing.");
    const Totals totals = totals_of(report);
    if (totals.objectives.unknown > 0)
        add(fmt::format("Conditions and branches that are unknown: {}", totals.objectives.unknown));
    if (totals.state_pairs.unknown > 0)
        add(fmt::format("Pairs of a state and a class that are unknown: {}", totals.state_pairs.unknown));
    for (const Assumed& assumed : report.assumptions) add("Assumed: " + assumed.text);
    for (const Note& note : clock_notes(report)) add(note.label + ": " + note.text);
    if (report.power_up == PowerUp::zero && !report.registers_without_reset.empty())
        add("Assumed: registers with no reset and no initial value start at zero.");
    if (report.uncompared_bits > 0)
        add(fmt::format("Expected bits that the design left unknown, and were not compared: {}",
                        report.uncompared_bits));
    if (report.equivalence != Equivalence::proved) add("The instrumented copy was not proved equal to the source.");
    if (report.search && report.search->end != SearchEnd::finished && totals.objectives.unknown != 0)
        add("The search for tests was cut short.");
    if (!report.skipped.empty())
        add(fmt::format("Pieces of logic skipped, and in no count: {}", report.skipped.size()));
    for (const Note& note : omission_notes(report.omissions, 0)) {
        if (note.needs_attention) add(note.label + ": " + note.text);
    }
    if (!report.warnings.empty()) add(fmt::format("Warnings: {}", report.warnings.size()));
    for (const Section& section : report.sections) {
        add(section.incomplete);
        add(section.caveat);
        for (const Note& note : section.notes) {
            if (note.needs_attention) add(note.label.empty() ? note.text : note.label + ": " + note.text);
        }
    }
    return caveats;
}

HtmlRows findings_of(const Report& report) {
    HtmlRows findings;
    for (const Section& section : report.sections) {
        const std::string& text = section.failed.empty() ? section.passed : section.failed;
        if (!text.empty()) findings.push_back({{"text", escape_html(text)}});
    }
    return findings;
}

}  // namespace

std::string to_html(const Report& report, std::string_view report_json) {
    // A callback could skip the decisions, but makes parsing quadratic in the number of tests.
    Json json = parse_json(report_json);
    flatten_states(json.at("classes"));
    for (Json& failure : json.at("failures")) failure.erase("neighborhood");  // A table does not fit in a cell.

    if (report.trace) json.at("requirements").erase("list");  // It is drawn as a matrix.

    // Mismatches are first to claim room for waveforms.
    Waveforms waveforms(report);
    HtmlRows results;
    for (const char* key : {"mismatches", "failures", "classes"}) add_chapter(results, key, json.at(key), waveforms);
    for (const Section& section : report.sections) add_chapter(results, section.key, json.at(section.key), waveforms);
    HtmlRows obstacles = obstacle_rows(report, waveforms);
    HtmlRows decisions = decision_cards(report, waveforms);
    HtmlRows holes = hole_rows(report, waveforms);
    HtmlRows details;
    if (!report.runs.empty()) add_chapter(details, "runs", json.at("runs"), waveforms);
    for (const char* key :
         {"tests", "skipped", "left_out", "black_boxes", "warnings", "assumptions", "board", "design", "search"})
        add_chapter(details, key, json.at(key), waveforms);

    TemplateData data{{"style", std::string(embedded::report_css)},
                      {"top", escape_html(report.interface.top)},
                      {"target", report.target.kind == "several" ? "several targets" : escape_html(report.target.kind)},
                      {"is_virtual", report.target.is_virtual},
                      {"model", escape_html(report.model_name)},
                      {"has_checks", report.checked_bits > 0},
                      {"is_full", waveforms.is_full()}};
    for (const char* key : {"command", "criterion", "oracle", "run", "hilt_version"})
        data.emplace_back(key, text_of(json.at(key)));
    const Json& summary = json.at("summary");
    for (auto item = summary.begin(); item != summary.end(); ++item) data.emplace_back(item.key(), text_of(*item));
    for (const char* key : {"total", "covered", "unreachable", "waived", "unknown"})
        data.emplace_back(fmt::format("branches_{}", key), text_of(summary.at("branches").at(key)));
    data.emplace_back("findings", findings_of(report));
    data.emplace_back("caveats", caveats_of(report));
    data.emplace_back("requirements", requirement_rows(report));
    data.emplace_back("requirement_heads", requirement_heads(report));
    data.emplace_back("required_share",
                      report.trace ? text_of(json["requirements"].at("coverage").at("covered_share")) : "");
    data.emplace_back("hierarchy", hierarchy_rows(report));
    data.emplace_back("obstacles", std::move(obstacles));
    data.emplace_back("holes", std::move(holes));
    data.emplace_back("sources", source_listings(report));
    data.emplace_back("decisions", std::move(decisions));
    data.emplace_back("windows", waveforms.windows());
    data.emplace_back("results", std::move(results));
    data.emplace_back("details", std::move(details));
    return render_template(embedded::report_html, data);
}

}  // namespace hilt
