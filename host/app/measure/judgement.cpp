#include "host/app/measure/judgement.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "host/model/text/terminal.hpp"

namespace hilt::measure {
namespace {

std::pair<Checks, std::string> weigh(const Testimony& testimony, const Options& given, bool was_cut) {
    const auto& [log, hash, lines, cases, doubt] = testimony;
    const auto quoted = [&](const LogLine& line) {
        return fmt::format("{}:{}: {}", testimony.log, line.number, line.text);
    };
    const auto named = [](const JunitCase& each, const char* what) {
        return printable(fmt::format("{} says that '{}' {}", each.file.string(), each.full_name(), what));
    };
    if (lines.failure) return {Checks::failed, quoted(*lines.failure)};
    if (lines.simulator_error) return {Checks::failed, quoted(*lines.simulator_error)};
    const auto worst = std::ranges::max_element(cases, {}, &JunitCase::status);
    if (!cases.empty() && worst->status == JunitCase::Status::failed) return {Checks::failed, named(*worst, "failed")};
    if (was_cut) return {Checks::unchecked, ""};
    if (!given.pass_pattern.empty() && !log.empty() && !lines.pass)
        return {Checks::failed, printable(fmt::format("no line of {} matches '{}'", log, given.pass_pattern))};
    if (!cases.empty() && worst->status == JunitCase::Status::skipped)
        return {Checks::unchecked, named(*worst, "was skipped")};
    if (!doubt.empty()) return {Checks::unchecked, printable(doubt)};
    if (lines.pass) return {Checks::passed, quoted(*lines.pass)};
    if (cases.empty()) return {Checks::unchecked, ""};
    return {Checks::passed, named(cases.front(), cases.size() == 1 ? "passed" : "and the others passed")};
}

Json line_json(const std::optional<LogLine>& line) {
    return line ? Json{{"line", line->number}, {"text", line->text}} : Json();
}

Json text_or_null(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

}  // namespace

Judgement judge_test(Testimony testimony, const Options& given, bool was_cut) {
    auto [verdict, reason] = weigh(testimony, given, was_cut);
    return {std::move(testimony), verdict, std::move(reason)};
}

Json judgement_json(const Judgement& judgement, const Options& given) {
    const auto& [log, hash, lines, cases, doubt] = judgement.testimony;
    Json json{{"verdict", to_text(judgement.verdict)},
              {"reason", text_or_null(judgement.reason)},
              {"log", nullptr},
              {"cases", Json::array()}};
    if (!log.empty()) {
        json["log"] = {{"file", log},
                       {"sha256", hash},
                       {"pass_pattern", text_or_null(given.pass_pattern)},
                       {"fail_pattern", text_or_null(given.fail_pattern)},
                       {"pass", line_json(lines.pass)},
                       {"failure", line_json(lines.failure ? lines.failure : lines.simulator_error)},
                       {"suspects", Json::array()}};
        for (const LogLine& line : lines.suspects) json["log"]["suspects"].push_back(line_json(line));
    }
    for (const JunitCase& each : cases) {
        json["cases"].push_back(
            {{"file", each.file.string()},
             {"classname", each.classname},
             {"name", each.name},
             {"status", std::array{"passed", "skipped", "failed"}.at(static_cast<std::size_t>(each.status))}});
    }
    return json;
}

}  // namespace hilt::measure
