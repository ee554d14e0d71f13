#include "host/evidence/bundle/evaluations.hpp"

#include <map>

#include <fmt/format.h>

#include "host/model/text/numbers.hpp"
#include "host/model/text/table.hpp"

namespace hilt {

std::string write_evaluations(const Report& report) {
    std::string text = "test,step,evaluation,decision,values,outcome,credit\n";
    for (const auto& [point, sighting, is_known] : report.evaluations) {
        std::string values;
        for (std::size_t i = 0; i < sighting.conditions.width(); ++i) values += sighting.conditions[i] ? 'T' : 'F';
        text += fmt::format("{},{},{},{},{},{},{}\n",
                            vectors::quote_cell(vectors::guard_text(report.tests.at(sighting.test).name)),
                            sighting.step, sighting.ordinal, report.points.at(point).id, values,
                            sighting.outcome ? 'T' : 'F', is_known ? "pair" : "branch");
    }
    return text;
}

std::vector<Measured> read_evaluations(const fs::path& file, std::span<const Test> tests,
                                       std::span<const Point> points) {
    std::map<std::string_view, std::size_t> test_numbers;
    for (const Test& test : tests) test_numbers.emplace(test.name, test_numbers.size());
    std::map<std::string_view, PointId> point_numbers;
    for (const Point& point : points) point_numbers.emplace(point.id, point_numbers.size());

    const std::string text = read_text(file);
    vectors::TableReader table(text, ',');
    table.next();
    std::vector<Measured> evaluations;
    while (const std::optional<vectors::Record> row = table.next()) {
        const auto expect = [&](bool holds) {
            if (holds) return;
            throw input_error("bad-evaluation"_name, {file.string(), row->front().line},
                              "this is no evaluation of these tests on this design",
                              "copy the whole folder again, or repeat the run");
        };
        expect(row->size() >= 7);
        const auto cell = [&](std::size_t column) -> const std::string& { return (*row)[column].text; };
        const auto test = test_numbers.find(vectors::unguard_text(cell(0)));
        const auto point = point_numbers.find(cell(3));
        expect(test != test_numbers.end() && point != point_numbers.end());
        Sighting sighting{.test = test->second, .conditions = Bits(cell(4).size()), .outcome = cell(5) == "T"};
        expect(read_number(cell(1), sighting.step) && read_number(cell(2), sighting.ordinal) &&
               cell(4).size() == points[point->second].conditions.size());
        for (std::size_t i = 0; i < cell(4).size(); ++i) sighting.conditions.set(i, cell(4)[i] == 'T');
        evaluations.push_back({point->second, std::move(sighting), cell(6) == "pair"});
    }
    return evaluations;
}

}  // namespace hilt
