#include "tests/commands/user.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt::testing {

TEST_CASE("bad input gets status 2, a place and a hint, and leaves earlier results alone") {
    const User user;
    user.type({"mcdc", "counter.sv"});
    const auto before = user.results();
    const auto check_refused = [&](const std::vector<std::string>& arguments, const std::string& place,
                                   const std::string& words) {
        CHECK_THAT(user.type(arguments, 2), ContainsSubstring(place) && ContainsSubstring("error: ") &&
                                                Diagnoses(words) && ContainsSubstring("\n  hint: "));
        CHECK(user.results() == before);
    };
    const auto check_design = [&](std::string_view source, const std::string& place, const std::string& words) {
        user.write("my design.sv", source);
        check_refused({"mcdc", "my design.sv"}, "my design.sv:" + place, words);
    };
    const auto check_vectors = [&](std::string_view text, const std::string& place, const std::string& words) {
        user.write("my tests.csv", text);
        check_refused({"run", "counter.sv", "--vectors", "my tests.csv"}, "my tests.csv:" + place, words);
    };

    check_refused({"mcdc", "absent.sv"}, "hilt: ", "[no-file] 'absent.sv'");
    check_refused({"mcdc", "counter.sv", "--top", "absent"}, "counter.sv:", "[unknown-module] 'absent'");
    check_refused({"mcdc", "counter.sv", "--model", "absent.cpp"}, "hilt: ", "[no-file] 'absent.cpp'");
    check_refused({"run", "counter.sv", "--vectors", "absent.csv"}, "hilt: ", "[no-file] 'absent.csv'");
    check_design("module m(input a, output y);\nassign y = a &&;\nendmodule", "2:", "[bad-verilog]");
    check_design("module m(input a, output y);\nabsent inner(a, y);\nendmodule", "2:", "[bad-verilog] 'absent'");
    check_design("module one(input a); endmodule\nmodule two(input a); endmodule", "2:", "--top");
    check_design("module m(input a, output y);\nwire t = a && !y; assign y = t;\nendmodule", "2:", "[logic-loop]");
    check_vectors("rst,enable,cuont\n1,0,0\n", "1:", "'cuont'");
    check_vectors("rst,enable,count\n1,0,x\n0,0,8\n", "3:", "'count'");
}

TEST_CASE("a model that does not compile gets status 3, and leaves earlier results alone") {
    const User user;
    user.type({"mcdc", "counter.sv"});
    const auto before = user.results();
    user.write("model.cpp", "#include \"hilt_model.hpp\"\nnot a model\n");
    CHECK_THAT(user.type({"mcdc", "counter.sv", "--model", "model.cpp"}, 3), Diagnoses("[bad-model] model.cpp:2:"));
    CHECK(user.results() == before);
}

TEST_CASE("a vector file as a spreadsheet saves it gives the results of a clean one") {
    const User user;
    user.write("clean.csv", "rst,enable,count\n1,0,x\n0,1,0\n0,0,1\n");
    user.type({"run", "counter.sv", "--vectors", "clean.csv"});
    const auto clean = user.results();

    std::string utf16 = "\xff\xfe";
    for (const char c : std::string_view("My tests;;\r\nRST;Enable;Count\r\n1;0;\r\n;;\r\n0;1;0\r\n\r\n0;0;1\r\n")) {
        utf16 += {c, '\0'};
    }
    user.write("saved.csv", utf16);
    CHECK_THAT(user.type({"run", "counter.sv", "--vectors", "saved.csv"}), ContainsSubstring("PASSED"));
    CHECK(user.read("hilt-out/vectors.csv") == clean.at(user.path() / "hilt-out/vectors.csv"));
}

}  // namespace hilt::testing
