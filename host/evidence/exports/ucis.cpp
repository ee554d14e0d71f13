// The names and the order of elements are those of the schema of UCIS 1.0.

#include <algorithm>
#include <array>
#include <ctime>
#include <map>

#include "hil/core/tools.hpp"
#include "host/evidence/exports/exports.hpp"
#include "host/evidence/exports/verdict.hpp"
#include "host/evidence/exports/xml.hpp"

namespace hilt {
namespace {

std::string time_now() {
    const std::time_t now = std::time(nullptr);
    std::tm parts{};
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%S", gmtime_r(&now, &parts))};
}

const char* statement_type(const Point& point) {
    if (point.kind == PointKind::if_statement) return "if";
    if (point.kind == PointKind::conditional_operator) return "conditional";
    return point.is_arm() ? "case" : "expression";
}

void add_bin(pugi::xml_node parent, const char* element, const std::string& name, const ObjectiveResult& result) {
    const auto& [objective, status, evidence, finding] = result;
    const pugi::xml_node bin = add_element(parent, element, {{"alias", name}});
    if (status == Status::unreachable || status == Status::waived) {
        const char* how = status == Status::waived ? "waived: " : "proved unreachable: ";
        add_attributes(bin, {{"excluded", "true"}, {"excludedReason", how + describe(finding)}});
    }
    add_element(bin, "contents", {{"nameComponent", name}, {"coverageCount", status == Status::covered ? "1" : "0"}});
}

class Database {
public:
    Database(const Report& report, const CheckOutcome& verdict) : report_(report) {
        const std::string now = time_now();
        root_ = add_element(document_, "UCIS",
                            {{"xmlns", "UCIS"}, {"ucisVersion", "1.0"}, {"writtenBy", "hilt"}, {"writtenTime", now}});
        for (const std::string& source : report.sources) add_file(source);
        for (const Point& point : report.points) add_file(point.place.file);
        if (files_.empty()) add_file(report.interface.top);
        add_element(root_, "historyNodes",
                    {{"historyNodeId", "0"},
                     {"logicalName", report.run},
                     {"testStatus", verdict.checks == Checks::passed ? "true" : "false"},
                     {"date", now},
                     {"toolCategory", "UCIS:simulator"},
                     {"ucisVersion", "1.0"},
                     {"vendorId", "hilt"},
                     {"vendorTool", "hilt " + report.command},
                     {"vendorToolVersion", std::string(hilt_version())},
                     {"comment", to_text(verdict.checks) + ": " + verdict.reason}});
        // The schema demands an instance.
        if (report.points.empty()) instance(DesignScope{report.interface.top, report.interface.top});
    }

    void add_conditions(PointId id) {
        const Point& point = report_.points[id];
        if (point.conditions.empty()) return;
        const pugi::xml_node expr = add_element(instance(point).child("conditionCoverage"), "expr",
                                                {{"name", point.id},
                                                 {"key", std::to_string(id)},
                                                 {"exprString", point.text},
                                                 {"index", std::to_string(id)},
                                                 {"width", std::to_string(point.conditions.size())},
                                                 {"statementType", statement_type(point)}});
        add_place(expr, point.place);
        for (const Condition& condition : point.conditions) add_element(expr, "subExpr", {}, condition.text);
        for (const ObjectiveResult& result : results_of(report_.coverage, ObjectiveKind::condition, id))
            add_bin(expr, "bin", "c" + std::to_string(result.objective.index), result);
    }

    void add_branch(const ObjectiveResult& result) {
        const Point& point = report_.points[result.objective.point];
        pugi::xml_node& statement = statements_[result.objective.point];
        if (statement.empty()) {
            statement = add_element(instance(point).child("branchCoverage"), "statement",
                                    {{"branchExpr", point.text}, {"statementType", statement_type(point)}});
            add_place(statement, point.place);
        }
        const pugi::xml_node branch = add_element(statement, "branch");
        add_place(branch, point.place);
        add_bin(branch, "branchBin", outcome_name(report_, result.objective), result);
    }

    [[nodiscard]] std::string text() const { return to_xml(document_); }

private:
    void add_file(const std::string& name) {
        const auto [file, is_new] = files_.emplace(name, std::to_string(files_.size() + 1));
        if (is_new) add_element(root_, "sourceFiles", {{"fileName", name}, {"id", file->second}});
    }

    void add_place(pugi::xml_node parent, const Place& place) const {
        const auto file = files_.find(place.file);
        add_element(parent, "id",
                    {{"file", file == files_.end() ? "1" : file->second},
                     {"line", std::to_string(std::max<std::size_t>(place.line, 1))},
                     {"inlineCount", "1"}});
    }

    pugi::xml_node instance(const Point& point) {
        return instance(point.scope ? *point.scope : DesignScope{point.instance, point.instance, point.place});
    }

    /// Readers need a parent to come before its children.
    pugi::xml_node instance(const DesignScope& scope) {
        if (const auto known = instances_.find(scope.path); known != instances_.end()) return known->second;
        const pugi::xml_node parent = scope.parent ? instance(*scope.parent) : pugi::xml_node();
        const bool is_below = scope.parent && scope.path.starts_with(scope.parent->path + ".");
        const std::string id = std::to_string(instances_.size() + 1);
        const pugi::xml_node node =
            add_element(root_, "instanceCoverages",
                        {{"name", scope.path.substr(is_below ? scope.parent->path.size() + 1 : 0)},
                         {"key", id},
                         {"instanceId", id},
                         {"alias", scope.path},
                         {"moduleName", scope.module}});
        if (scope.parent) add_attributes(node, {{"parentInstanceId", parent.attribute("instanceId").value()}});
        add_place(node, scope.place);
        add_element(node, "conditionCoverage", {{"metricMode", "mcdc-" + to_text(report_.criterion)}});
        add_element(node, "branchCoverage");
        return instances_[scope.path] = node;
    }

    const Report& report_;
    pugi::xml_document document_;
    pugi::xml_node root_;
    std::map<std::string, std::string> files_;
    std::map<std::string, pugi::xml_node> instances_;
    std::map<PointId, pugi::xml_node> statements_;
};

}  // namespace

Attachment to_ucis(const Report& report, std::optional<double> fail_under) {
    Database database(report, run_verdict(report, fail_under));
    for (PointId point = 0; point < report.points.size(); ++point) database.add_conditions(point);
    for (const ObjectiveResult& result : results_of(report.coverage, ObjectiveKind::branch))
        database.add_branch(result);
    return {"ucis", ".xml", database.text()};
}

}  // namespace hilt
