#pragma once

// What a testbench itself says of its test. Its waveform does not show that.

#include "host/evidence/report/json_text.hpp"
#include "host/evidence/report/totals.hpp"
#include "host/run/testbench/junit_cases.hpp"
#include "host/run/testbench/log_scan.hpp"

namespace hilt::measure {

/// What there is to judge one test by.
struct Testimony {
    std::string log;  ///< As messages call it. Empty for none.
    std::string log_hash;
    LogFindings lines;
    std::vector<JunitCase> cases;
    std::string doubt;  ///< Why its word cannot pass it, or empty.
};

struct Judgement {
    Testimony testimony;
    Checks verdict = Checks::unchecked;
    std::string reason;  ///< Empty if nothing was given that could pass it, and nothing has failed it.
};

/// It passes if all that was given says so. A test that `was_cut` short may lack its last words, and does not pass.
Judgement judge_test(Testimony testimony, const Options& given, bool was_cut);

/// As report.json has it.
Json judgement_json(const Judgement& judgement, const Options& given);

}  // namespace hilt::measure
