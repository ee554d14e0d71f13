// The one writer and the one reader of each kind of section. A status that the reader does not know becomes the first
// of its list, which claims nothing.

#include "host/evidence/report/json_text.hpp"

namespace hilt {

NLOHMANN_JSON_SERIALIZE_ENUM(MutantResult::Fate, {{MutantResult::Fate::survived, "survived"},
                                                  {MutantResult::Fate::killed, "killed"},
                                                  {MutantResult::Fate::equivalent, "equivalent"}})
NLOHMANN_JSON_SERIALIZE_ENUM(PropertyResult::Status, {{PropertyResult::Status::unknown, "unknown"},
                                                      {PropertyResult::Status::proved, "proved"},
                                                      {PropertyResult::Status::refuted, "refuted"},
                                                      {PropertyResult::Status::unreachable, "unreachable"},
                                                      {PropertyResult::Status::reached, "reached"}})
NLOHMANN_JSON_SERIALIZE_ENUM(RelationResult::Status, {{RelationResult::Status::incomplete, "incomplete"},
                                                      {RelationResult::Status::held, "held"},
                                                      {RelationResult::Status::violated, "violated"},
                                                      {RelationResult::Status::vacuous, "vacuous"}})

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TestStep, test, step)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RelationResult, name, file, line, status, checked, violations, identical, excluded,
                                   timed_out, shrunk)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Refills::Difference, test, step, port, expected, actual)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Refills, times, seed, free, refills, compared_bits, differed, differences)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Conformance::Counterexample, word, expected, test, step)

// The library finds these by their arguments, which it cannot do in an anonymous namespace.
// NOLINTBEGIN(misc-use-anonymous-namespace)
static void from_json(const Json& json, std::optional<Conformance::Counterexample>& found) {
    if (!json.is_null()) json.get_to(found.emplace());
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Conformance, method, states, symbols, extra_states, words, complete, counterexample)

namespace {

void write_evidence(Json& json, const std::optional<TestStep>& seen, const std::optional<ListedProof>& proof) {
    if (seen) json.update(Json(*seen));
    if (proof) json.update({{"proof", proof->method}, {"assumptions", proof->assumptions}});
    if (proof && proof->premises) json["premises"] = *proof->premises;
}

void read_evidence(const Json& json, std::optional<TestStep>& seen, std::optional<ListedProof>& proof) {
    if (json.contains("step")) json.get_to(seen.emplace());
    if (json.contains("proof")) proof = ListedProof{json.at("proof"), json.at("assumptions")};
    if (proof && json.contains("premises")) json["premises"].get_to(proof->premises.emplace());
}

}  // namespace

static void to_json(Json& json, const MutantResult& mutant) {
    json = with_place({{"decision", mutant.decision}}, mutant.place,
                      {{"instance", mutant.instance},
                       {"change", mutant.change},
                       {"from", mutant.from},
                       {"to", mutant.to},
                       {"status", mutant.fate}});
    write_evidence(json, mutant.killed_at, mutant.proof);
    if (mutant.fate == MutantResult::Fate::survived) json["killable"] = mutant.is_killable ? Json(true) : Json();
    if (!mutant.killer.empty()) json["killer"] = mutant.killer;
}

static void from_json(const Json& json, MutantResult& mutant) {
    mutant = {json.at("decision"), place_in(json), json.at("instance"), json.at("change"),
              json.at("from"),     json.at("to"),  json.at("status")};
    read_evidence(json, mutant.killed_at, mutant.proof);
    mutant.is_killable = json.value("killable", Json()) == true;
    mutant.killer = json.value("killer", "");
}

static void to_json(Json& json, const Mutation& mutation) {
    json = {{"total", mutation.mutants.size()},
            {"killed", mutation.count(MutantResult::Fate::killed)},
            {"equivalent", mutation.count(MutantResult::Fate::equivalent)},
            {"survived", mutation.count(MutantResult::Fate::survived)},
            {"score", or_null(mutation.score())},
            {"mutants", mutation.mutants}};
}

static void to_json(Json& json, const PropertyResult& property) {
    json =
        with_place({{"name", property.name}, {"kind", property.kind()}, {"status", property.status}}, property.place);
    write_evidence(json, property.seen, property.proof);
    if (!property.seen && !property.proof) json["reason"] = property.reason;
    if (!property.failed_tests.empty()) json["failed_tests"] = property.failed_tests;
}

static void from_json(const Json& json, PropertyResult& property) {
    property = {json.at("name"), json.at("kind") == "target", json.at("status"), place_in(json)};
    read_evidence(json, property.seen, property.proof);
    property.reason = json.value("reason", "");
    property.failed_tests = json.value("failed_tests", std::vector<std::string>());
}
// NOLINTEND(misc-use-anonymous-namespace)

std::string to_text(PropertyResult::Status status) {
    return Json(status).get<std::string>();
}

Json section_json(const SectionData& data) {
    return std::visit([](const auto& each) { return Json(each); }, data);
}

SectionData section_data(const std::string& key, const Json& json) {
    if (key == "mutation") return Mutation{json.at("mutants").get<std::vector<MutantResult>>()};
    if (key == "properties") return json.get<PropertyResults>();
    if (key == "relations") return json.get<RelationResults>();
    if (key == "vary_free") return json.get<Refills>();
    if (key == "conformance") return json.get<Conformance>();
    return held(json);
}

}  // namespace hilt
