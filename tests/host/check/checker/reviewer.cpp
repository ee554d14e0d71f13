#include "tests/host/check/checker/reviewer.hpp"

#include "hil/core/cache.hpp"

namespace hilt::testing {
namespace {

void recount(Json& report) {
    Json& summary = report["summary"];
    std::map<std::string, int> all;
    for (const char* status : {"covered", "unreachable", "waived", "unknown"})
        summary[status] = summary["branches"][status] = 0;
    const auto count = [&](Json& tally, const Json& entry) {
        const std::string status = entry.at("status");
        tally[status] = tally[status].get<int>() + 1;
        ++all[status];
        ++all["total"];
    };
    for (const Json& decision : report["decisions"]) {
        for (const Json& condition : decision["conditions"]) count(summary, condition);
    }
    for (const Json& branch : report["branches"]) count(summary["branches"], branch);
    const int closed = (all["total"] - all["unknown"]) * 1000 / all["total"];
    const int covered = all["covered"] * 1000 / all["total"];
    summary.update({{"closure", closed / 10.0}, {"covered_share", covered / 10.0}});
}

Json& starting_with(Json& list, const std::string& text, const Json& outcome) {
    const auto found = std::ranges::find_if(list, [&](const Json& entry) {
        return entry.at("text").get<std::string>().starts_with(text) && entry.value("outcome", Json()) == outcome;
    });
    CAPTURE(text);
    REQUIRE(found != list.end());
    return *found;
}

}  // namespace

Reviewer::Reviewer() {
    write("guard.sv", R"(module guard(input clk, rst, go, a, b, output logic [2:0] count, output y, alarm, shown);
    logic [2:0] twin;
    logic hidden;
    always_ff @(posedge clk)
        if (rst) begin
            count <= 0;
            twin <= 0;
        end else if (go) begin
            count <= count == 5 ? 0 : count + 1;
            twin <= twin == 5 ? 0 : twin + 1;
        end
    always_ff @(posedge clk) hidden <= b || go;
    assign y = a && b || !a && go;
    assign alarm = count != twin || b && !b;
    assign shown = count == 7 ? hidden : a;
    wire unused = go && a;
endmodule
)");
    // In `wrong`, y is 1.
    const std::string tests = R"(test,requirement,rst,go,a,b,y
and,R1,1,0,0,0,x
and,R1,0,0,1,1,1
and,R1,0,0,1,0,0
or,,1,0,0,0,x
or,,0,1,0,0,1
or,,0,0,0,0,0
)";
    write("good.csv", tests);
    write("bad.csv", tests + "wrong,R2,1,0,0,0,x\nwrong,R2,0,1,0,1,0\nwrong,R2,1,1,0,1,x\n");
}

std::string Reviewer::confirms(const std::string& folder) const {
    std::string output = type({"check", folder});
    CHECK_THAT(output, ContainsSubstring("CONFIRMED"));
    return output;
}

std::string Reviewer::rejects(const std::function<void()>& forge, bool with_new_hashes) const {
    fs::remove_all(path() / "forged");
    fs::copy(path() / "hilt-out", path() / "forged", fs::copy_options::recursive);
    forge();
    if (with_new_hashes) {
        edit("bundle.json", [&](Json& bundle) {
            for (Json& file : bundle["files"]) {
                if (file.contains("name"))
                    file["sha256"] = sha256_of_file(path() / "forged" / file["name"].get<std::string>());
            }
        });
    }
    std::string output = type({"check", "forged"}, 1);
    CHECK_THAT(output, ContainsSubstring("REJECTED") && !ContainsSubstring("CONFIRMED"));
    return output;
}

std::string Reviewer::rejects_report(const std::function<void(Json&)>& forge) const {
    return rejects([&] {
        edit("report.json", [&](Json& report) {
            forge(report);
            recount(report);
        });
    });
}

void Reviewer::replace(const std::string& file, const std::string& text, const std::string& with) const {
    std::string content = read("forged/" + file);
    CAPTURE(content, text);
    REQUIRE(content.find(text) != std::string::npos);
    write("forged/" + file, content.replace(content.find(text), text.size(), with));
}

void Reviewer::edit(const std::string& file, const std::function<void(Json&)>& change) const {
    Json json = Json::parse(read("forged/" + file));
    change(json);
    write("forged/" + file, json.dump());
}

Json& condition_in(Json& report, const std::string& decision, const std::string& text) {
    return starting_with(starting_with(report["decisions"], decision, nullptr)["conditions"], text, nullptr);
}

Json& branch_in(Json& report, const std::string& decision, bool outcome) {
    return starting_with(report["branches"], decision, outcome);
}

void call_unreachable(Json& entry, const std::string& proof) {
    for (const char* key : {"pair", "taken", "requirement_pair", "requirement_taken"}) entry.erase(key);
    entry.update({{"status", "unreachable"}, {"proof", proof}, {"reason", "state never reached"}});
}

}  // namespace hilt::testing
