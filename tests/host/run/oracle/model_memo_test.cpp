#include "host/run/oracle/model_memo.hpp"

#include <fstream>
#include <thread>

#include <catch2/catch_test_macros.hpp>

#include "hil/core/cache.hpp"
#include "hil/core/tools.hpp"
#include "tests/support/workspace.hpp"

using namespace hilt;
using namespace hilt::testing;

TEST_CASE("a memo holds until the preprocessor could read something else") {
    const Workspace workspace;
    for (const fs::path folder : {"kept", "edited", "hidden", "asks"}) {
        workspace.write(folder / "model.cpp", "#include \"sub/own.hpp\"\n#include \"sys/types.h\"\n");
        workspace.write(folder / "sub/own.hpp", folder == "asks" ? "#if __has_include(\"a/b\")\n#endif\n" : "int a;");
        workspace.write(folder / "sys/other.h", "");
    }
    const fs::path entry = cached_build("memo-test", {}, [](const fs::path&) {});
    const auto memo = [&](const fs::path& folder) { return ModelMemo(workspace.path() / folder / "model.cpp", {}); };
    const auto keep = [&](const fs::path& folder) {
        const ModelMemo before = memo(folder);
        const ProcessResult result = run_process(tool_command(
            Tool::compiler, {"-E", "-v", workspace.path() / folder / "model.cpp", "-o", workspace.path() / "out.ii"}));
        REQUIRE(result.ok());
        before.keep(entry, workspace.read("out.ii"), result.output);
        return memo(folder).recall();
    };

    // Files that have only just changed get no memo.
    std::this_thread::sleep_for(std::chrono::milliseconds(2'100));
    for (const char* folder : {"kept", "edited", "hidden"}) CHECK(keep(folder) == entry);
    CHECK_FALSE(keep("asks"));

    const fs::path header = workspace.path() / "edited/sub/own.hpp";
    const auto modified = fs::last_write_time(header);
    std::ofstream(header) << "int b;";
    fs::last_write_time(header, modified);
    workspace.write("hidden/sys/types.h", "");
    CHECK_FALSE(memo("edited").recall());
    CHECK_FALSE(memo("hidden").recall());
    CHECK(memo("kept").recall() == entry);
}
