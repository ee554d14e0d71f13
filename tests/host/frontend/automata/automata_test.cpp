#include <random>
#include <regex>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "hil/core/tools.hpp"
#include "host/frontend/automata/algorithms.hpp"
#include "host/frontend/automata/drawing.hpp"
#include "host/frontend/automata/emit.hpp"
#include "host/frontend/automata/word_tests.hpp"
#include "host/frontend/automata/words.hpp"
#include "host/frontend/load.hpp"
#include "host/generate/mcdc/generate.hpp"
#include "host/model/vectors/oracle.hpp"
#include "host/run/prediction/predictor.hpp"
#include "host/run/targets/simulators.hpp"
#include "tests/support/diagnoses.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::automata {
namespace {

using Catch::Matchers::ContainsSubstring;
using testing::error_from;
using testing::Workspace;

constexpr const char* nfa = R"(<structure><type>fa</type><automaton>
<state id="5" name="module"><initial/></state><state id="0" name="é */&#10;x"/><state id="1" name="x"><final/></state>
<transition><from>5</from><to>0</to><read/></transition>
<transition><from>0</from><to>1</to><read>a,b</read></transition>
<transition><from>1</from><to>5</to><read>/</read></transition></automaton></structure>)";
constexpr const char* mealy = R"dot(digraph { __start0 -> a; a -> b [label="SYN(V,0) / ACK+RST"]
a -> a [label="go on/-"]; b -> a [label="go on/x\nend/ACK+RST"] })dot";
constexpr const char* moore = R"(digraph { node [shape=record]; a [label="a|0"]; b [label="b|1"]; c [label="c|2"]
__start0 -> a; a -> b [label=u]; b -> c [label=u]; c -> a [label=u]; b -> a [label=d] })";
constexpr const char* table =
    "\n.i 2\n.o 2\n00 * 0 0-\n1- 0 1 1-\n-1 0 1 -1\n1- 1 wire 10\n01 1 * 11\n11 wire 0 --\n.e\n";

Loaded loaded_from(const std::string& name, const std::string& text, Labels labels = Labels::list) {
    return load(Workspace().write(name, text), {.labels = labels});
}

std::vector<Loaded> samples() {
    return {loaded_from("2 nfa.jff", nfa), loaded_from("mealy.dot", mealy), loaded_from("moore.gv", moore),
            loaded_from("table.kiss2", table), load({}, {.regex = "[abc]*a[abc]{9}"})};
}

void check_tools(const Emitted& emitted) {
    const Workspace workspace;
    workspace.write("x.v", emitted.design.texts[0].text);
    for (const Command& command :
         {tool_command(Tool::verilator, {"--lint-only", "--quiet", "-Wall", "x.v"}, workspace.path()),
          tool_command(Tool::yosys, {"-q", "-p", "read_verilog x.v; proc; check -assert"}, workspace.path()),
          Command{{"/usr/bin/env", "iverilog", "-g2005", "-tnull", "x.v"}, workspace.path()}}) {
        const ProcessResult result = run_process(command);
        INFO(emitted.design.texts[0].text);
        INFO(result.output);
        CHECK(result.output.empty());
        CHECK(result.ok());
    }
}

std::string random_regex(std::mt19937& random, int depth) {
    const std::vector<std::string> atoms{"a", "b", "c", ".", "[ab]", "[^a]", "[b-c]", "\\x61"};
    const std::vector<std::string> counts{"*", "+", "?", "{2}", "{0,2}", "{1,}", "{0}", "{1,3}?"};
    if (depth == 0) return atoms[random() % atoms.size()];
    const std::string left = random_regex(random, depth - 1);
    switch (random() % 6) {
        case 0:
            return "(" + left + "|" + random_regex(random, depth - 1) + ")";
        case 1:
            return "(" + left + "|)";
        case 2:
        case 3:
            return "(?:" + left + ")" + counts[random() % counts.size()];
        default:
            return left + random_regex(random, depth - 1);
    }
}

TEST_CASE("no-break spaces in a DOT file read as spaces") {
    const std::string pasted = std::regex_replace(mealy, std::regex(" "), "\u00a0");
    CHECK(loaded_from("mealy.dot", pasted).automaton.alphabet == loaded_from("mealy.dot", mealy).automaton.alphabet);
}

