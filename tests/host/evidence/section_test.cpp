#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "host/evidence/report/json_text.hpp"

namespace hilt {

TEST_CASE("a section that is read and written again has the same keys in the same order") {
    const auto [key, text] = GENERATE(table<std::string, std::string>({
        {"mutation", R"({"total": 3, "killed": 1, "equivalent": 1, "survived": 1, "score": 50.0, "mutants": [
            {"decision": "d", "file": "a.v", "line": 1, "column": 2, "instance": "top", "change": "c", "from": "a",
             "to": "0", "status": "killed", "test": "t", "step": 3},
            {"decision": "d", "file": "a.v", "line": 1, "column": 2, "instance": "top", "change": "c", "from": "a",
             "to": "1", "status": "equivalent", "proof": "pdr", "assumptions": ["a"]},
            {"decision": "d", "file": "a.v", "line": 1, "column": 2, "instance": "top", "change": "c", "from": "a",
             "to": "!a", "status": "survived", "killable": true, "killer": "k"}]})"},
        {"properties", R"([
            {"name": "p", "kind": "assertion", "status": "refuted", "file": "d", "line": 1, "column": 2, "test": "t",
             "step": 0, "failed_tests": ["t"]},
            {"name": "q", "kind": "target", "status": "unreachable", "file": "d", "line": 3, "column": 2,
             "proof": "induction", "assumptions": [], "premises": ["reset r"]},
            {"name": "r", "kind": "target", "status": "unknown", "file": "d", "line": 4, "column": 2, "reason": "x"}])"},
        {"relations", R"([{"name": "r", "file": "f", "line": 1, "status": "violated", "checked": 4, "violations": 1,
            "identical": 0, "excluded": 2, "timed_out": false, "shrunk": {"tests": ["r.t"]}}])"},
        {"conformance", R"({"method": "Wp", "states": 2, "symbols": 3, "extra_states": 0, "words": 9,
            "complete": true, "counterexample": null})"},
        {"words", R"([{"word": "10"}])"},
    }));
    CHECK(json_line(section_json(section_data(key, parse_json(text)))) == json_line(parse_json(text)));
}

TEST_CASE("a stored status that hilt does not know passes nothing") {
    const Json stored = parse_json(R"([{"name": "p", "kind": "assertion", "status": "prooved", "file": "d",
        "line": 1, "column": 2, "proof": "pdr", "assumptions": []}])");
    Section section{"properties", section_data("properties", stored)};
    add_totals(section);
    CHECK(section.passed.empty());
    CHECK_FALSE(section.caveat.empty());
    CHECK_THROWS_AS(section_data("relations", stored), Json::exception);
}

}  // namespace hilt
