// libFuzzer's entry. HILT_FUZZ names the target.

#include <cstdint>
#include <cstdlib>
#include <map>

#include <sys/mman.h>
#include <unistd.h>

#include "hil/core/error.hpp"
#include "tests/fuzz/fuzz.hpp"

hilt::fs::path hilt::fuzz::as_file(const std::string& bytes) {
    static const int file = memfd_create("input", 0);
    require(ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
            "the input can be written");
    return "/proc/self/fd/" + std::to_string(file);
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace hilt;
    static const std::map<std::string, void (*)(const std::string&)> targets{
        {"vectors", fuzz::vectors}, {"vcd", fuzz::vcd},     {"kiss2", fuzz::kiss2},
        {"regex", fuzz::regex},     {"mrdsl", fuzz::mrdsl}, {"frames", fuzz::frames}};
    static const char* const name = std::getenv("HILT_FUZZ");
    fuzz::require(name != nullptr && targets.contains(name), "HILT_FUZZ names a target");
    try {
        targets.at(name)({data, data + size});
    } catch (const Error& error) {
        if (error.status() != ExitStatus::bad_input || error.diagnostic().place.file.empty()) throw;
    }
    return 0;
}