TEST_CASE("emitted Verilog is clean in three tools") {
    const std::vector<Loaded> all = samples();
    for (const Loaded& loaded : all) check_tools(loaded.emitted);
    check_tools(emit(all[0].as_read, {.final_states_as_input = true}));
    check_tools(emit(all[0].automaton, {.final_states_as_input = true}));
    check_tools(load({}, {.regex = ""}).emitted);
    CHECK_THAT(all.back().emitted.notes.back(), ContainsSubstring("one-hot"));
}

TEST_CASE("emitted Verilog matches its interpreter on Verilator", "[slow]") {
    const std::vector<Loaded> all = samples();
    for (const Emitted& emitted : {emit(all[0].automaton, {.final_states_as_input = true}), all[1].emitted,
                                   all[2].emitted, all[3].emitted, all[4].emitted}) {
        const Design design = load_design(emitted.design);
        const std::vector<Test> tests = random_tests(design, 50, 40, 1);
        const auto oracle = emitted.interpreter(design.interface);
        std::size_t ones = 0;
        std::size_t mismatches = 0;
        const auto compare = [&](std::size_t test, const Trace& outputs) {
            const MaskedTrace expected = oracle->expect(tests[test]);
            for (std::uint64_t step = 0; step < outputs.steps(); ++step) {
                ones += expected.value.at(step).count();
                mismatches += expected.at(step).matches(outputs.at(step)) ? 0 : 1;
            }
        };
        const Simulators simulators = open_simulators(design, 1);
        for (std::size_t i = 0; i < tests.size(); ++i)
            compare(i, play_test(simulators.responder(), design.interface, tests[i]));
        INFO(emitted.design.top);
        CHECK(ones > 10);
        CHECK(mismatches == 0);
    }
}

TEST_CASE("random regular expressions agree with std::regex") {
    std::vector<Word> words{{}};
    for (std::size_t i = 0; words[i].size() < 4; ++i) {
        for (std::size_t symbol = 0; symbol < 3; ++symbol) {
            words.push_back(words[i]);
            words.back().push_back(symbol);
        }
    }
    std::mt19937 random(7);
    std::optional<Design> design;
    for (int round = 0; round < 200; ++round) {
        const std::string text = random_regex(random, 3);
        INFO(text);
        const std::regex reference(text);
        const Loaded loaded = load({}, {.regex = text, .alphabet = "abc"});
        std::optional<Predictor> netlist;
        if (round < 8)
            netlist.emplace(
                design.emplace(load_design(emit(round % 2 == 0 ? loaded.automaton : loaded.as_read).design)), false);
        const Interface& interface = design->interface;
        const auto oracle = loaded.emitted.interpreter(interface);
        for (const Word& word : words) {
            const bool expected = std::regex_match(word.empty() ? "" : word_text(loaded, word), reference);
            const Test test = word_test(interface, word, "word");
            REQUIRE(accepts(loaded.automaton, word) == expected);
            REQUIRE(verdict_of(interface, oracle->expect(test).value) == expected);
            if (netlist) REQUIRE(verdict_of(interface, netlist->outputs(test).value) == expected);
        }
    }
}

TEST_CASE("minimising is complete, and invents no outputs") {
    CHECK(load({}, {.regex = "(0|1)*0"}).automaton.states.size() == 2);
    CHECK(load({}, {.regex = "(a|b)*a(a|b){3}"}).automaton.states.size() == 16);
    const Automaton machine = minimised(completed(loaded_from("m.dot", moore).as_read));
    using Outputs = std::vector<std::optional<std::size_t>>;
    CHECK(outputs_for(machine, {1, 1, 0, 1}) == Outputs{0, 1, 2, std::nullopt, std::nullopt});
    const Automaton listed = expanded(*loaded_from("t.kiss", table).table);
    CHECK(listed.outputs.at(outputs_for(listed, {3})[0].value()) == "11");
}

