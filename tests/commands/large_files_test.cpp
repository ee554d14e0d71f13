// These files are mostly holes, which take no room on the disk. Reading one to its end would take many minutes.

#include "tests/commands/user.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt::testing {

TEST_CASE("a huge vector file is refused without being read to its end") {
    const User user;
    const auto refusal = [&](const std::string& command, std::string text, const std::string& line, int lines) {
        for (int i = 0; i < lines; ++i) text += line;
        fs::resize_file(user.write("huge.csv", text), std::uintmax_t{1} << 39U);
        return user.type({command, "counter.sv", "--vectors", "huge.csv", "--jobs", "2"}, 2);
    };
    const std::string header = "repeat,rst,enable,count\n";
    const std::string long_line = std::string(999, '0') + '\n';
    for (const char* command : {"run", "mutate"}) {
        CHECK_THAT(refusal(command, header, "", 0), Diagnoses("[line-too-long] huge.csv:2"));
        CHECK_THAT(refusal(command, "", "#" + long_line, 20'000), Diagnoses("[no-header] huge.csv:1"));
        CHECK_THAT(refusal(command, header + "1,1,0,\"", long_line, 20'000), Diagnoses("[unclosed] huge.csv:2:7"));
        CHECK_THAT(refusal(command, header, "500,1,0,0\n", 600'000), Diagnoses("[too-many-steps] huge.csv:100002"));
    }
}

}  // namespace hilt::testing
