// The readers of vector files and waveforms.

#include "host/model/vectors/vector_file.hpp"
#include "host/run/waveform/vcd_reader.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace hilt::fuzz {

void vectors(const std::string& bytes) {
    static const Interface interface{.top = "top",
                                     .inputs = {{"rst"}, {"a", 8, 1, true}, {"wide", 70, 9}},
                                     .outputs = {{"y", 4}, {"test", 64, 4, true}},
                                     .clocks = {{"clk"}},
                                     .resets = {{"rst"}}};
    const std::vector<Test> tests = read_vectors(as_file(bytes), interface).tests;
    const fs::path written = as_file(write_vectors(tests, interface));
    try {
        require(read_vectors(written, interface).tests == tests, "what is written reads back the same");
    } catch (const Error& error) {
        throw std::logic_error(std::string("what is written does not read back: ") + error.what());
    }
}

void vcd(const std::string& bytes) {
    const measure::Sought sought{"top", {{"clk"}, {"d", 3, 1, true, true}, {"u.wide", 70, 4, false}}};
    measure::VcdReader reader({as_file(bytes), "w.vcd", sought});
    std::optional<measure::Time> last;
    while (const measure::Instant* instant = reader.next()) {
        require(last < instant->time, "time goes on");
        for (const measure::Ternary word : instant->values)
            require((word.ones & word.unknown) == 0, "an unknown bit is 0");
        last = instant->time;
        measure::time_text(instant->time, reader.header().timescale);
    }
}

}  // namespace hilt::fuzz