TEST_CASE("drawings and words read back") {
    const Workspace workspace;
    Automaton odd{"odd", Automaton::Kind::mealy, {"ε", "a,b", "(", ")", " ", "a/b", "\"\\", "&amp;", "a", "a a", "->"}};
    odd.outputs = odd.alphabet;
    odd.states = {{"{a|b}", true}, {"x\ny"}};
    Word word;
    for (std::size_t i = 0; i < odd.alphabet.size(); ++i) {
        odd.transitions.push_back({0, i, 1, (i + 1) % odd.outputs.size()});
        word.insert(word.end(), {i, i});
    }
    const Automaton back = load(workspace.write("odd.dot", to_dot(odd)), {}).as_read;
    CHECK(back.alphabet == odd.alphabet);
    CHECK(back.states[0].name == "{a|b}");
    CHECK(to_dot(back) == to_dot(odd));
    CHECK(parse_word(odd.alphabet, word_text(odd.alphabet, word), {}) == word);
    for (const Loaded& loaded : samples()) {
        const std::string dot = to_dot(loaded);
        CHECK(to_dot(load(workspace.write(loaded.automaton.name + ".dot", dot), {})) == dot);
    }
    CHECK_THAT(to_svg(to_dot(odd)), ContainsSubstring(">a/b / "));
}

TEST_CASE("a file of words gives expected values") {
    const Workspace workspace;
    const Loaded loaded = loaded_from("m.dot", mealy);
    const Interface interface = load_design(loaded.emitted.design).interface;
    const auto read = [&](const char* text) { return read_words(workspace.write("w", text), loaded, interface); };
    const std::vector<WordTest> tests = read("# two\r\n\"\"\r\n\r\nSYN(V,0), go on -> ACK+RST x\r\n");
    REQUIRE(tests.size() == 2);
    CHECK(tests[0].word.empty());
    const MaskedTrace expected = loaded.emitted.interpreter(interface)->expect(tests[1].test);
    for (std::size_t step = 0; step < 4; ++step) CHECK(tests[1].test.rows[step].expected == expected.at(step));
    CHECK(response_text(loaded, interface, expected.value) == "ACK+RST x");
    CHECK_THAT(error_from([&] { read("end\nend FIN"); }).what(),
               testing::Diagnoses("[unknown-symbol] w:2:5: error | 'FIN'"));
}

TEST_CASE("bad input is refused with its place") {
    const auto file = [](const char* name, const std::string& text) -> std::string {
        return error_from([&] { loaded_from(name, text, Labels::ask); }).what();
    };
    CHECK_THAT(file("a.jff", nfa), ContainsSubstring("a.jff:4") && testing::Diagnoses("[ambiguous-label] --labels"));
    CHECK_THAT(file("a.jff", "<structure><type>pda</type></structure>"),
               testing::Diagnoses("[not-an-automaton] pushdown"));
    CHECK_THAT(file("a.kiss", "1- a b 0\n-1 a a 0"),
               ContainsSubstring("a.kiss:2") && testing::Diagnoses("[nondeterministic] input 11"));
    CHECK_THAT(file("a.dot", "digraph {\na -> ]"), testing::Diagnoses("[bad-dot] a.dot:2"));
    CHECK_THAT(file("a.dot", "digraph { a [label=\"open"), testing::Diagnoses("[bad-dot]"));
    CHECK_THAT(file("a.dot", "digraph { a -> a [label=x] }"), testing::Diagnoses("[initial-state] --initial"));
    CHECK_THAT(file("a.dot", R"(digraph { __start0 -> a -> a [label="x/0\nx/1"] })"),
               testing::Diagnoses("[nondeterministic]"));
    const auto regex = [](const std::string& text) -> std::string {
        return error_from([&] { load({}, {.regex = text}); }).what();
    };
    CHECK_THAT(regex("é(a"), testing::Diagnoses("[bad-regex] --regex:1:2"));
    CHECK_THAT(regex("a."), testing::Diagnoses("[bad-regex] --alphabet"));
    CHECK_THAT(regex(std::string(5000, '(')), testing::Diagnoses("[bad-regex] 100 deep"));
    CHECK_THAT(regex("((a{1000}){1000}){1000}"), testing::Diagnoses("[too-many] 4096 states"));
}

}  // namespace
}  // namespace hilt::automata
