// Users' scripts read these keys. Add to them freely; to rename one or change its meaning needs a new version.

#include "host/evidence/views/json.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "hil/core/tools.hpp"
#include "host/evidence/report/approach.hpp"
#include "host/evidence/report/json_text.hpp"
#include "host/evidence/report/totals.hpp"
#include "host/evidence/views/clock_notes.hpp"

namespace hilt {

// The members of these are named as their keys.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Assumed, text, in_opening)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Justification, category, reason, author)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(LeftOut, instance, file, conditions, branches, skipped, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(ClassResults::Class, name, truth, members)

namespace {

template <typename Item, typename Convert>
Json array_of(const std::vector<Item>& items, const Convert& convert) {
    Json array = Json::array();
    for (const Item& item : items) array.push_back(convert(item));
    return array;
}

/// The word for an enumerator, given those for all in their order.
template <typename Enum>
const char* word_of(Enum value, std::initializer_list<const char*> words) {
    return std::data(words)[static_cast<std::size_t>(value)];
}

Json tally_json(const char* total_key, const Tally& tally) {
    return {{total_key, tally.total()},
            {"covered", tally.covered},
            {"unreachable", tally.unreachable},
            {"waived", tally.waived},
            {"unknown", tally.unknown}};
}

Json summary_json(const Report& report) {
    const Totals totals = totals_of(report);
    Json json = tally_json("conditions", totals.conditions());
    json["branches"] = tally_json("total", totals.branches());
    json["closure"] = or_null(percent(totals.objectives.closed(), totals.objectives.total()));
    json["covered_share"] = or_null(percent(totals.objectives.covered, totals.objectives.total()));
    json["skipped"] = report.skipped.size();
    json["left_out"] = {{"conditions", report.omissions.total(&LeftOut::conditions)},
                        {"branches", report.omissions.total(&LeftOut::branches)},
                        {"black_boxes", report.omissions.black_boxes.size()}};
    json["tests"] = report.tests.size();
    json["steps"] = totals.steps;
    json["checked_bits"] = report.checked_bits;
    json["mismatches"] = totals.mismatches;
    json["failed_tests"] = std::ranges::count(report.results, true, &TestResult::has_failed);
    json["verdict"] = to_text(verdict_of(report));
    return json;
}

Json design_json(const Report& report) {
    const auto port_json = [](const Port& port) -> Json {
        return {{"name", port.name}, {"width", port.width}, {"signed", port.is_signed}};
    };
    const auto clock_json = [](const Clock& clock) -> Json {
        const char* const active = clock.rising ? "rising" : "falling";
        return {{"name", clock.name},
                {"edge", clock.is_toggled ? "both" : active},
                {"kind", clock.is_toggled ? "toggled" : "pulsed"},
                {"period", clock.period == 0 ? Json() : Json(clock.period)},
                {"phase", clock.period == 0 ? Json() : Json(clock.phase)}};
    };
    const auto reset_json = [](const Reset& reset) -> Json {
        return {
            {"name", reset.name}, {"active", reset.active_high ? "high" : "low"}, {"asynchronous", reset.asynchronous}};
    };
    const Interface& interface = report.interface;
    Json json;
    json["top"] = interface.top;
    json["hash"] = report.provenance.design_hash;
    json["sources"] = report.sources;
    json["defines"] = report.defines;
    json["parameters"] = report.parameters;
    json["clocks"] = array_of(interface.clocks, clock_json);
    json["proofs_exclude"] = outside_proofs(interface);
    json["resets"] = array_of(interface.resets, reset_json);
    json["reset_steps"] = interface.opening_steps();
    json["inputs"] = array_of(interface.inputs, port_json);
    json["outputs"] = array_of(interface.outputs, port_json);
    json["power_up"] = report.power_up == PowerUp::zero ? "zero" : "unknown";
    if (const auto& patterns = report.provenance.design.zero_patterns; !patterns.empty())
        json["zero_patterns"] = patterns;
    json["registers_without_reset"] = report.registers_without_reset;
    json["equivalence"] = report.equivalence == Equivalence::proved ? "proved" : "undecided";
    return json;
}

Json search_json(const SearchSummary& search) {
    return {{"seed", search.seed},
            {"timeout", search.timeout},
            {"seconds", search.seconds},
            {"end", word_of(search.end, {"finished", "time-out", "interrupted"})}};
}

Json sighting_json(const Report& report, const Sighting& sighting) {
    Json values = Json::array();
    for (std::size_t i = 0; i < sighting.conditions.width(); ++i) values.push_back(sighting.conditions[i]);
    Json json;
    json["test"] = report.tests.at(sighting.test).name;
    json["step"] = sighting.step;
    json["run"] = report.runs.empty() ? report.run : report.runs.at(sighting.run).id;
    json["target"] = report.runs.empty() ? report.measured_on() : report.runs.at(sighting.run).measured_on;
    json["evaluation"] = sighting.ordinal;
    json["values"] = std::move(values);
    json["outcome"] = sighting.outcome;
    return json;
}

void add_status(Json& json, Status status, const Finding& finding) {
    json["status"] = to_text(status);
    if (status == Status::unreachable) json["proof"] = to_text(finding.proof);
    if (status != Status::covered) json["reason"] = whole_reason(finding);
    if (!finding.assumptions.empty()) json["assumptions"] = finding.assumptions;
    if (status == Status::unreachable) json["premises"] = finding.premises;
    if (status == Status::unreachable && finding.never_decides_when)
        json["never_decides_when"] = *finding.never_decides_when;
    if (finding.waiver) json["waiver"] = *finding.waiver;
}

Json approach_json(const Report& report, const Approach& approach) {
    const Stop& stop = approach.obstacle;
    const bool has_step = stop.kind != Stop::Kind::nowhere;
    const auto lack_json = [](const Lack& lack) -> Json {
        return {{"condition", lack.condition}, {"value", or_null(lack.value)}, {"is_x", lack.is_unknown}};
    };
    Json json;
    json["text"] = approach.text;
    json["way"] = word_of(approach.way, {"own", "enclosing", "upstream"});
    json["through"] = array_of(approach.through, [&](PointId point) { return report.points.at(point).id; });
    json["obstacle"] = report.points.at(stop.objective.point).id;
    json["outcome"] = stop.objective.is_condition() ? Json() : Json(stop.objective.branch().outcome);
    json["test"] = has_step ? Json(report.tests.at(stop.test).name) : Json();
    json["step"] = has_step ? Json(stop.step) : Json();
    json["lacks"] = stop.kind == Stop::Kind::compared ? array_of(stop.lacks, lack_json) : Json();
    return json;
}

/// A row's status, and its evidence from all tests and from the requirements-based ones.
void add_result(Json& json, const Report& report, const ObjectiveResult& result) {
    add_status(json, result.status, result.finding);
    if (result.finding.nearest) json["nearest"] = approach_json(report, *result.finding.nearest);
    const auto add_evidence = [&](const std::string& prefix, const std::vector<Sighting>& evidence) {
        if (evidence.size() == 1) json[prefix + "taken"] = sighting_json(report, evidence.front());
        if (evidence.size() == 2)
            json[prefix + "pair"] =
                array_of(evidence, [&](const Sighting& half) { return sighting_json(report, half); });
    };
    add_evidence("", result.evidence);
    if (const auto& own = report.by_requirements)
        add_evidence("requirement_", own->at(row_of(*own, result.objective)).evidence);
}

void add_trace(Json& json, const Report& report, std::size_t point) {
    if (!report.trace) return;
    json["requirements"] =
        array_of(report.trace->by_point.at(point), [&](std::size_t i) { return report.trace->requirements[i].id; });
}

Json point_json(const Point& point) {
    const char* kind = word_of(point.kind, {"if", "conditional", "expression", "case-arm"});
    Json json = with_place({{"id", point.id}, {"kind", kind}}, point.place,
                           {{"instance", point.instance}, {"text", point.text}, {"source_line", point.source_line}});
    if (!point.blind_spot.empty()) json["blind_spot"] = point.blind_spot;
    return json;
}

/// The decision's logic in terms of its conditions' numbers, so that a reader can check a pair without the source.
std::string logic_of(const Tree& tree) {
    std::vector<std::string> texts;
    std::string named;
    for (const Tree::Node& node : tree.nodes()) {
        std::string text;
        if (node.op == Tree::Op::condition) {
            text = "c" + std::to_string(node.left);
        } else if (node.op == Tree::Op::constant) {
            text = std::to_string(node.left);
        } else if (node.op == Tree::Op::negation) {
            text = "!" + texts.at(node.left);
        } else {
            const char* op = node.op == Tree::Op::conjunction   ? " && "
                             : node.op == Tree::Op::disjunction ? " || "
                                                                : " ^ ";
            text = "(" + texts.at(node.left) + op + texts.at(node.right) + ")";
        }
        // Written out in full, shared logic could double with each level.
        if (tree.is_shared() && text.front() != 'c' && texts.size() + 1 < tree.nodes().size()) {
            named += fmt::format("n{} = {}; ", texts.size(), text);
            text = fmt::format("n{}", texts.size());
        }
        texts.push_back(std::move(text));
    }
    return texts.empty() ? "" : named + texts.back();
}

Json condition_json(const Report& report, const ObjectiveResult& result) {
    const Condition& condition = report.points[result.objective.point].conditions.at(result.objective.index);
    Json json = with_place({{"text", condition.text}}, condition.place);
    if (condition.constant) json["constant"] = *condition.constant;
    add_result(json, report, result);
    return json;
}

Json decisions_json(const Report& report) {
    Json decisions = Json::array();
    for (PointId p = 0; p < report.points.size(); ++p) {
        const Point& point = report.points[p];
        if (point.is_arm()) continue;
        Json json = point_json(point);
        json["logic"] = logic_of(point.tree);
        json["conditions"] = Json::array();
        for (const ObjectiveResult& result : results_of(report.coverage, ObjectiveKind::condition, p))
            json["conditions"].push_back(condition_json(report, result));
        add_trace(json, report, p);
        decisions.push_back(std::move(json));
    }
    return decisions;
}

Json branches_json(const Report& report) {
    Json branches = Json::array();
    for (const ObjectiveResult& result : results_of(report.coverage, ObjectiveKind::branch)) {
        const Point& point = report.points.at(result.objective.point);
        Json json = point_json(point);
        json["outcome"] = result.objective.branch().outcome;
        add_result(json, report, result);
        if (point.is_arm()) add_trace(json, report, result.objective.point);
        branches.push_back(std::move(json));
    }
    return branches;
}

Json skipped_json(const Skipped& skipped) {
    return with_place({}, skipped.place,
                      {{"instance", skipped.instance}, {"text", skipped.text}, {"reason", skipped.reason}});
}

Json black_box_json(const BlackBox& box) {
    return with_place({{"module", box.module}, {"instance", box.instance}}, box.place,
                      {{"has_source", box.has_source}, {"driven", box.driven}, {"watched", box.watched}});
}

Json tests_json(const Report& report) {
    Json tests = Json::array();
    for (std::size_t i = 0; i < report.tests.size(); ++i) {
        const TestResult& result = report.results.at(i);
        Json json{{"name", report.tests[i].name},     {"steps", report.steps_of(i)},
                  {"verdict", verdict_of(result)},    {"checked_bits", result.checked_bits},
                  {"generated", result.is_generated}, {"requirements", result.requirements}};
        if (report.shard.count > 1) json["position"] = result.position;
        if (!report.runs.empty())
            json["runs"] = array_of(result.runs, [&](std::size_t run) { return report.runs.at(run).id; });
        tests.push_back(std::move(json));
    }
    return tests;
}

Json mismatch_json(const Mismatch& mismatch) {
    Json json;
    json["test"] = mismatch.test;
    json["step"] = mismatch.step;
    json["port"] = mismatch.port;
    json["expected"] = to_text(mismatch.expected);
    json["actual"] = to_text(mismatch.seen());
    json["source"] = mismatch.source;
    if (!mismatch.rule.empty()) json["rule"] = mismatch.rule;
    if (!mismatch.cause.empty()) json.update({{"cause", mismatch.cause}, {"hint", mismatch.cure}});
    return json;
}

Json failure_json(const Failure& failure, const FailureFiles& files) {
    Json json{{"test", failure.mismatches.at(0).test}, {"mismatches", failure.mismatch_count}, {"shrunk", nullptr}};
    if (failure.shrunk) {
        json["shrunk"] = {{"steps", failure.shrunk->steps()},
                          {"vectors", or_null(files.vectors)},
                          {"waveform", or_null(files.waveform)}};
    }
    const std::string& marked = failure.mismatches.front().inputs.json;
    json["neighborhood"] = marked.empty() ? Json() : parse_json(marked);
    return json;
}

Json warning_json(const Diagnostic& warning) {
    return with_place({}, warning.place,
                      {{"message", warning.message}, {"hint", warning.hint}, {"detail", warning.detail}});
}

Json board_json(const Report& report, const BoardRun& board) {
    Json json{{"name", board.name}, {"serial", board.serial}, {"image", fmt::format("{:016x}", board.image)}};
    json["bitstream"] = or_null(board.bitstream);
    json["frequency"] = board.frequency;
    json["highest_frequency"] = or_null(board.highest_frequency);
    json["baud"] = board.baud == 0 ? Json() : Json(board.baud);
    json["coverage_from"] = board.probes ? "board" : "simulation";
    json["matches_simulation"] = board.matches_simulation && !board.failure;
    json["compared_bits"] = board.compared_bits;
    json["programmed"] = board.programmed;
    json["restarts"] = board.restarts;
    json["link"] = {{"damaged_frames", board.damaged_frames}, {"resent_bytes", board.resent_bytes}};
    json["tests"] = Json::array();
    for (std::size_t i = 0; i < report.tests.size(); ++i) {
        const bool finished = i < board.unbroken.size();
        json["tests"].push_back(
            {{"name", report.tests[i].name}, {"finished", finished}, {"unbroken", finished && board.unbroken[i]}});
    }
    json["failure"] = board.failure ? warning_json(*board.failure) : Json();
    return json;
}

Json classes_json(const Report& report, const ClassResults& results) {
    const auto proposition_json = [](const ClassResults::Proposition& proposition) -> Json {
        return {{"name", proposition.name}, {"text", proposition.text}, {"refines", or_null(proposition.parent)}};
    };
    const auto cell_json = [&](const ClassResults::Cell& cell) {
        Json json;
        add_status(json, cell.status, cell.finding);
        if (cell.status == Status::covered)
            json.update({{"test", report.tests.at(cell.test).name}, {"step", cell.step}});
        return json;
    };
    const auto state_json = [&](const ClassResults::State& state) -> Json {
        return {{"name", state.name}, {"text", state.text}, {"classes", array_of(state.cells, cell_json)}};
    };
    Json json{{"count", results.classes.size()}, {"sequences", results.sequences.run}};
    json["steps"] = results.sequences.steps;
    json["excluded"] = results.sequences.excluded;
    json["planned"] = results.planned;
    json["length"] = results.length;
    json["strength"] = results.strength == 0 ? Json() : Json(results.strength);
    json["pairs"] = tally_json("total", totals_of(report).state_pairs);
    json["propositions"] = array_of(results.propositions, proposition_json);
    json["table"] = results.classes;
    json["states"] = array_of(results.states, state_json);
    return json;
}

}  // namespace

std::string to_json(const Report& report, const OutputFiles& files) {
    Json json;
    json["format"] = "hilt-report";
    json["version"] = 1;
    json["hilt_version"] = hilt_version();
    json["command"] = report.command;
    json["run"] = report.run;
    json["shard"] = nullptr;
    if (report.shard.count > 1)
        json["shard"] = {{"index", report.shard.index + 1}, {"count", report.shard.count}, {"suite", report.suite}};
    if (!report.runs.empty()) json["runs"] = array_of(report.runs, [](const MergedRun& run) { return run.entry; });
    json["target"] = {{"kind", report.target.kind}, {"virtual", report.target.is_virtual}};
    json["board"] = report.board ? board_json(report, *report.board) : Json();
    json["criterion"] = to_text(report.criterion);
    json["oracle"] = word_of(report.oracle, {"model", "vectors", "recorded"});
    json["summary"] = summary_json(report);
    json["design"] = design_json(report);
    json["search"] = report.search ? search_json(*report.search) : Json();
    json["assumptions"] = report.assumptions;
    json["classes"] = report.classes ? classes_json(report, *report.classes) : Json();
    for (const Section& section : report.sections) json[section.key] = section_json(section.data);
    json["attachments"] = files.attachments;
    json["vectors"] = or_null(files.vectors);
    json["tests"] = tests_json(report);
    json["decisions"] = decisions_json(report);
    json["branches"] = branches_json(report);
    json["skipped"] = array_of(report.skipped, skipped_json);
    json["left_out"] = report.omissions.left_out;
    json["black_boxes"] = array_of(report.omissions.black_boxes, black_box_json);
    json["mismatches"] = Json::array();
    json["failures"] = Json::array();
    for (std::size_t i = 0; i < report.failures.size(); ++i) {
        for (const Mismatch& mismatch : report.failures[i].mismatches)
            json["mismatches"].push_back(mismatch_json(mismatch));
        json["failures"].push_back(failure_json(report.failures[i], files.failure(i)));
    }
    json["warnings"] = array_of(report.warnings, warning_json);
    return json_text(json) + '\n';
}

}  // namespace hilt
